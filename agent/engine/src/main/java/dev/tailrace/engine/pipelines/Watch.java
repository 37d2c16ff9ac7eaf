package dev.tailrace.engine.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.roster.Enrolment;
import dev.tailrace.engine.roster.Orders;
import dev.tailrace.engine.roster.Roster;
import dev.tailrace.engine.roster.Watched;
import dev.tailrace.engine.schemas.Blame;
import dev.tailrace.engine.schemas.Historian;
import dev.tailrace.engine.schemas.Sign;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Turnstile;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Inspects a pipeline's hold on its source, for what the log does not tell, and keeps the note of that hold. A hold can come to
 * harm the source's application whatever the pipeline is doing, so the watch has its own thread and connection, and goes on
 * while the pipeline is paused, failed, waiting for a target or beginning a new load.
 */
final class Watch implements AutoCloseable {
    private static final long INTERVAL_MILLIS = 2000;
    private static final int DOUBTS_LOGGED = 10;

    private final Assignment assignment;
    private final Supplier<Orders> orders;
    private final Surroundings surroundings;
    private final PipelineFolder folder;
    private final Journal journal;
    private final SourceMeter meter;
    private final LogGuard guard;
    private final Stillness stillness;
    private final Attempt attempt;
    private final Crew crew;
    private final Turnstile turnstile;

    /** Later layouts of tables, for the next inspection to note. */
    private final Map<TableName, TableLayout> followed = new ConcurrentHashMap<>();

    // Written behind the turnstile.
    private volatile @Nullable Ends ends;
    private @Nullable Source source;
    private @Nullable LogHold hold;
    private @Nullable Fault delay;
    private volatile Roster roster = Roster.of(List.of(), null);
    private final AtomicLong enrolments = new AtomicLong();
    private volatile PipelineFolder.@Nullable Note note;
    private volatile @Nullable Fault finding;
    private volatile @Nullable Fault doubt;

    private volatile boolean givingWay;

    Watch(
            Assignment assignment,
            Supplier<Orders> orders,
            Surroundings surroundings,
            PipelineFolder folder,
            Journal journal,
            SourceMeter meter,
            LogGuard guard,
            Stillness stillness) {
        this.stillness = stillness;
        this.assignment = assignment;
        this.orders = orders;
        this.surroundings = surroundings;
        this.folder = folder;
        this.journal = journal;
        this.meter = meter;
        this.guard = guard;
        attempt = new Attempt(assignment, surroundings, meter);
        crew = attempt.crew();
        turnstile = new Turnstile(surroundings.scheduler());
    }

    void start() {
        crew.start("watch", () -> {
            while (crew.doze(stillness.pause(INTERVAL_MILLIS))) {
                try {
                    inspect();
                    measure();
                } catch (RuntimeException | OutOfMemoryError e) {
                    stillness.stir();
                    Fault fault = Crew.faultOf(e);
                    if (finding != null) {
                        measureAllTheSame();
                    } else if (begunNote() != null) {
                        guard.cannotMeasure(fault);
                    }
                }
            }
        });
    }

    /** The note of the assignment's load, once that has begun on every target. */
    PipelineFolder.@Nullable Note begun() {
        if (note == null) {
            turnstile.run(this::readNote);
        }
        return begunNote();
    }

    /** Ends the hold of an earlier load, which nothing needs and nobody would measure. */
    void releaseEarlier(Source source) {
        turnstile.run(() -> {
            readNote();
            PipelineFolder.Note earlier = note;
            if (earlier != null
                    && earlier.load() < assignment.load()
                    && earlier.stage() != PipelineFolder.Stage.RELEASED) {
                disconnect();
                source.hold(tenure(earlier)).release();
                folder.deleteSpool();
                save(PipelineFolder.Note.released(earlier.load()));
            }
        });
    }

    /** Watches the assignment's own hold from now on. */
    void keep(PipelineFolder.Stage stage, String source, List<Watched> tables, @Nullable String baseline) {
        turnstile.run(() -> {
            disconnect();
            save(new PipelineFolder.Note(assignment.load(), stage, source, tables, baseline));
            roster = Roster.of(tables, baseline);
        });
    }

