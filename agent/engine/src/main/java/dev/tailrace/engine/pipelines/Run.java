package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.capture.Capture;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetSession;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pipeline that is running: one capture into the spool, and a lane from there to each target. */
final class Run {
    private static final long TICK_MILLIS = 1000;

    /** While a load runs, its end is looked for more often. */
    private static final long LOADING_TICK_MILLIS = 100;

    private final Source source;

    private final Spool spool;
    private final Capture capture;
    private final List<Lane> lanes;
    private final Watch watch;
    private final Crew crew;
    private final Lane.Shared shared;

    private Run(Lane.Shared shared, List<Lane> lanes, Watch watch) {
        this.shared = shared;

        this.lanes = lanes;
        this.watch = watch;
        source = shared.source();
        spool = shared.spool();
        capture = shared.capture();
        crew = shared.crew();
    }

    /** Connects and finds where to go on. Whoever gets the run closes its spool, once its threads have ended. */
    static Run open(Attempt attempt, Watch watch, PipelineFolder folder, Limits limits, Journal journal) {
        Assignment assignment = attempt.assignment();
        Tenure tenure = Attempt.tenure(assignment);
        Source source = attempt.ends().source();
        List<Target> targets = attempt.ends().targets();
        List<TargetSession> sessions =
                targets.stream().map(target -> target.open(tenure)).toList();
        List<Ledger.Contents> ledgers = new Opening(assignment, source, watch, folder, journal).open(targets, sessions);
        watch.inspect();

        List<Lane> lanes = IntStream.range(0, targets.size())
                .mapToObj(index -> new Lane(
                        assignment.pipeline().targets().get(index).name(),
                        targets.get(index),
                        sessions.get(index),
                        ledgers.get(index)))
                .toList();
        Spool spool = folder.openSpool(committed(lanes));
        try {
            attempt.ends().onClose(spool::wake);
            List<TableLayout> tables = Opening.layouts(ledgers.get(0));
            Capture capture = new Capture(
                    from -> source.stream(tenure, from, tables, limits.maxRowBytes()), spool, attempt.crew());
            return new Run(
                    new Lane.Shared(assignment, source, capture, spool, attempt.crew(), limits, journal), lanes, watch);
        } catch (RuntimeException e) {
            spool.close();
            throw e;
        }
    }

    /** Starts the threads, and tends them until the crew stops. */
    void run(BiConsumer<PipelineState, @Nullable Fault> show) {
        crew.start("capture", capture::run);
        for (int index = 0; index < lanes.size(); index++) {
            Lane lane = lanes.get(index);
            crew.start("target-" + (index + 1), () -> lane.run(shared));
        }
        boolean inStep;
        do {
            tend();
            inStep = isInStep();
            if (spool.isFull()) {
                show.accept(
                        PipelineState.DEGRADED,
                        PipelineFault.SPOOL_FULL.fault("The spool has no room, so capture waits."));
            } else {
                show.accept(inStep ? PipelineState.STREAMING : PipelineState.LOADING, null);
            }
        } while (crew.rest(inStep && capture.stoppedBy() == null ? TICK_MILLIS : LOADING_TICK_MILLIS));
    }

    private boolean isInStep() {
        return lanes.stream().allMatch(lane -> lane.state().isInStep());
    }

    Position mark() {
        return source.endOfLog();
    }

    /** Waits for every target to be in step at the mark. What the source did without logging it is looked for before saying yes. */
    boolean await(Position mark, long millis) {
        long start = System.nanoTime();
        for (Lane lane : lanes) {
            while (!lane.state().await(mark, 0)) {
                long left = millis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
                if (left <= 0 || crew.isStopping()) {
                    return false;
                }
                capture.want(mark);
                lane.state().await(mark, Math.min(left, 250));
            }
        }
        crew.run(watch::inspect);
        return !crew.isStopping();
    }

    PipelineProgress progress(double sourceQueriesPerSecond) {
        return new PipelineProgress(
                source.describe(spool.end()),
                capture.lastChangeAt(),
                spool.bytes(),
                0,
                null,
                lanes.stream()
                        .map(lane -> lane.progress(source, capture.stream()))
                        .toList(),
                sourceQueriesPerSecond,
                List.of());
    }

    void close() {
        spool.close();
    }

    private void tend() {
        Fault finding = watch.finding();
        if (finding != null) {
            throw new FaultException(finding);
        }
        Position committed = committed(lanes);
        spool.release(committed);
        lanes.forEach(Lane::sample);
        Fault fault = capture.stoppedBy();
        if (fault == null) {
            capture.stream().confirm(committed);
        } else if (lanes.stream().noneMatch(lane -> lane.isDraining(spool))) {
            throw new FaultException(fault);
        }
    }

    /** The position that every target has committed. */
    private static Position committed(List<Lane> lanes) {
        return lanes.stream()
                .map(lane -> lane.state().position())
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }
}
