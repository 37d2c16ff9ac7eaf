package dev.tailrace.engine.simulation.schedules;

import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.engine.simulation.SimulatedAgent;
import dev.tailrace.engine.simulation.SimulatedPair;
import dev.tailrace.engine.simulation.SimulatedPipeline;
import dev.tailrace.engine.simulation.Traffic;
import dev.tailrace.engine.simulation.World;
import dev.tailrace.engine.simulation.databases.SimulatedSource;
import dev.tailrace.engine.simulation.databases.Slot;
import dev.tailrace.engine.simulation.time.CrashPoint;
import dev.tailrace.engine.simulation.time.Invariant;
import dev.tailrace.engine.simulation.time.Timeline;
import dev.tailrace.engine.simulation.time.Trace;
import dev.tailrace.engine.simulation.time.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seed's life of a pipeline: a load and a stream under traffic and mischief, and then calm, in which it must converge. */
final class Schedule {
    static final long LOG_LIMIT = 4L << 20;

    private static final Duration TIME_TO_CONVERGE = Duration.ofMinutes(10);

    /** Troubles that are over may still have to be found: damage in the spool, then a restored target, then a gap. */
    private static final int REMEDIES_IN_CALM = 4;

    /**
     * How a schedule went.
     *
     * @param crashes where an agent died
     * @param violation null when every invariant held
     */
    record Outcome(long seed, Trace trace, long steps, Set<CrashPoint.Edge> crashes, Violation violation) {}

    private final World world;
    private final Timeline timeline;
    private final SplittableRandom random;
    private final SimulatedSource source;
    private final SimulatedPipeline pipeline;
    private final List<SimulatedAgent> agents;
    private final Traffic traffic;
    private final Operator operator;
    private final Mischief mischief;
    private final boolean paired;
    private boolean calm;

    private Schedule(World world) {
        this.world = world;
        timeline = world.timeline();
        random = timeline.random();
        source = world.source("source");
        pipeline = timeline.oneIn(2)
                ? world.pipeline("p", source, world.target("t1"))
                : world.pipeline("p", source, world.target("t1"), world.target("t2"));
        agents = List.of(world.agent("a"), world.agent("b"));
        traffic = new Traffic(world, source);
        operator = new Operator(world, pipeline);
        mischief = new Mischief(world, pipeline, operator, traffic, agents);
        paired = timeline.oneIn(4);
        if (paired) {
            SimulatedPair pair = world.pair(agents.get(0), agents.get(1));
            pair.beforeTakeover(operator::noteMove);
            mischief.extendTo(pair);
        }
    }

    static Outcome run(long seed, Consumer<SimulatedAgent> planting) {
        try (World world = new World(seed)) {
            Timeline timeline = world.timeline();
            if (seed % 200 == 0) {
                timeline.checkMonitors();
            }
            Schedule schedule = new Schedule(world);
            schedule.agents.forEach(planting);
            Violation violation = null;
            try {
                schedule.play();
            } catch (Violation found) {
                violation = found;
            } catch (RuntimeException e) {
                violation = new Violation(Invariant.NO_INTERNAL_ERROR, "the script met " + e);
                violation.initCause(e);
            }
            return new Outcome(seed, timeline.trace(), timeline.steps(), schedule.mischief.crashes(), violation);
        }
    }

    private void play() {
        configure();
        IntStream.range(0, random.nextInt(15)).forEach(any -> traffic.commit());
        timeline.start("traffic", this::keepBusy);
        agents.get(0).start(pipeline);
        storm(drawKinds());
        calm = true;
        mischief.cureAll();
        converge();
        if (timeline.oneIn(4)) {
            stop();
        }
    }

    private void configure() {
        List<Duration> latencies = List.of(Duration.ZERO, Duration.ofMillis(1), Duration.ofMillis(15));
        source.latency(timeline.oneOf(latencies));
        source.shiftClock(Duration.ofMinutes(random.nextInt(-10, 10)));
        pipeline.targets().forEach(target -> target.latency(timeline.oneOf(latencies)));
        pipeline.loadWorkers(1 + random.nextInt(3));
        boolean budgeted = timeline.oneIn(4);
        if (!budgeted) {
            source.limitLog(LOG_LIMIT);
        }
        for (SimulatedAgent agent : agents) {
            agent.disk().latency(timeline.oneOf(latencies));
            agent.limits(timeline.oneOf(List.of(4L << 10, 16L << 10, 1L << 30)), budgeted ? LOG_LIMIT : null);
        }
    }

