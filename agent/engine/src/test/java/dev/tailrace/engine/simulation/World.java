package dev.tailrace.engine.simulation;

import dev.tailrace.engine.simulation.databases.SimulatedSource;
import dev.tailrace.engine.simulation.databases.SimulatedTarget;
import dev.tailrace.engine.simulation.databases.Slot;
import dev.tailrace.engine.simulation.disk.Span;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Invariant;
import dev.tailrace.engine.simulation.time.SimulatedProcess;
import dev.tailrace.engine.simulation.time.Timeline;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Real engines among simulated clocks, disks and databases. The thread that makes a world scripts it, and nothing else moves
 * unless that thread lets time pass. The invariants of safety are checked throughout.
 *
 * <pre>{@code
 * try (World world = new World(1)) {
 *     SimulatedPipeline pipeline = world.pipeline("orders", world.source("shop"), world.target("copy"));
 *     world.agent().start(pipeline);
 *     world.source("shop").insert(100);
 *     world.passUntil(pipeline::isCaughtUp, Duration.ofSeconds(5));
 * }
 * }</pre>
 */
public final class World implements AutoCloseable {
    public static final int RELEASE_PERCENT = 85;

    private static final int TAIL_LINES = 60;

    private final Timeline timeline;
    private final Map<String, SimulatedSource> sources = new TreeMap<>();
    private final Map<String, SimulatedTarget> targets = new TreeMap<>();
    private final Map<String, SimulatedAgent> agents = new TreeMap<>();
    private final Map<String, SimulatedPipeline> pipelines = new TreeMap<>();

    public World(long seed) {
        timeline = new Timeline(seed);
    }

    public Timeline timeline() {
        return timeline;
    }

    /** The source of that name, which is made on first use. So are targets and agents. */
    public SimulatedSource source(String name) {
        return sources.computeIfAbsent(name, any -> new SimulatedSource(timeline, name, this::checkConfirmation));
    }

    public SimulatedTarget target(String name) {
        return targets.computeIfAbsent(name, any -> new SimulatedTarget(timeline, name, sources::get));
    }

    public SimulatedAgent agent(String name) {
        return agents.computeIfAbsent(name, any -> new SimulatedAgent(this, name));
    }

    public SimulatedAgent agent() {
        return agent("a");
    }

    /** Neither agent is up yet. From now on they hear of their pipelines only while they reach the appliance. */
    public SimulatedPair pair(SimulatedAgent primary, SimulatedAgent standby) {
        SimulatedPair pair = new SimulatedPair(this, primary, standby);
        primary.join(pair);
        standby.join(pair);
        return pair;
    }

    /** A pipeline of all of the source's tables, into a schema that has its name. */
    public SimulatedPipeline pipeline(String name, SimulatedSource source, SimulatedTarget... targets) {
        String id = HexFormat.of().toHexDigits(0xa000_0000_0001_0000L + ((long) pipelines.size() << Short.SIZE));
        SimulatedPipeline pipeline = new SimulatedPipeline(timeline, id, name, source, List.of(targets));
        pipelines.put(id, pipeline);
        return pipeline;
    }

    public void pass(Duration time) {
        timeline.sleep(time.toNanos());
    }

    /** Looks at the condition every so often, and fails unless it comes true in time. Returns how long that took. */
    public Duration passUntil(BooleanSupplier condition, Duration patience) {
        long start = timeline.nanos();
        while (!condition.getAsBoolean()) {
            long passed = timeline.nanos() - start;
            if (passed >= patience.toNanos()) {
                throw new AssertionError(
                        "Not so after " + patience + ":\n" + timeline.trace().tail(TAIL_LINES));
            }
            timeline.sleep(Math.min(Math.max(10_000_000, passed / 100), patience.toNanos() - passed));
        }
        return Duration.ofNanos(timeline.nanos() - start);
    }

    @Override
    public void close() {
        timeline.close();
    }

    SimulatedPipeline pipelineWithId(String id) {
        return pipelines.get(id);
    }

    List<SimulatedPipeline> pipelinesOf(SimulatedAgent agent) {
        return pipelines.values().stream()
                .filter(pipeline -> agent.equals(pipeline.agent()))
                .toList();
    }

    private void checkConfirmation(SimulatedSource source, Slot slot, long position, SimulatedProcess by) {
        SimulatedPipeline pipeline = pipelines.get(slot.pipelineId());
        long needed = pipeline.targets().stream()
                .flatMapToLong(target -> target
                        .furthest(
                                slot.pipelineId(),
                                slot.load() == pipeline.load() ? pipeline.loadOn(target) : slot.load())
                        .stream())
                .min()
                .orElse(Long.MAX_VALUE);
        if (position <= needed) {
            return;
        }
        SimulatedAgent agent = agents.values().stream()
                .filter(each -> each.runs(by))
                .findFirst()
                .orElseThrow();
        String what = source.name() + " was confirmed up to " + position + " with a target at " + needed;
        boolean pressed = Stream.of(source.logLimit(), agent.limits().logBudgetBytes())
                .anyMatch(limit -> limit != null && slot.peakBytes() >= limit * RELEASE_PERCENT / 100);
        if (!pressed) {
            throw timeline.violated(Invariant.CONFIRMED_IS_DURABLE, what + ", and the hold never near a limit");
        }
        List<Span> synced = agent.disk().syncedSpans(slot.pipelineId());
        if (Span.reach(synced, Math.max(needed, slot.confirmed())) < position) {
            throw timeline.violated(Invariant.CONFIRMED_IS_DURABLE, what + ", and the spool synced for " + synced);
        }
        timeline.met(Hazard.LOG_RELEASED);
    }
}
