package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.reverse.ConflictCounts;
import dev.tailrace.api.rules.DryRunCounts;
import dev.tailrace.engine.apply.Applier;
import dev.tailrace.engine.apply.ApplyMeter;
import dev.tailrace.engine.apply.Feed;
import dev.tailrace.engine.apply.MainTrack;
import dev.tailrace.engine.capture.Capture;
import dev.tailrace.engine.compare.Vantage;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.load.LoadMeter;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.schemas.Blame;
import dev.tailrace.engine.schemas.Chronicle;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.streams.DryRun;
import dev.tailrace.engine.streams.StreamTarget;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.streams.Outlet;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetSession;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One target of a run: its load, then its stream. While the target is away its changes wait in the spool. */
final class Lane {
    /** A target that has had us back for this long has recovered, even with nothing committed yet. */
    private static final long SETTLED_MILLIS = 3000;

    private static final long RESTART_MILLIS = 50;

    /** What the lanes of one run share. */
    record Shared(Attempt run, Holding holding, String identity, Intake intake, Capture capture, Spool spool) {}

    /** What the ledger said when it was last claimed, and what has been committed since. */
    private record Claim(Station station, Keeper keeper, Position at, long nanos) {
        TargetState state() {
            return station.state();
        }
    }

    private final int index;
    private final String name;
    private final Shared shared;
    private final Scheduler scheduler;
    private final Leg leg;
    private final Leave leave;
    private final Chronicle chronicle;
    private final Herald herald;
    private final Setbacks setbacks = new Setbacks();
    private final ApplyMeter applyMeter = new ApplyMeter();

    private volatile @Nullable Claim claim;
    private volatile boolean connected;
    private volatile boolean copying;
    private volatile Duration pace = Duration.ZERO;
    private volatile @Nullable Attempt serving;

    Lane(int index, Shared shared, Function<Position, String> notation) {
        this.index = index;
        this.shared = shared;
        name = shared.run.assignment().pipeline().targets().get(index).name();
        scheduler = shared.run.crew().scheduler();
        leg = new Leg(shared.run, Patience::waitsForTarget);
        leave = new Leave(name, shared.holding, shared.run.crew());
        chronicle = new Chronicle(
                name,
                shared.holding.destinations().rules(index).output().allowsResync(),
                shared.run.assignment().epoch(),
                notation,
                scheduler);
        herald = new Herald(shared.holding);
    }

    /** {@code othersGoOn} says whether the run is of use without this target. */
    void run(BooleanSupplier othersGoOn) {
        do {
            leave.awaitResume();
            try {
                leg.persist(this::connect, leave::isWanted);
            } catch (FaultException e) {
                if (!isWorthRestart(e.fault())) {
                    leg.recovered();
                    leave.stopAt(e, othersGoOn);
                }
                setbacks.askRestart();
            }
            if (leave.isWanted()) {
                leg.recovered();
                setbacks.askRestart();
            }
        } while (setbacks.takeRestart() && shared.run.crew().rest(RESTART_MILLIS));
    }

    Leave leave() {
        return leave;
    }

    boolean goesOn() {
        return leave.goesOn();
    }

    boolean isStream() {
        return shared.holding.destinations().isStream(index);
    }

    @Nullable
    List<DryRunCounts> dryRunCounts() {
        DryRun dryRun = shared.holding.destinations().dryRun(index);
        return dryRun == null ? null : dryRun.counts();
    }

    String name() {
        return name;
    }

    /** What the target is known to have committed. */
    Position position() {
        Claim known = claim;
        return known == null ? shared.holding.marks().of(index) : known.state().position();
    }

    Marks.Mark mark() {
        Claim known = claim;
        if (known == null) {
            return shared.holding.marks().last(index);
        }
        Position kept = known.state().floor();
        Position position = known.state().position();
        return shared.holding.marks().mark(index, true, position, Collections.min(List.of(kept, position)));
    }

    @Nullable
    Fault trouble() {
        Fault waited = waitingForPartner();
        return waited == null ? leg.trouble() : waited;
    }

    /** Null unless both directions run. */
    @Nullable
    ConflictCounts conflicts() {
        BothWays both = bothWays();
        return both == null ? null : both.tandem().conflicts();
    }

    /** What it has stopped at, or else is waiting out. */
    @Nullable
    Fault fault() {
        Fault stoppedBy = leave.stoppedBy();
        return stoppedBy == null ? trouble() : stoppedBy;
    }