    private List<Mischief.Kind> drawKinds() {
        List<Mischief.Kind> kinds = new ArrayList<>(List.of(Mischief.Kind.CRASH_AT_POINT));
        for (int left = 2 + random.nextInt(4); left > 0; left--) {
            kinds.add(timeline.oneOf(List.of(Mischief.Kind.values())));
        }
        kinds.addAll(mischief.aimAt(timeline.oneOf(CrashPoint.Edge.ALL)));
        // Damage matters most when the spool has the only copy.
        if (kinds.contains(Mischief.Kind.DAMAGE_SPOOL) && timeline.oneIn(2)) {
            kinds.add(Mischief.Kind.PRESS_LOG);
        }
        // A pair's pipelines change hands by takeovers alone, and any crash may lead to one.
        if (paired) {
            kinds.replaceAll(kind ->
                    kind == Mischief.Kind.MOVE || kind == Mischief.Kind.ZOMBIE ? Mischief.Kind.PAIR_TROUBLE : kind);
            kinds.add(Mischief.Kind.PAIR_TROUBLE);
        } else {
            kinds.removeIf(Mischief.Kind.PAIR_TROUBLE::equals);
        }
        // A restore takes the ledger's epoch back too, and with it the only fence against an agent that was never told.
        if (paired || kinds.contains(Mischief.Kind.ZOMBIE)) {
            kinds.removeIf(Mischief.Kind.RESTORE::equals);
        }
        return kinds;
    }

    private void keepBusy() {
        for (int left = 30; left > 0 && !calm; left--) {
            traffic.commit();
            if (timeline.oneIn(8)) {
                source.reveal();
            }
            timeline.sleep(pause(900));
        }
    }

    private void storm(List<Mischief.Kind> kinds) {
        // The points of a load are passed once, and early.
        for (int left = random.nextInt(3); left > 0; left--) {
            mischief.make(timeline.oneIn(3) ? Mischief.Kind.FAIL_AT_POINT : Mischief.Kind.CRASH_AT_POINT);
        }
        for (int left = 5 + random.nextInt(12); left > 0; left--) {
            timeline.sleep(pause(2500));
            if (!timeline.oneIn(4)) {
                bootAgents();
            }
            if (timeline.oneIn(3)) {
                mischief.cureOne();
                operator.attend();
            } else {
                traffic.commit();
                do {
                    timeline.sleep(pause(20));
                    mischief.make(timeline.oneOf(kinds));
                } while (timeline.oneIn(3));
            }
        }
    }

    private void converge() {
        bootAgents();
        traffic.commit();
        long end = source.end();
        long deadline = timeline.nanos() + TIME_TO_CONVERGE.toNanos();
        int remedies = 0;
        while (!pipeline.isCaughtUp() || pipeline.slot().map(Slot::confirmed).orElse(0L) < end) {
            remedies += operator.attend() ? 1 : 0;
            if (remedies > REMEDIES_IN_CALM || timeline.nanos() > deadline) {
                PipelineReport report = pipeline.report();
                throw timeline.violated(
                        Invariant.CONVERGENCE,
                        "after " + remedies + " remedies it is " + report.state() + " with " + report.fault());
            }
            world.pass(Duration.ofSeconds(1));
        }
    }

    private void stop() {
        mischief.crashAt(timeline.oneOf(
                List.of(CrashPoint.HOLD_RELEASED, CrashPoint.SPOOL_DELETED, CrashPoint.NOTE_SAVED).stream()
                        .flatMap(point -> Stream.of(point.before(), point.after()))
                        .toList()));
        pipeline.stop();
        long deadline = timeline.nanos() + TIME_TO_CONVERGE.toNanos();
        while (!pipeline.is(PipelineState.STOPPED) && timeline.nanos() < deadline) {
            world.pass(Duration.ofSeconds(1));
            bootAgents();
        }
        if (!pipeline.is(PipelineState.STOPPED) || !source.slots().isEmpty()) {
            throw timeline.violated(Invariant.CONVERGENCE, "the stop has not released the source's log");
        }
    }

    private void bootAgents() {
        for (SimulatedAgent agent : agents) {
            if (!agent.isUp()) {
                agent.boot();
            }
        }
    }

    /** As often a moment as a good part of the longest. */
    private long pause(int longestMillis) {
        return random.nextLong(TimeUnit.MILLISECONDS.toNanos(longestMillis) / (timeline.oneIn(2) ? 1 : 30));
    }
}
