package dev.tailrace.engine.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.apply.ApplyMeter;
import dev.tailrace.engine.apply.Rejoin;
import dev.tailrace.engine.apply.SideTrack;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.plan.Placements;
import dev.tailrace.engine.roster.Chore;
import dev.tailrace.engine.roster.Orders;
import dev.tailrace.engine.roster.Roster;
import dev.tailrace.engine.schemas.Blame;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetSession;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Brings one target's tables into step beside its stream. It has no thread while there is nothing to do: the run's tick starts the
 * jobs that are due, one of each kind at a time, and no two that write the same record.
 */
final class Keeper {
    private enum Job {
        CHORES,
        LAPSE,
        SIGHT,
        COPY,
        JOIN
    }

    private static final long SETTLING_MILLIS = 100;

    private final Station station;
    private final TargetState state;
    private final Crew crew;
    private final Setbacks setbacks;
    private final Chores chores;
    private final Admission admission;
    private final Sighting sighting;

    /** The tables that each running job has. */
    private final Map<Job, Set<TableName>> running = new ConcurrentHashMap<>();

    private volatile boolean tending;
    private volatile boolean streaming;

    Keeper(Station station, Setbacks setbacks) {
        this.station = station;
        this.setbacks = setbacks;
        state = station.state();
        crew = station.attempt().crew();
        chores = new Chores(station);
        admission = new Admission(station);
        sighting = new Sighting(station);
    }

    /** Gives up on the tables that would go on from before a position. Nothing else has begun. */
    void keepFrom(TargetSession session, Position kept) {
        chores.behind(kept).forEach(table -> chores.lapse(session, table));
    }

    /** Does what is due before anything is loaded or applied. */
    void begin(TargetSession session) {
        setbacks.takeHolds().forEach((name, fault) -> {
            TableRecord table = state.table(name);
            if (table != null && table.isApart()) {
                state.commit(session, station.chronicle().hold(table, fault, state.position()));
            }
        });
        chores.perform(session, chores.due().keySet());
        tending = true;
    }

    /** Says that an applier is about to take errands. */
    void stream() {
        streaming = true;
    }

    boolean isStreaming() {
        return streaming && !crew.isStopping();
    }

    boolean isBusy() {
        return !running.isEmpty() && !crew.isStopping();
    }

    boolean hasChores() {
        return !chores.due().isEmpty();
    }

    List<TableProgress> outside() {
        return admission.outside();
    }

    /** Whether the records of the tables that stream have all that the last inspection found. */
    boolean isAbreast() {
        return Stream.concat(chores.due().keySet().stream(), sighting.due().stream())
                .map(state::table)
                .noneMatch(table -> table != null && table.isStreaming());
    }

    /** Whether every table is in step, or waits for an operator. */
    boolean isSettled() {
        Orders orders = station.holding().orders();
        Roster roster = station.holding().watch().roster();
        return isStreaming()
                && orders.tables().stream()
                        .allMatch(name -> roster.isEnrolled(name, orders)
                                || roster.refusals().containsKey(name))
                && !hasChores()
                && sighting.due().isEmpty()
                && outside().stream().allMatch(table -> table.fault() != null)
                && state.outOfStep().stream().allMatch(table -> table.fault() != null);
    }

    /** One thread calls it, and it waits for nothing. */
    void tick() {
        if (!tending || crew.isStopping()) {
            return;
        }
        // What a job has changed by its end must be read after that end.
        Map<Job, Set<TableName>> jobs = Map.copyOf(running);
        Map<TableName, Chore> due = chores.due();
        Predicate<TableName> underWay = name -> !streaming
                || Stream.of(Job.COPY, Job.JOIN)
                        .anyMatch(job -> jobs.getOrDefault(job, Set.of()).contains(name));
        if (due.entrySet().stream().anyMatch(chore -> chore.getValue().isUrgent() && underWay.test(chore.getKey()))) {
            restart();
            return;
        }
        if (!streaming) {
            return;
        }
        Set<TableName> taken = new HashSet<>();
        jobs.forEach((job, tables) -> taken.addAll(job == Job.SIGHT ? Set.of() : tables));
        start(
                Job.CHORES,
                due.keySet(),
                taken,
                tables -> station.errands().run(session -> chores.perform(session, tables)));
        taken.addAll(due.keySet());
        start(Job.LAPSE, names(crowding().stream()), taken, this::lapse);
        start(Job.JOIN, joinable(taken), taken, this::join);
        // Only a stream proves that this is still the same log, so nothing is read without one.
        if (station.shared().intake().source() != null) {
            start(Job.SIGHT, sighting.due(), new HashSet<>(), this::sight);
            List<TableName> resumed =
                    names(state.outOfStep().stream().filter(table -> table.isApart() && table.awaitsCopy()));
            start(
                    Job.COPY,
                    Stream.concat(resumed.stream(), admission.due().stream()).toList(),
                    taken,
                    this::copy);
        }
    }

