package dev.tailrace.engine.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.StreamFault;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.engine.capture.Capture;
import dev.tailrace.engine.compare.Compares;
import dev.tailrace.engine.compare.Vantage;
import dev.tailrace.engine.health.ApplyReading;
import dev.tailrace.engine.health.CaptureReading;
import dev.tailrace.engine.health.Warnings;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.engine.twoway.Postmark;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Source;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pipeline that is running: one intake into the spool, and a lane from there to each target. */
final class Run {
    private static final long TICK_MILLIS = 1000;

    /** While something is about to change, it is looked for more often. */
    private static final long QUICK_TICK_MILLIS = 100;

    private final Attempt attempt;
    private final Crew crew;
    private final Holding holding;
    private final Marks marks;
    private final Spool spool;
    private final Capture capture;
    private final Intake intake;
    private final List<Lane> lanes;
    private final List<Gauge> gauges;
    private final Warnings warnings;

    /** Only writes positions, and never connects. */
    private final Source notation;

    private long recordedAt;

    private Run(Attempt attempt, Holding holding, PipelineFolder.Note note, Source notation, Spool spool) {
        this.attempt = attempt;
        this.holding = holding;
        this.notation = notation;
        this.spool = spool;
        crew = attempt.crew();
        marks = holding.marks();
        Scheduler scheduler = crew.scheduler();
        capture = new Capture(
                        spool,
                        scheduler,
                        holding.surroundings().memory().buffers(),
                        marks.skewSeconds(),
                        holding.stillness()::stir)
                .addressedAs(Postmark.address(attempt.assignment().pipeline().id()));
        intake = new Intake(attempt, holding, note.source(), spool, capture);
        Lane.Shared shared = new Lane.Shared(attempt, holding, note.source(), intake, capture, spool);
        lanes = IntStream.range(0, attempt.assignment().pipeline().targets().size())
                .mapToObj(index -> new Lane(index, shared, notation::describe))
                .toList();
        gauges = lanes.stream()
                .map(lane -> new Gauge(lane, spool, capture, scheduler))
                .toList();
        warnings = new Warnings(holding.journal()::warning, scheduler);
        recordedAt = scheduler.nanos() - TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS);
    }

    /** Finds where to go on, which takes no database once the load has begun. Whoever gets the run closes it, after its threads have ended. */
    static Run open(Attempt attempt, Holding holding) {
        if (holding.watch().begun() == null || !holding.marks().areKnown()) {
            Fault fault = attempt.apart(part -> new Opening(part, holding).open());
            if (fault != null) {
                throw new FaultException(fault);
            }
            if (attempt.crew().isStopping()) {
                throw new CancellationException();
            }
        }
        Source notation = attempt.ends().source();
        Marks marks = holding.marks();
        Spool spool = holding.folder().openSpool(marks.floor());
        Position had = marks.furthest();
        if (spool.end().isBefore(had)) {
            String what = "The spool has lost what it had from " + notation.describe(spool.end()) + " to "
                    + notation.describe(had) + ".";
            holding.refill().afterSpoolLoss(what, spool.end(), had);
            holding.journal().warning(what + " Reading that from the source again.");
        }
        return new Run(attempt, holding, requireNonNull(holding.watch().begun()), notation, spool);
    }

    Spool spool() {
        return spool;
    }

    /** Starts the threads, and tends them until the crew stops. */
    void run(BiConsumer<PipelineState, @Nullable Fault> show) {
        record();
        IntStream.range(0, lanes.size()).forEach(index -> intake.expect(index, List.of(marks.of(index))));
        crew.start("capture", intake::run);
        for (int index = 0; index < lanes.size(); index++) {
            Lane lane = lanes.get(index);
            crew.start(
                    "target-" + (index + 1),
                    () -> lane.run(() -> active().findAny().isPresent()));
        }

        do {
            judgeFaults();
            lanes.forEach(Lane::tend);
            letGo();
            measure();
            shareLoadTurn();
            showState(show);
            holding.compares().tick();
        } while (awaitTick());
    }

    /**
     * Waits for every target to be in step at a mark. What the source did without logging it is looked for before saying yes.
     *
     * @param given absent for the end of the source's log
     */
    JobResult.Awaited await(@Nullable Position given, long millis) {
        long start = crew.scheduler().nanos();
        LongSupplier left =
                () -> crew.isStopping() ? 0 : millis - crew.scheduler().millisSince(start);
        Position mark = given;
        boolean reached = false;
        while (!reached && (mark == null || left.getAsLong() > 0)) {
            try {
                Source source = intake.source();
                mark = mark == null && source != null ? source.endOfLog() : mark;
                if (mark != null && source != null && awaitLanes(mark, left)) {
                    holding.watch().inspect();
                    if (!awaitSettled(left)) {
                        break;
                    }
                    // Whoever hears of this may ask next what has happened to the tables.
                    lanes.forEach(Lane::tell);
                    reached = true;
                } else if (left.getAsLong() <= 0 || !crew.rest(20)) {
                    break;
                }
            } catch (FaultException e) {
                // The run meets the same fault, and shows it.
                crew.nudge();
                if (left.getAsLong() <= 0 || !crew.rest(Math.min(left.getAsLong(), 250))) {
                    break;
                }
            }
        }
        crew.nudge();
        Fault obstacle = reached ? obstacles().findFirst().orElse(null) : null;
        return new JobResult.Awaited(
                reached && obstacle == null && !crew.isStopping(),
                mark == null ? null : mark.toString(),
                obstacle,
                capture.quietSince().toString());
    }

    /** Has it take up new orders at once. */
    void nudge() {
        crew.nudge();
    }

    /** As {@link Compares.Host#targets}. */
    List<String> comparable() {
        List<Lane> databases = databases();
        if (databases.isEmpty()) {
            throw lanes.stream().allMatch(Lane::isStream)
                    ? StreamFault.STREAM_NOT_READABLE.exception("No target of the pipeline is a database.")
                    : CompareFault.CANNOT_COMPARE.exception("Every database that the pipeline writes to is paused.");
        }
        // Where none streams, the first says why.
        databases.stream()
                .filter(Lane::isStreaming)
                .findFirst()
                .orElse(databases.get(0))
                .vantage();
        return databases.stream().map(Lane::name).toList();
    }

    /** As {@link Compares.Host#vantage}. */
    Optional<Vantage> vantage(String target) {
        return databases().stream()
                .filter(lane -> lane.name().equals(target))
                .findFirst()
                .map(Lane::vantage);
    }

    PipelineProgress progress(double sourceQueriesPerSecond) {
        return new PipelineProgress(
                notation.describe(spool.end()),
                capture.lastChangeAt(),
                spool.bytes(),
                spool.limitBytes(),
                holding.guard().log(),
                gauges.stream().map(gauge -> gauge.progress(notation::describe)).toList(),
                sourceQueriesPerSecond,
                Stream.of(
                                Stream.ofNullable(capture.stoppedBy()).toList(),
                                troubles().stream().skip(1).toList(),
                                holding.compares().warnings(),
                                holding.guard().warnings(),
                                warnings.all())
                        .flatMap(List::stream)
                        .toList(),
                spool.bytesAfter(committed()),
                lanes.get(0).conflicts());
    }

    void close() {
        holding.stillness().stir();
        holding.guard().keepingUp(false);
        if (spool.isDamaged()) {
            holding.refill().afterSpoolLoss("Part of the spool is damaged or missing.", committed(), spool.end());
        }
        try {
            marks.record(laneMarks(), spool.isDamaged() ? committed() : spool.end(), capture.skewSeconds());
        } catch (FaultException e) {
            // Older marks are as safe, and the next run reports a disk that still fails.
        }
        spool.close();
    }

    /** Returns false when the crew stops first. */
    private boolean awaitTick() {
        Stillness stillness = holding.stillness();
        boolean changing = isChanging();
        if (changing
                || !capture.isReading()
                || holding.compares().isWorking()
                || holding.guard().freshness().unreadMillis(capture.reached()) >= 0
                || active().anyMatch(lane -> !lane.isConnected() || lane.isDraining())) {
            stillness.stir();
        }
        stillness.settle(() -> {
            crew.nudge();
            holding.watch().nudge();
        });
        long millis = changing ? QUICK_TICK_MILLIS : stillness.pause(TICK_MILLIS);
        long start = crew.scheduler().nanos();
        boolean goesOn = crew.doze(millis);
        if (!goesOn || crew.scheduler().millisSince(start) < millis) {
            stillness.stir();
        }
        return goesOn;
    }

    private boolean awaitLanes(Position mark, LongSupplier left) {
        for (Lane lane : lanes) {
            while (lane.goesOn() && !lane.await(mark, 0)) {
                if (left.getAsLong() <= 0) {
                    return false;
                }
                capture.want(mark);
                lane.await(mark, Math.min(left.getAsLong(), 250));
            }
        }
        return true;
    }

    /** Waits for the tables that are on their way into step. */
    private boolean awaitSettled(LongSupplier left) {
        while (!active().allMatch(Lane::isSettled)) {
            crew.nudge();
            if (left.getAsLong() <= 0 || !crew.rest(50)) {
                return false;
            }
        }
        return true;
    }

    private void judgeFaults() {
        Position unreadable = holding.guard().takeUnreadable();
        if (unreadable != null) {
            spool.verifyAfter(unreadable);
        }
        Fault finding = holding.watch().finding();
        // Any finding but a lost hold may concern what is spooled, so that is not applied first.
        if (finding != null && !Refill.isLostHold(finding)) {
            throw new FaultException(finding);
        }
        Fault fault = finding == null ? capture.stoppedBy() : finding;
        if (fault == null || lanes.stream().anyMatch(Lane::isDraining)) {
            return;
        }
        if (finding == null && spool.end().isBefore(committed())) {
            // Another agent has had the pipeline meanwhile, and the log that capture asked for is needed no more.
            throw PipelineFault.SPOOL_DAMAGED.exception("The spool ends before what every target has.");
        }
        throw new FaultException(holding.refill().explain(fault, spool.end()));
    }

    /** Frees the spool, and then the source, of what every target has. */
    private void letGo() {
        if (crew.scheduler().millisSince(recordedAt) >= TICK_MILLIS - QUICK_TICK_MILLIS) {
            recordedAt = crew.scheduler().nanos();
            Position needed =
                    Collections.min(laneMarks().stream().map(Marks.Mark::kept).toList());
            record();
            spool.release(needed);
            spool.lookAtVolume();
            if (marks.areAllRead()) {
                capture.confirm(marks.confirmable());
            }
            capture.tellSpooled();
        }
    }

    private void record() {
        try {
            marks.record(laneMarks(), spool.end(), capture.skewSeconds());
        } catch (FaultException e) {
            // On a full volume the targets go on draining the spool, which makes room.
            if (holding.surroundings().volume().hasRoomFor(0)) {
                throw e;
            }
        }
    }

    private void measure() {
        long goalMillis = attempt.assignment().pipeline().spec().lagGoalMillis();
        CaptureReading captured = intake.reading();
        warnings.set("", captured.warning());
        boolean keepingUp = capture.isReading() && captured.warning() == null;
        for (Gauge gauge : gauges) {
            gauge.lane().judgeRecovery();
            ApplyReading applied = gauge.read(captured);
            warnings.set(
                    gauge.lane().name(),
                    applied == null || !gauge.lane().goesOn() ? null : applied.warning(captured, goalMillis));
            keepingUp &= applied != null
                    && gauge.lane().goesOn()
                    && gauge.lane().trouble() == null
                    && applied.isKeepingUp(captured);
        }
        holding.guard().keepingUp(keepingUp);
    }

    private void shareLoadTurn() {
        if (gauges.stream().filter(Gauge::hasCopiedMore).count() > 0) {
            holding.turn().moved();
        }
        if (lanes.stream().allMatch(lane -> lane.hasTried() && !lane.isCopying())) {
            holding.turn().end();
        }
    }

    private void showState(BiConsumer<PipelineState, @Nullable Fault> show) {
        List<Fault> troubles = troubles();
        if (!troubles.isEmpty()) {
            Fault worst = troubles.get(0);
            show.accept(worst.equals(intake.trouble()) ? PipelineState.RESTARTING : PipelineState.DEGRADED, worst);
        } else if (intake.source() != null && lanes.stream().allMatch(Lane::hasTried)) {
            Fault obstacle = obstacles().findFirst().orElse(null);
            PipelineState streaming = obstacle == null ? PipelineState.STREAMING : PipelineState.DEGRADED;
            show.accept(lanes.stream().anyMatch(Lane::isLoading) ? PipelineState.LOADING : streaming, obstacle);
        }
    }

    /** All that is being waited out, the worst first. */
    private List<Fault> troubles() {
        return Stream.concat(
                        Stream.of(intake.trouble(), whyFull()), lanes.stream().map(Lane::trouble))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private List<Lane> databases() {
        holding.stillness().stir();
        if (intake.source() == null) {
            Fault why = intake.trouble() == null ? capture.stoppedBy() : intake.trouble();
            throw CompareFault.CANNOT_COMPARE.exception(
                    "The source's log is not being read." + (why == null ? "" : " " + why.message()));
        }
        return lanes.stream()
                .filter(lane -> !lane.leave().isWanted() && !lane.isStream())
                .toList();
    }

    /** With the target for which the spool keeps the most, where it holds back another. */
    private @Nullable Fault whyFull() {
        Fault full = spool.whyFull();
        Lane last = Collections.min(lanes, Comparator.comparing(Lane::position));
        return full == null || lanes.stream().allMatch(lane -> lane.position().equals(last.position()))
                ? full
                : new Fault(
                        full.code(), full.message() + " Target " + last.name() + " is furthest behind.", full.remedy());
    }

    private Stream<Lane> active() {
        return lanes.stream().filter(Lane::goesOn);
    }

    private Stream<Fault> obstacles() {
        return lanes.stream().flatMap(Lane::obstacles);
    }

    private boolean isChanging() {
        return holding.turn().whyWaiting() == null
                && lanes.stream()
                        .anyMatch(lane -> lane.isConnected()
                                && (lane.isLoading()
                                        || lane.isTending()
                                        || lane.trouble() != null
                                        || capture.stoppedBy() != null));
    }

    private List<Marks.Mark> laneMarks() {
        return lanes.stream().map(Lane::mark).toList();
    }

    /** The position that every target has committed. */
    private Position committed() {
        return Collections.min(lanes.stream().map(Lane::position).toList());
    }
}