    /**
     * Looks once. The baseline stays as it was after a finding, so that is found again until its table is resynced or removed.
     *
     * @throws FaultException with the first finding, or when the source cannot be asked
     */
    void inspect() {
        turnstile.run(() -> {
            readNote();
            PipelineFolder.Note current = note;
            if (current != null && current.stage() != PipelineFolder.Stage.RELEASED) {
                inspect(current);
            }
        });
    }

    /** As {@link Historian#explain}. */
    Evolution explain(Shape was, Sign sign) {
        return turnstile.get(() -> {
            PipelineFolder.Note current = requireNonNull(begunNote());
            inspect(current);
            try {
                return sign instanceof Sign.Layout shown
                        ? hold(current).explain(was, shown.layout(), shown.lineage())
                        : hold(current).explain(was, ((Sign.Account) sign).account());
            } catch (FaultException e) {
                if (!Blame.isOnTable(e.fault())) {
                    disconnect();
                }
                throw e;
            }
        });
    }

    /** Of the note that {@link #begun} gives. */
    Roster roster() {
        return roster;
    }

    /** It rises, after the roster has changed, whenever a stream must be opened again. */
    long enrolments() {
        return enrolments.get();
    }

    void follow(TableLayout layout) {
        followed.put(layout.name(), layout);
    }

    /** Has the next inspection come at once. */
    void nudge() {
        crew.nudge();
    }

    /** Ends an inspection that may be waiting on a server that has gone, so that the next connects afresh. */
    void cut() {
        Ends open = ends;
        if (open != null) {
            open.close();
        }
    }

    /** What makes the copy wrong. */
    @Nullable
    Fault finding() {
        return finding;
    }

    /** The first doubt that this watch has found. */
    @Nullable
    Fault doubt() {
        return doubt;
    }

    /** From any thread. */
    void halt() {
        attempt.halt();
        cut();
    }

    @Override
    public void close() {
        halt();
        crew.join();
        turnstile.run(this::disconnect);
    }

    private void inspect(PipelineFolder.Note current) {
        Fault fault;
        try {
            if (!isBegun(current)) {
                // Any other hold is inspected only to keep it harmless: no target relies on it.
                hold(current).inspect(roster.layouts(), roster.baseline());
                return;
            }
            Orders wanted = orders.get();
            fault = look(current, wanted);
            Enrolment enrolment = new Enrolment(roster, wanted);
            if (enrolment.isDue() && enrol(current, enrolment, fault)) {
                fault = look(current, wanted);
            }
        } catch (FaultException e) {
            if (e.fault().is(PipelineFault.SOURCE_REPLACED)) {
                found(e.fault());
            }
            // The next look resolves the secret again.
            disconnect();
            throw e;
        }
        if (fault != null) {
            found(fault);
            throw new FaultException(fault);
        }
    }

    /** Returns the first finding, or else notes what it has seen. */
    private @Nullable Fault look(PipelineFolder.Note current, Orders wanted) {
        Map<TableName, TableLayout> later = Map.copyOf(followed);
        Roster before = roster.following(later.values());
        List<TableLayout> tables = before.layouts().stream()
                .filter(table -> wanted.tables().contains(table.name()))
                .toList();
        LogHold.Inspection found = hold(current).inspect(tables, before.baseline());
        if (!found.faults().isEmpty()) {
            return found.faults().get(0);
        }
        keep(current, before.after(found, clock()));
        later.forEach(followed::remove);
        found.doubts().stream()
                .map(LogHold.Doubt::fault)
                .distinct()
                .limit(DOUBTS_LOGGED)
                .forEach(each -> journal.warning("Found on the source: " + each));
        if (doubt == null && before.baseline() != null && !found.doubts().isEmpty()) {
            doubt = found.doubts().get(0).fault();
        }
        return null;
    }