    private void start(Job job, Collection<TableName> due, Set<TableName> taken, Consumer<Set<TableName>> work) {
        Set<TableName> tables = new LinkedHashSet<>(due);
        tables.removeAll(taken);
        if (tables.isEmpty() || running.putIfAbsent(job, tables) != null) {
            return;
        }
        taken.addAll(tables);
        crew.start(job.name().toLowerCase(Locale.ROOT) + "-" + (station.index() + 1), () -> {
            if (!crew.isStopping()) {
                work.accept(tables);
                running.remove(job);
            }
        });
    }

    /** The held tables for whose sake the spool is half full. The others' changes come first. */
    private List<TableRecord> crowding() {
        Spool spool = station.shared().spool();
        return spool.isFull() || spool.bytes() >= spool.limitBytes() / 2
                ? chores.behind(station.holding().marks().floor()).stream()
                        .filter(table -> !table.isApart())
                        .toList()
                : List.of();
    }

    private void lapse(Set<TableName> tables) {
        station.errands()
                .run(session -> crowding().stream()
                        .filter(table -> tables.contains(table.source()))
                        .forEach(table -> chores.lapse(session, table)));
    }

    private void sight(Set<TableName> tables) {
        Fault fault = station.attempt().apart(part -> sighting.run(part, tables));
        if (fault != null) {
            throw new FaultException(fault);
        }
    }

    private void copy(Set<TableName> tables) {
        BothWays.requireAbsent(station.attempt().assignment(), "A copy of " + Placements.list(List.copyOf(tables)));
        AtomicReference<TableName> culprit = new AtomicReference<>();
        Predicate<TableRecord> covers = table -> table.isApart() && tables.contains(table.source());
        Fault fault = station.attempt().apart(part -> {
            Source source = station.sourceFor(part);
            Target target = station.targetFor(part);
            TargetSession session = target.open(station.tenure());
            admission.admit(
                    part,
                    source,
                    target,
                    session,
                    admission.due().stream().filter(tables::contains).toList());
            List<TableLayout> layouts = state.outOfStep().stream()
                    .filter(covers)
                    .map(TableRecord::layout)
                    .toList();
            if (layouts.isEmpty()) {
                return;
            }
            source.expect(state.position());
            BooleanSupplier settled = source.settling(layouts, true);
            while (!settled.getAsBoolean()) {
                if (!part.crew().rest(SETTLING_MILLIS)) {
                    return;
                }
            }
            station.meter().restart();
            if (station.load(part, source, session, covers, table -> culprit.compareAndSet(null, table.source()))) {
                setbacks.copied();
            }
        });
        if (fault == null) {
            return;
        }
        if (!Setbacks.isOvertaken(fault) && !Blame.isOnTable(fault)) {
            throw new FaultException(fault);
        }
        TableName blamed = culprit.get();
        if ((blamed != null && !Setbacks.isOvertaken(fault)) || !setbacks.mayRetry()) {
            List<TableName> begun = names(state.outOfStep().stream().filter(covers.and(TableRecord::awaitsCopy)));
            if (begun.isEmpty()) {
                throw new FaultException(fault);
            }
            setbacks.hold(blamed == null ? begun : List.of(blamed), fault);
        }
        restart();
    }

    /** Tables that have been copied, and stand at one position. */
    private List<TableName> joinable(Set<TableName> taken) {
        List<TableRecord> copied = state.outOfStep().stream()
                .filter(table -> table.isApart() && !table.awaitsCopy() && !taken.contains(table.source()))
                .sorted(Comparator.comparing(table -> requireNonNull(table.position())))
                .toList();
        if (copied.isEmpty() || setbacks.isSuspect(copied.get(0).source())) {
            return names(copied.stream().limit(1));
        }
        return names(copied.stream()
                .filter(table -> Objects.equals(table.position(), copied.get(0).position())));
    }

    private void join(Set<TableName> tables) {
        BothWays.requireAbsent(
                station.attempt().assignment(), "Catching up with " + Placements.list(List.copyOf(tables)));
        Lane.Shared shared = station.shared();
        station.moments().forEach(shared.capture()::want);
        SideTrack track = new SideTrack(
                state,
                tables.stream().map(name -> requireNonNull(state.table(name))).toList());
        Fault fault = station.attempt().apart(part -> {
            TargetSession session = station.targetFor(part).open(station.tenure());
            try (LargeRows.Turn turn = part.turn("join-" + station.index())) {
                new Rejoin(shared.spool(), state, track, session, part.crew())
                        .run(station.means(new ApplyMeter(), turn), station.errands());
            }
        });
        if (fault == null) {
            return;
        }
        if (!Blame.isOnTable(fault)) {
            throw new FaultException(fault);
        }
        setbacks.failedToJoin(tables, fault);
        restart();
    }

    private void restart() {
        setbacks.askRestart();
        station.attempt().halt();
    }

    private static List<TableName> names(Stream<TableRecord> tables) {
        return tables.map(TableRecord::source).toList();
    }
}
