package dev.tailrace.engine.simulation;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.engine.Connectors;
import dev.tailrace.engine.Engine;
import dev.tailrace.engine.pipelines.Limits;
import dev.tailrace.engine.simulation.disk.SimulatedDisk;
import dev.tailrace.engine.simulation.time.CrashPoint;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Invariant;
import dev.tailrace.engine.simulation.time.SimulatedProcess;
import dev.tailrace.engine.simulation.time.Timeline;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.Connector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** A machine with a disk, on which one real {@link Engine} after another runs. It keeps its assignments, as an agent does. */
public final class SimulatedAgent {
    private static final SecretKey KEY = new SecretKeySpec(new byte[32], "AES");

    /** What the appliance has for it at one time. */
    record Orders(List<Assignment> assignments, Set<String> moved) {}

    private record Trap(BooleanSupplier when, Runnable strike) {}

    private final World world;
    private final Timeline timeline;
    private final String name;
    private final SimulatedDisk disk;
    private final Map<String, Assignment> assignments = new TreeMap<>();
    private final Set<String> moved = new TreeSet<>();
    private final Map<CrashPoint.Edge, Trap> traps = new HashMap<>();
    private Limits limits = new Limits(1 << 20, null, null, 2, 1L << 30);
    private UnaryOperator<Connector> aroundConnector = UnaryOperator.identity();
    private UnaryOperator<Disk> aroundDisk = UnaryOperator.identity();
    private UnaryOperator<Scheduler> aroundScheduler = UnaryOperator.identity();
    private SimulatedPair pair;
    private long revision;

    /** What it was last told. One that is in no pair is told at once, even while it is down. */
    private Orders stored = new Orders(List.of(), Set.of());

    private Duration clockOffset = Duration.ZERO;
    private SimulatedProcess process;
    private Engine engine;
    private boolean stateChanged;

    SimulatedAgent(World world, String name) {
        this.world = world;
        this.name = name;
        timeline = world.timeline();
        disk = new SimulatedDisk(timeline);
    }

    public String name() {
        return name;
    }

    public SimulatedDisk disk() {
        return disk;
    }

    public Limits limits() {
        return limits;
    }

    /** From the next boot on. */
    public SimulatedAgent limits(Limits next) {
        limits = next;
        return this;
    }

    /** From the next boot on. A segment is a quarter of the spool's limit, and either limit may be null. */
    public SimulatedAgent limits(Long spoolBytes, Long logBudgetBytes) {
        return limits(new Limits(
                limits.maxRowBytes(), spoolBytes, logBudgetBytes, limits.concurrentLoads(), limits.heapBytes()));
    }

    /** From the next boot on, puts something between the engine and its databases. */
    public void decorateConnector(UnaryOperator<Connector> decorator) {
        aroundConnector = decorator;
    }

    public void decorateDisk(UnaryOperator<Disk> decorator) {
        aroundDisk = decorator;
    }

    public void decorateScheduler(UnaryOperator<Scheduler> decorator) {
        aroundScheduler = decorator;
    }

    /** Sets this machine's clock ahead of the true time, or behind it. */
    public void shiftClock(Duration offset) {
        clockOffset = offset;
        if (isUp()) {
            process.shiftClock(offset);
        }
    }

    /** Starts a pipeline here under a new epoch, and boots if need be. An agent that had it before is not told. */
    public void start(SimulatedPipeline pipeline) {
        pipeline.moveTo(this);
        if (!isUp()) {
            boot();
        }
    }

    /** Tells this agent that another has the pipeline now. */
    public void giveUp(SimulatedPipeline pipeline) {
        timeline.log(name + " is told of the move");
        assignments.remove(pipeline.id());
        moved.add(pipeline.id());
        announce();
    }

    public void boot() {
        if (isUp()) {
            throw new IllegalStateException("Agent " + name + " is up");
        }
        timeline.log(name + " boots");
        SimulatedProcess life = new SimulatedProcess(timeline, name);
        life.shiftClock(clockOffset);
        life.onCrossing(this::spring);
        process = life;
        engine = new Engine(
                Path.of("/data/pipelines"),
                KEY,
                new Connectors(List.of(aroundConnector.apply(new SimulatedConnector(world, life)))),
                connection -> null,
                () -> stateChanged = true,
                limits,
                aroundScheduler.apply(life),
                aroundDisk.apply(disk.mount(life)));
        life.start("reports", () -> {
            while (timeline.await(() -> stateChanged, Timeline.FOREVER)) {
                stateChanged = false;
                report();
            }
        });
        if (pair != null) {
            new Uplink(timeline, pair, this, life, engine.lease()).start();
        }
        deliver();
    }