    /** Returns whether the hold has changed. The stream does not wait for one that cannot be changed just now. */
    private boolean enrol(PipelineFolder.Note current, Enrolment enrolment, @Nullable Fault finding) {
        Roster before = roster;
        Roster next;
        try {
            next = enrolment.run(hold(current), requireNonNull(source).catalog(), finding, clock());
        } catch (FaultException e) {
            if (!e.fault().equals(delay) && !crew.isStopping()) {
                journal.warning("The source cannot take up the change of tables yet. " + e.fault());
            }
            delay = e.fault();
            return false;
        }
        delay = null;
        keep(current, next);
        if (!next.layouts().equals(before.layouts())) {
            enrolments.incrementAndGet();
        }
        return !next.tables().equals(before.tables());
    }

    private void keep(PipelineFolder.Note of, Roster next) {
        if (!next.tables().equals(roster.tables()) || !Objects.equals(next.baseline(), roster.baseline())) {
            save(new PipelineFolder.Note(
                    of.load(),
                    of.stage(),
                    of.source(),
                    List.copyOf(next.tables().values()),
                    next.baseline()));
        }
        roster = next;
    }

    private long clock() {
        return surroundings.scheduler().now().toEpochMilli();
    }

    private void measure() {
        PipelineFolder.Note current = begunNote();
        if (current == null) {
            return;
        }
        if (turnstile.get(() -> guard.measure(hold(current)))) {
            stillness.stir();
        }
        if (assignment.goal() == Assignment.Goal.PAUSE) {
            turnstile.run(() -> hold(current).standBy());
        }
        if (guard.mustGiveWay() && !givingWay) {
            givingWay = true;
            crew.start("release", () -> giveWay(current));
        }
    }

    /** A pipeline that a finding has parked still holds its log. */
    private void measureAllTheSame() {
        try {
            measure();
        } catch (RuntimeException | OutOfMemoryError e) {
            guard.cannotMeasure(Crew.faultOf(e));
        }
    }

    /** Moving a hold may take the source minutes, in which inspections must go on. */
    private void giveWay(PipelineFolder.Note current) {
        Fault fault = attempt.apart(part -> {
            LogHold own =
                    part.ends().verified(part.ends().source(), current.source()).hold(tenure(current));
            do {
                guard.giveWay(own, part.crew());
            } while (part.crew().rest(INTERVAL_MILLIS) && guard.mustGiveWay());
        });
        if (fault != null) {
            guard.cannotGiveWay(fault);
        }
        givingWay = false;
    }

    private PipelineFolder.@Nullable Note begunNote() {
        PipelineFolder.Note current = note;
        return current != null && isBegun(current) ? current : null;
    }

    private Tenure tenure(PipelineFolder.Note of) {
        return new Tenure(assignment.pipeline().id(), of.load(), assignment.epoch());
    }

    private void found(Fault fault) {
        if (finding == null) {
            finding = fault;
            journal.warning("Found on the source: " + fault);
        }
    }

    private boolean isBegun(PipelineFolder.Note current) {
        return current.load() == assignment.load() && current.stage() == PipelineFolder.Stage.BEGUN;
    }

    private void readNote() {
        if (note == null) {
            PipelineFolder.Note found = folder.note();
            if (found != null) {
                roster = Roster.of(found.tables(), found.baseline());
            }
            note = found;
        }
    }

    private void save(PipelineFolder.Note now) {
        folder.save(now);
        note = now;
        stillness.stir();
    }

    private LogHold hold(PipelineFolder.Note current) {
        Ends open = ends;
        if (hold == null || open == null || open.isClosed()) {
            Ends opened = new Ends(surroundings.databases(), assignment.pipeline(), meter);
            ends = opened;
            if (crew.isStopping()) {
                opened.close();
            }
            source = opened.source();
            hold = (isBegun(current) ? opened.verified(source, current.source()) : source).hold(tenure(current));
        }
        return hold;
    }

    private void disconnect() {
        cut();
        hold = null;
    }
}
