package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.engine.apply.Applier;
import dev.tailrace.engine.apply.ApplyMeter;
import dev.tailrace.engine.apply.Feed;
import dev.tailrace.engine.capture.Capture;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.load.Load;
import dev.tailrace.engine.load.LoadMeter;
import dev.tailrace.engine.load.Mend;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetSession;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One target of a run: its load, then its stream. While the target is away its changes wait in the spool. */
final class Lane {
    private static final int DEFAULT_WORKERS =
            Math.max(2, Math.min(8, Runtime.getRuntime().availableProcessors()));

    /** A target that has had us back for this long has recovered, even with nothing committed yet. */
    private static final long SETTLED_MILLIS = 3000;

    /** What the lanes of one run share. */
    record Shared(Attempt run, Holding holding, String identity, Intake intake, Capture capture, Spool spool) {}

    /** What the ledger said when it was last claimed, and what has been committed since. */
    private record Claim(TargetState state, LoadMeter meter, Position at, long nanos) {}

    private final int index;
    private final String name;
    private final Shared shared;
    private final Scheduler scheduler;
    private final Leg leg;
    private final ApplyMeter applyMeter = new ApplyMeter();

    private volatile @Nullable Claim claim;
    private volatile boolean connected;
    private volatile boolean copying;

    Lane(int index, Shared shared) {
        this.index = index;
        this.shared = shared;
        name = shared.run.assignment().pipeline().targets().get(index).name();
        scheduler = shared.run.crew().scheduler();
        leg = new Leg(shared.run, Patience::waitsForTarget);
    }

    void run() {
        leg.persist(attempt -> {
            try {
                serve(attempt);
            } finally {
                connected = false;
                copying = false;
            }
        });
    }

    String name() {
        return name;
    }

    /** What the target is known to have committed. */
    Position position() {
        Claim known = claim;
        return known == null ? shared.holding.marks().of(index) : known.state.position();
    }

    @Nullable
    Fault trouble() {
        return leg.trouble();
    }

    /** Whether the first try at the target has had an outcome. */
    boolean hasTried() {
        return claim != null || trouble() != null;
    }

    boolean isConnected() {
        return connected;
    }

    boolean isCopying() {
        return copying;
    }

    /** Whether the ledger is known to have a table out of step. */
    boolean isLoading() {
        Claim known = claim;
        return known != null && !known.state.isInStep();
    }

    /** Whether it is about to apply something that the spool holds. One that is away gets that after the next start. */
    boolean isDraining() {
        Claim known = claim;
        boolean copied = known == null || known.state.tables().stream().allMatch(TableRecord::isCopied);
        return !hasTried() || (connected && copied && position().isBefore(shared.spool.end()));
    }

    /** Waits for a while for every table to be in step at a position, and returns whether that is so. */
    boolean await(Position mark, long millis) {
        Claim known = claim;
        if (known == null) {
            shared.run.crew().rest(Math.min(millis, 20));
            return false;
        }
        return known.state.await(scheduler, mark, millis);
    }

    /** A login proves little, since the target may refuse the first write. */
    void judgeRecovery() {
        Claim known = claim;
        if (connected && known != null && trouble() != null) {
            Position now = known.state.position();
            boolean caughtUp = known.state.isInStep() && !now.isBefore(shared.spool.end());
            if (caughtUp || !now.equals(known.at) || scheduler.millisSince(known.nanos) >= SETTLED_MILLIS) {
                leg.recovered();
            }
        }
    }

    ApplyMeter applyMeter() {
        return applyMeter;
    }

    @Nullable
    LoadMeter loadMeter() {
        Claim known = claim;
        return known == null ? null : known.meter;
    }