    public boolean isUp() {
        return process != null && !process.isDead();
    }

    /** Ends the process. What it wrote and did not sync is still there. */
    public void kill() {
        end(Hazard.KILL);
    }

    public void losePower() {
        end(Hazard.POWER_LOSS);
        disk.losePower();
    }

    /** Asks the engine to halt, and fails unless it does within a minute. */
    public void shutDown() {
        timeline.log(name + " shuts down");
        SimulatedProcess life = process;
        Engine closing = engine;
        life.start("shutdown", () -> {
            closing.close();
            end(Hazard.SHUTDOWN);
        });
        if (!timeline.await(life::isDead, TimeUnit.MINUTES.toNanos(1))) {
            throw timeline.violated(Invariant.PROGRESS, name + " does not shut down");
        }
    }

    /** Stops every thread where it is, and leaves the connections open. */
    public void freeze() {
        timeline.log(name + " freezes");
        process.freeze(true);
    }

    /** As {@link SimulatedProcess#stopClock}. */
    public void stopClock() {
        process.stopClock();
    }

    public void thaw() {
        if (isFrozen()) {
            timeline.log(name + " thaws");
            process.freeze(false);
            deliver();
        }
    }

    public boolean isFrozen() {
        return isUp() && process.isFrozen();
    }

    /** Does something once, on the engine's thread, when that next comes to a crash point. It may kill or freeze the agent. */
    public void at(CrashPoint.Edge edge, Runnable strike) {
        at(edge, () -> true, strike);
    }

    /** The same, but the engine passes until a condition holds there. */
    public void at(CrashPoint.Edge edge, BooleanSupplier when, Runnable strike) {
        traps.put(edge, new Trap(when, strike));
    }

    public void clearTraps() {
        traps.clear();
    }

    /** Runs a job as the agent would, while time passes. Returns null if the agent dies. */
    public JobResult run(Job job) {
        JobResult[] result = {null};
        Engine running = engine;
        SimulatedProcess life = process;
        life.start("job", () -> result[0] = running.run(job));
        timeline.await(() -> result[0] != null || life.isDead(), Timeline.FOREVER);
        return life.isDead() ? null : result[0];
    }

    /** What the engine says now, which its pipelines take note of. An agent that is down says nothing. */
    public List<PipelineReport> report() {
        List<PipelineReport> reports = isUp() ? engine.report() : List.of();
        for (PipelineReport report : reports) {
            for (LogEntry entry : report.log()) {
                timeline.log(name + " says: " + entry.message());
                if (entry.message().startsWith("Going on without target")) {
                    timeline.met(Hazard.TARGET_UNREAD);
                }
            }
            if (report.fault() != null && report.fault().is(PipelineFault.INTERNAL_ERROR)) {
                throw timeline.violated(
                        Invariant.NO_INTERNAL_ERROR, report.fault().message());
            }
            world.pipelineWithId(report.id()).heard(this, report);
        }
        return reports;
    }

    void assign(Assignment assignment) {
        assignments.put(assignment.pipeline().id(), assignment);
        moved.remove(assignment.pipeline().id());
        announce();
    }

    void join(SimulatedPair joined) {
        pair = joined;
    }

    Orders orders() {
        return new Orders(List.copyOf(assignments.values()), Set.copyOf(moved));
    }

    long revision() {
        return revision;
    }

    void store(Orders orders) {
        stored = orders;
    }

    /** Gives the engine what is stored. */
    void handOver() {
        stored.assignments().forEach(each -> process.assigned(each.pipeline().id(), each.epoch()));
        engine.assign(stored.assignments(), stored.moved());
    }

    boolean runs(SimulatedProcess life) {
        return life.equals(process);
    }

    private void announce() {
        revision++;
        if (pair == null) {
            stored = orders();
            deliver();
        }
    }

    private void deliver() {
        if (pair != null || !isUp() || isFrozen()) {
            return;
        }
        // A move has the engine delete files, and only a thread of the process can die at that.
        if (moved.isEmpty()) {
            handOver();
        } else {
            process.start("assignments", this::handOver);
        }
    }

    private void spring(CrashPoint.Edge edge) {
        Trap trap = traps.get(edge);
        if (trap != null && trap.when().getAsBoolean()) {
            traps.remove(edge);
            timeline.log("is struck " + edge);
            trap.strike().run();
        }
    }

    private void end(Hazard how) {
        if (isUp()) {
            timeline.log(name + " ends by " + how);
            timeline.met(how);
            process.kill();
        }
    }
}