    /** Whether the first try at the target has had an outcome. */
    boolean hasTried() {
        return claim != null || trouble() != null || !goesOn();
    }

    boolean isConnected() {
        return connected;
    }

    boolean isStreaming() {
        Claim known = claim;
        return known != null && known.keeper.isStreaming() && known.state().isLoaded();
    }

    boolean isCopying() {
        return copying;
    }

    /** Whether the ledger is known to have tables in their first load. */
    boolean isLoading() {
        Claim known = claim;
        return known != null && goesOn() && !known.state().isLoaded();
    }

    /** Whether it is about to apply something that the spool holds. One that is away gets that after the next start. */
    boolean isDraining() {
        Claim known = claim;
        boolean copied = known == null || !awaitsFirstCopy(known.state());
        return !hasTried()
                || (connected
                        && copied
                        && waitingForPartner() == null
                        && position().isBefore(shared.spool.end()));
    }

    /** Waits for a while for the first load to be over and the stream at a position, and returns whether that is so. */
    boolean await(Position mark, long millis) {
        Claim known = claim;
        if (known == null) {
            shared.run.crew().rest(Math.min(millis, 20));
            return false;
        }
        return known.state().await(scheduler, mark, millis);
    }

    /** A login proves little, since the target may refuse the first write. */
    void judgeRecovery() {
        Claim known = claim;
        if (connected && known != null && trouble() != null) {
            Position now = known.state().position();
            boolean caughtUp = known.state().isLoaded() && !now.isBefore(shared.spool.end());
            if (caughtUp || !now.equals(known.at) || scheduler.millisSince(known.nanos) >= SETTLED_MILLIS) {
                leg.recovered();
            }
        }
    }

    /** As {@link Outlet#pace}. */
    Duration pace() {
        return pace;
    }

    ApplyMeter applyMeter() {
        return applyMeter;
    }

    @Nullable
    LoadMeter loadMeter() {
        Claim known = claim;
        return known == null ? null : known.station.meter();
    }

    /** Starts what is due for its tables, and tells what has happened to them. It waits for nothing. */
    void tend() {
        Claim known = claim;
        Attempt attempt = serving;
        if (attempt != null && leave.isWanted() && !attempt.crew().isStopping()) {
            // It may be resumed before its threads have ended.
            setbacks.askRestart();
            attempt.halt();
        } else if (known != null) {
            known.keeper.tick();
        }
        tell();
    }

    /** Puts what has happened to its tables in the next report. */
    void tell() {
        Claim known = claim;
        if (known != null) {
            herald.tell(known.state());
        }
    }

    boolean isTending() {
        Claim known = claim;
        return known != null && known.keeper.isBusy();
    }

    /** Whether every table is in step, or waits for an operator. */
    boolean isSettled() {
        Claim known = claim;
        return known != null && known.keeper.isSettled();
    }

    /** With those that the ledger lacks as yet. */
    List<TableProgress> tables() {
        Claim known = claim;
        return known == null
                ? List.of()
                : Stream.concat(known.station.meter().tables().stream(), known.keeper.outside().stream())
                        .toList();
    }

    /** Why tables need an operator, the held ones first. */
    Stream<Fault> obstacles() {
        Claim known = claim;
        if (known == null || !goesOn()) {
            return Stream.ofNullable(leave.stoppedBy());
        }
        Stream<TableRecord> tables =
                known.state().outOfStep().stream().sorted(Comparator.comparing(TableRecord::isStreaming));
        return Stream.concat(known.keeper.outside().stream().map(TableProgress::fault), tables.map(TableRecord::fault))
                .filter(Objects::nonNull);
    }

    /**
     * The target as a compare sees it.
     *
     * @throws FaultException with the reason, when it is not streaming
     */
    Vantage vantage() {
        Claim known = claim;
        if (known != null && isStreaming()) {
            return new Lookout(known.station, known.keeper);
        }
        Fault trouble = fault();
        throw CompareFault.CANNOT_COMPARE.exception("Target " + name
                + (trouble != null
                        ? " is not streaming. " + trouble.message()
                        : isLoading() ? " is still loading." : " is not streaming yet."));
    }

    private @Nullable BothWays bothWays() {
        Claim known = claim;
        return known == null ? null : known.station.bothWays();
    }

    private @Nullable Fault waitingForPartner() {
        BothWays both = bothWays();
        return both == null ? null : both.waitingFor();
    }