    private void serve(Attempt attempt) {
        Crew crew = attempt.crew();
        attempt.ends().onClose(shared.spool::wake);
        Target target = attempt.ends().target(index);
        TargetSession session = target.open(attempt.tenure());
        Ledger.Contents ledger = claim(session.ledger());
        TargetState state = new TargetState(
                ledger.position(), ledger.tables().stream().map(TableRecord::of).toList());
        LoadMeter meter = new LoadMeter(state, scheduler);
        copying = !state.tables().stream().allMatch(TableRecord::isCopied);
        claim = new Claim(state, meter, ledger.position(), scheduler.nanos());
        connected = true;
        shared.run.crew().nudge();
        shared.spool.requireFrom(state.position());
        expect(state, Stream.empty());
        while (!isVouchedFor(state)) {
            if (!crew.rest(shared.intake.hasTried() ? 250 : 10)) {
                return;
            }
        }
        Source source = attempt.ends().source();
        // Only a stream proves that this is still the same log, so no row is read without one.
        if (copying && (shared.capture.stoppedBy() != null || !load(attempt, source, target, ledger, state, meter))) {
            return;
        }
        copying = false;
        moments(state).forEach(shared.capture::want);
        // A spool that is being filled again for a slower target may have yet to come this far.
        shared.capture.want(state.position());
        shared.spool.await(() -> !shared.spool.end().isBefore(state.position()) || crew.isStopping(), Long.MAX_VALUE);
        if (!crew.isStopping()) {
            Buffers buffers = shared.holding.surroundings().memory().buffers();
            try (LargeRows.Turn turn = attempt.turn("target-" + index);
                    Applier applier = new Applier(session, state, source::seenAt, applyMeter, buffers, turn)) {
                new Feed(shared.spool, state, applier, buffers, crew).run();
            }
        }
    }

    private void expect(TargetState state, Stream<Position> more) {
        shared.intake.expect(
                index,
                Stream.of(Stream.of(state.position()), moments(state), more)
                        .flatMap(each -> each)
                        .toList());
    }

    /**
     * What the source did without logging it is looked for first, unless the source is away. Copies wait for it even then, since
     * only the source can say that its log still leads through them.
     */
    private boolean isVouchedFor(TargetState state) {
        return state.isInStep()
                ? shared.intake.hasTried()
                : shared.intake.source() != null || shared.capture.stoppedBy() != null;
    }

    /** Where the copies that are not yet in step end. */
    private static Stream<Position> moments(TargetState state) {
        return state.tables().stream()
                .map(TableRecord::moment)
                .filter(Objects::nonNull)
                .map(Moment::end)
                .distinct();
    }

    private Ledger.Contents claim(Ledger ledger) {
        Position had = position();
        Ledger.Contents contents = ledger.claim()
                .filter(found -> found.source().equals(shared.identity))
                .orElseThrow(() -> PipelineFault.LEDGER_LOST.exception(
                        "The ledger on " + name + " no longer has this pipeline's position."));
        if (contents.position().isBefore(had)) {
            Source notation = shared.run.ends().source();
            String what = "Target " + name + " is back at " + notation.describe(contents.position())
                    + ", and had committed " + notation.describe(had) + ".";
            if (!shared.holding.marks().foundBehind(index, had)) {
                throw PipelineFault.TARGET_RESTORED.exception(what);
            }
            if (shared.holding.marks().isReleased() && contents.position().isBefore(shared.spool.start())) {
                // Asking the source would cost the spool, which a newer backup could still use.
                throw PipelineFault.TARGET_RESTORED.exception(
                        what
                                + " Neither the source nor the spool has those changes, so only a later backup could go on.",
                        "Reload the pipeline.");
            }
            shared.holding.refill().afterRestore(what, had);
            shared.holding.journal().info(what + " Applying those changes again.");
        }
        return contents;
    }

    private boolean load(
            Attempt attempt, Source source, Target target, Ledger.Contents ledger, TargetState state, LoadMeter meter) {
        Holding holding = shared.holding;
        holding.turn().await(attempt.crew());
        attempt.ends().verified(source, shared.identity).expect(state.position());
        Fault last = trouble();
        if (last != null && last.is(ConnectionFault.PRIVILEGE_MISSING)) {
            // Only a target is waited for. If it was the source that refused, this says so.
            source.catalog().describe(attempt.assignment().tables());
        }
        Load.Scope scope = new Load.Scope(
                source,
                () -> target.open(attempt.tenure()),
                state,
                ledger.ranges(),
                new Mend(source, position -> shared.capture.awaitSpooled(position, attempt.crew()), shared.spool),
                meter,
                Objects.requireNonNullElse(
                        attempt.assignment().pipeline().spec().loadWorkers(), DEFAULT_WORKERS),
                holding.surroundings().limits().maxRowBytes(),
                () -> attempt.turn("load-" + index),
                moment -> expect(state, Stream.of(moment.end())),
                holding.journal()::info);
        boolean done = new Load(scope, attempt.crew()).run();
        if (done) {
            long rows = state.tables().stream().mapToLong(TableRecord::rows).sum();
            holding.journal().info("Copied " + rows + " rows to " + name + ".");
        }
        return done;
    }
}
