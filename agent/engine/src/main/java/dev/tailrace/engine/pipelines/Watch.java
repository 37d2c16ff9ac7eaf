package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Turnstile;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Inspects a pipeline's hold on its source, for what the log does not tell, and keeps the note of that hold. A hold can come to
 * harm the source's application whatever the pipeline is doing, so the watch has its own thread and connection, and goes on
 * while the pipeline is paused, failed, waiting for a target or beginning a new load.
 */
final class Watch implements AutoCloseable {
    private static final long INTERVAL_MILLIS = 2000;

    private final Assignment assignment;
    private final Surroundings surroundings;
    private final PipelineFolder folder;
    private final Journal journal;
    private final SourceMeter meter;
    private final LogGuard guard;
    private final Attempt attempt;
    private final Crew crew;
    private final Turnstile turnstile;

    // Written behind the turnstile.
    private volatile @Nullable Ends ends;
    private @Nullable LogHold hold;
    private volatile PipelineFolder.@Nullable Note note;
    private volatile @Nullable Fault finding;
    private volatile @Nullable Fault doubt;

    private volatile boolean givingWay;

    Watch(
            Assignment assignment,
            Surroundings surroundings,
            PipelineFolder folder,
            Journal journal,
            SourceMeter meter,
            LogGuard guard) {
        this.assignment = assignment;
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
            while (crew.rest(INTERVAL_MILLIS)) {
                try {
                    inspect();
                    measure();
                } catch (RuntimeException | OutOfMemoryError e) {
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
    void keep(PipelineFolder.Stage stage, String source, List<TableLayout> tables, @Nullable String baseline) {
        turnstile.run(() -> {
            disconnect();
            save(new PipelineFolder.Note(assignment.load(), stage, source, tables, baseline, null));
        });
    }

    /**
     * Looks once. The baseline stays as it was after a finding, so that is found again until the pipeline is reloaded.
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

    /** The finding, or else what may make the copy wrong. */
    @Nullable
    Fault concern() {
        return finding == null ? doubt : finding;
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
        LogHold.Inspection found;
        try {
            found = hold(current).inspect(current.tables(), current.baseline());
            // Any other hold is inspected only to keep it harmless: no target relies on it.
            if (!isBegun(current)) {
                return;
            }
            found.faults().stream().findFirst().ifPresent(this::found);

        } catch (FaultException e) {
            if (e.fault().is(PipelineFault.SOURCE_REPLACED)) {
                found(e.fault());
            }
            // The next look resolves the secret again.
            disconnect();
            throw e;
        }
        if (!found.faults().isEmpty()) {
            throw new FaultException(found.faults().get(0));
        }
        found.doubts().forEach(each -> journal.warning(each.toString()));
        // With no baseline, as after every move, nothing was seen that casts doubt, so the log alone has it.
        doubt = current.doubt() == null
                        && current.baseline() != null
                        && !found.doubts().isEmpty()
                ? found.doubts().get(0).fault()
                : current.doubt();
        PipelineFolder.Note now = new PipelineFolder.Note(
                current.load(), current.stage(), current.source(), current.tables(), found.baseline(), doubt);
        if (!now.equals(current)) {
            save(now);
        }
    }

    private void measure() {
        PipelineFolder.Note current = begunNote();
        if (current == null) {
            return;
        }
        turnstile.run(() -> guard.measure(hold(current)));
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
            note = folder.note();
        }
    }

    private void save(PipelineFolder.Note now) {
        folder.save(now);
        note = now;
    }

    private LogHold hold(PipelineFolder.Note current) {
        Ends open = ends;
        if (hold == null || open == null || open.isClosed()) {
            Ends opened = new Ends(surroundings.databases(), assignment.pipeline(), meter);
            ends = opened;
            if (crew.isStopping()) {
                opened.close();
            }
            Source source = opened.source();
            hold = (isBegun(current) ? opened.verified(source, current.source()) : source).hold(tenure(current));
        }
        return hold;
    }

    private void disconnect() {
        cut();
        hold = null;
    }
}