    private void connect(Attempt attempt) {
        serving = attempt;
        try {
            serve(attempt);
        } finally {
            serving = null;
            connected = false;
            copying = false;
            tell();
        }
    }

    /** A table may have changed under its first copy, or in a way that explains a refusal and that its record has yet to hear of. */
    private boolean isWorthRestart(Fault fault) {
        Claim known = claim;
        if (known == null || !Blame.isOnTable(fault)) {
            return false;
        }
        if (awaitsFirstCopy(known.state()) && Setbacks.isOvertaken(fault)) {
            return setbacks.mayRetry();
        }
        try {
            shared.holding.watch().inspect();
        } catch (FaultException e) {
            return false;
        }
        return known.keeper.hasChores() && setbacks.mayRetry();
    }

    private void serve(Attempt attempt) {
        Crew crew = attempt.crew();
        attempt.ends().onClose(shared.spool::wake);
        Destinations destinations = shared.holding.destinations();
        Target target = destinations.open(index, attempt);
        pace = target instanceof StreamTarget stream ? stream.pace() : Duration.ZERO;
        TargetSession session = target.open(destinations.tenure(index));
        Ledger.Contents ledger = new Claiming(index, name, shared)
                .claim(
                        session,
                        position(),
                        claim == null && !shared.holding.marks().hasLedger(index));
        Station station = new Station(index, shared, attempt, target, ledger, chronicle);
        TargetState state = station.state();
        Keeper keeper = new Keeper(station, setbacks);
        herald.tell(state);
        Position kept = Collections.max(List.of(mark().kept(), shared.spool.start()));
        keeper.keepFrom(session, Collections.min(List.of(kept, state.position())));
        copying = awaitsFirstCopy(state);
        claim = new Claim(station, keeper, ledger.position(), scheduler.nanos());
        connected = true;
        shared.run.crew().nudge();
        shared.spool.requireFrom(state.position());
        station.expect(Stream.empty());
        while (!isVouchedFor(state)) {
            if (!crew.rest(shared.intake.hasTried() ? 250 : 10)) {
                return;
            }
        }
        keeper.begin(session);
        // Only a stream proves that this is still the same log, so no row is read without one.
        if (awaitsFirstCopy(state) && (shared.capture.stoppedBy() != null || !load(station, session))) {
            return;
        }
        copying = false;
        station.moments().forEach(shared.capture::want);
        // A spool that is being filled again for a slower target may have yet to come this far.
        shared.capture.want(state.position());
        while (!shared.spool.await(
                () -> !shared.spool.end().isBefore(state.position()) || crew.isStopping(), SETTLED_MILLIS)) {
            if (shared.spool.isFull()) {
                // A table that is apart cannot move before the stream does, and must not keep the spool from getting
                // there.
                keeper.keepFrom(session, shared.holding.marks().floor());
            }
        }
        if (!crew.isStopping()) {
            station.meetPartner(session);
            try (LargeRows.Turn turn = attempt.turn("target-" + index);
                    Applier applier = new Applier(
                            session, new MainTrack(state), station.errands(), station.means(applyMeter, turn))) {
                keeper.stream();
                new Feed(
                                shared.spool,
                                state,
                                applier,
                                station.errands(),
                                shared.holding.surroundings().memory().buffers(),
                                pace,
                                crew)
                        .run();
            }
        }
    }

    /**
     * What the source did without logging it is looked for first, unless the source is away. Copies wait for it even then, since
     * only the source can say that its log still leads through them.
     */
    private boolean isVouchedFor(TargetState state) {
        return state.isLoaded()
                ? shared.intake.hasTried()
                : shared.intake.source() != null || shared.capture.stoppedBy() != null;
    }

    private static boolean awaitsFirstCopy(TargetState state) {
        return !state.isLoaded()
                && state.outOfStep().stream().anyMatch(table -> table.isInFirstLoad() && table.awaitsCopy());
    }

    private boolean load(Station station, TargetSession session) {
        Attempt attempt = station.attempt();
        BothWays.requireAbsent(attempt.assignment(), "A load");
        shared.holding.turn().await(attempt.crew());
        Source source = station.sourceFor(attempt);
        source.expect(station.state().position());
        boolean done = station.load(attempt, source, session, TableRecord::isInFirstLoad, table -> {});
        if (done) {
            setbacks.copied();
            long rows = station.state().tables().stream()
                    .mapToLong(TableRecord::rows)
                    .sum();
            shared.holding.journal().info("Copied " + rows + " rows to " + name + ".");
        }
        return done;
    }
}
