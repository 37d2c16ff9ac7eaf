package dev.tailrace.engine.simulation.schedules;

import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.engine.simulation.SimulatedAgent;
import dev.tailrace.engine.simulation.SimulatedPair;
import dev.tailrace.engine.simulation.SimulatedPipeline;
import dev.tailrace.engine.simulation.Traffic;
import dev.tailrace.engine.simulation.World;
import dev.tailrace.engine.simulation.databases.Server;
import dev.tailrace.engine.simulation.databases.SimulatedSource;
import dev.tailrace.engine.simulation.databases.SimulatedTarget;
import dev.tailrace.engine.simulation.databases.Stock;
import dev.tailrace.engine.simulation.disk.SimulatedDisk;
import dev.tailrace.engine.simulation.time.CrashPoint;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Invariant;
import dev.tailrace.engine.simulation.time.Timeline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The things that a schedule may do to a pipeline. Each schedule draws only a few kinds, so that those meet often. */
final class Mischief {
    enum Kind {
        CRASH,
        CRASH_AT_POINT,
        FAIL_AT_POINT,
        STALL_AT_POINT,
        SHUT_DOWN,
        SOURCE_TROUBLE,
        TARGET_TROUBLE,
        LATE_COMMIT,
        CRASH_IN_BURST,
        FILL_DISK,
        BREAK_DISK,
        DAMAGE_SPOOL,
        PRESS_LOG,
        LONG_TRANSACTION,
        RESYNC,
        REMOVE_TABLE,
        PAUSE,
        PAUSE_TARGET,
        REJOIN_TARGET,
        RELOAD,
        INTERRUPTED_RELOAD,
        MOVE,
        ZOMBIE,
        PAIR_TROUBLE,
        AWAIT,
        RESTORE
    }

    private final World world;
    private final Timeline timeline;
    private final SimulatedPipeline pipeline;
    private final SimulatedSource source;
    private final Operator operator;
    private final Traffic traffic;
    private final List<SimulatedAgent> agents;
    private final Set<CrashPoint.Edge> crashes = new HashSet<>();

    /** What ends each trouble that lasts. */
    private final List<Runnable> cures = new ArrayList<>();

    private Takeovers takeovers;
    private int longTransactions;

    Mischief(World world, SimulatedPipeline pipeline, Operator operator, Traffic traffic, List<SimulatedAgent> agents) {
        this.world = world;
        this.pipeline = pipeline;
        this.operator = operator;
        this.traffic = traffic;
        this.agents = agents;
        timeline = world.timeline();
        source = pipeline.source();
    }

    void extendTo(SimulatedPair pair) {
        takeovers = new Takeovers(world, pair, cures::add);
    }

    /** Where an agent has died. */
    Set<CrashPoint.Edge> crashes() {
        return crashes;
    }

    void make(Kind kind) {
        SimulatedAgent agent = pipeline.agent();
        SimulatedTarget target = timeline.oneOf(pipeline.targets());
        switch (kind) {
            case CRASH -> crash(agent);
            case CRASH_AT_POINT -> crashAt(timeline.oneOf(CrashPoint.Edge.ALL));
            case FAIL_AT_POINT -> failAt(agent, timeline.oneOf(CrashPoint.Edge.ALL));
            case STALL_AT_POINT -> stallAt(timeline.oneOf(CrashPoint.Edge.ALL));
            case SHUT_DOWN -> shutDown(agent);
            case SOURCE_TROUBLE -> trouble(source);
            case TARGET_TROUBLE -> trouble(target);
            case LATE_COMMIT -> target.delayNextCommit();
            case CRASH_IN_BURST -> crashInBurst(agent);
            case BREAK_DISK -> breakDown(agent.disk());
            case FILL_DISK -> fill(agent.disk());
            case DAMAGE_SPOOL -> damage(agent);
            case PRESS_LOG -> press(target);
            case LONG_TRANSACTION -> commitLong();
            case RESYNC -> resync();
            case REMOVE_TABLE -> removeTable();
            case PAUSE -> pause();
            case PAUSE_TARGET -> pause(target);
            case REJOIN_TARGET -> rejoin();
            case RELOAD -> reload();
            case INTERRUPTED_RELOAD -> interruptReload();
            case MOVE -> move(agent);
            case AWAIT -> awaitCatchUp(agent);
            case ZOMBIE -> makeZombie(agent);
            case PAIR_TROUBLE -> strikePair(target);
            case RESTORE -> backUpToRestore(target);
        }
    }

    void crashAt(CrashPoint.Edge edge) {
        SimulatedAgent agent = pipeline.agent();
        agent.at(edge, () -> {
            crashes.add(edge);
            crash(agent);
        });
    }

    /** Sets a crash at this point, and where few schedules would come to it by chance, what leads there. */
    List<Kind> aimAt(CrashPoint.Edge edge) {
        crashAt(edge);
        if (edge.point() == CrashPoint.COPY_MENDED) {
            crashAt(CrashPoint.RANGE_COMMITTED.after());
        }
        return switch (edge.point()) {
            case HOLD_ADVANCED -> List.of(Kind.PRESS_LOG, Kind.PRESS_LOG, Kind.PAUSE);
            case COPY_MENDED -> List.of(Kind.INTERRUPTED_RELOAD, Kind.INTERRUPTED_RELOAD);
            default -> List.of();
        };
    }

    void cureOne() {
        if (!cures.isEmpty()) {
            cures.remove(timeline.random().nextInt(cures.size())).run();
        }
    }

    void cureAll() {
        agents.forEach(SimulatedAgent::clearTraps);
        while (!cures.isEmpty()) {
            cureOne();
        }
    }

    private void crash(SimulatedAgent agent) {
        if (timeline.oneIn(2)) {
            agent.kill();
        } else {
            agent.losePower();
        }
    }

    /** Several frames are written for one sync only when they come faster than the spool takes them. */
    private void crashInBurst(SimulatedAgent agent) {
        agent.at(CrashPoint.SPOOL_SYNCED.before(), agent.disk()::canReorder, agent::losePower);
        for (int left = 12; left > 0; left--) {
            traffic.commit();
            timeline.giveWay();
        }
    }

    private void failAt(SimulatedAgent agent, CrashPoint.Edge edge) {
        agent.at(edge, () -> {
            switch (edge.point().seam()) {
                case SOURCE -> source.cut();
                case DISK -> agent.disk().failOnce();
                case TARGET -> pipeline.targets().forEach(Server::cut);
            }
        });
    }

    /** Holds up one thread for seconds, while the rest go on. */
    private void stallAt(CrashPoint.Edge edge) {
        pipeline.agent().at(edge, () -> {
            timeline.met(Hazard.STALL);
            world.pass(Duration.ofMillis(timeline.random().nextInt(6000)));
        });
    }

    private void shutDown(SimulatedAgent agent) {
        if (agent.isUp() && !agent.isFrozen()) {
            agent.shutDown();
        }
    }

    private void trouble(Server server) {
        timeline.oneOf(List.<Runnable>of(server::cut, server::goAway, server::goAway, server::deny, server::hang))
                .run();
        cures.add(server::comeBack);
    }

    private void fill(SimulatedDisk disk) {
        disk.leaveFree(timeline.oneOf(List.of(0L, 300L, 3000L, 100L << 20)));
        cures.add(disk::freeUp);
    }

    /** Now and then for long enough to use up the restarts. */
    private void breakDown(SimulatedDisk disk) {
        disk.breakDown(true);
        cures.add(() -> disk.breakDown(false));
        traffic.commit();
        if (timeline.oneIn(6)) {
            world.pass(Duration.ofSeconds(85));
        }
    }

    /** A spool is read from disk only by a target that lags or a new run, so mostly there is one. */
    private void damage(SimulatedAgent agent) {
        SimulatedDisk disk = agent.disk();
        if (timeline.oneIn(2)) {
            crash(agent);
        }
        if (!disk.segments().isEmpty()) {
            Path segment = timeline.oneOf(disk.segments());
            if (timeline.oneIn(3)) {
                disk.erase(segment);
            } else {
                disk.rot(segment);
            }
        }
    }

    /** Brings the hold close to its limit, mostly while a target is away. */
    private void press(SimulatedTarget target) {
        if (!timeline.oneIn(4)) {
            target.goAway();
            cures.add(target::comeBack);
        }
        if (timeline.oneIn(4)) {
            stallAt(CrashPoint.SPOOL_SYNCED.before());
        }
        traffic.commit();
        long limit = Objects.requireNonNullElse(source.logLimit(), Schedule.LOG_LIMIT);
        long held = pipeline.slot().map(slot -> source.end() - slot.confirmed()).orElse(0L);
        source.writeElsewhere(Math.max(0, limit * (timeline.oneIn(12) ? 101 : 86) / 100 - held));
        traffic.commit();
        world.pass(Duration.ofMillis(timeline.random().nextInt(4000)));
    }

    private void commitLong() {
        if (longTransactions++ == 0) {
            traffic.commitLong();
        }
        if (timeline.oneIn(2)) {
            source.cutInsideTransaction();
        }
    }

    private void resync() {
        timeline.met(Hazard.RESYNC);
        pipeline.resync(
                timeline.oneOf(pipeline.tables()), timeline.oneIn(2) ? null : timeline.oneOf(pipeline.targets()));
    }

    private void removeTable() {
        if (pipeline.tables().size() > 1) {
            String table = timeline.oneOf(pipeline.tables());
            pipeline.remove(table);
            cures.add(() -> {
                timeline.met(Hazard.TABLE_READDED);
                pipeline.add(table);
            });
        }
    }

    private void pause() {
        if (pipeline.goal() == Assignment.Goal.RUN) {
            timeline.met(Hazard.PAUSE);
            pipeline.pause();
            cures.add(() -> {
                if (pipeline.goal() == Assignment.Goal.PAUSE) {
                    pipeline.start();
                }
            });
        }
    }

    private void pause(SimulatedTarget target) {
        timeline.met(Hazard.TARGET_PAUSE);
        pipeline.pause(target, true);
        cures.add(() -> pipeline.pause(target, false));
    }

    /** The first target stays, so that one has the position. */
    private void rejoin() {
        if (pipeline.targets().size() > 1 && pipeline.goal() == Assignment.Goal.RUN) {
            timeline.met(Hazard.TARGET_REJOINED);
            pipeline.rejoin(pipeline.targets().get(1));
        }
    }

    private void reload() {
        timeline.met(Hazard.RELOAD);
        operator.reload();
    }

    private void interruptReload() {
        crashAt(CrashPoint.RANGE_COMMITTED.after());
        reload();
    }

    /** Freezes the agent, and gives its pipeline to another. It is never told. */
    private void makeZombie(SimulatedAgent agent) {
        if (agent.isUp()) {
            freezeAtAnyPoint(timeline, agent);
            handOver(agent);
            cures.add(agent::thaw);
        }
    }

    /** At a crash point, if it soon comes to one. */
    static void freezeAtAnyPoint(Timeline timeline, SimulatedAgent agent) {
        agent.clearTraps();
        for (int count = 0; count < 8; count++) {
            agent.at(timeline.oneOf(CrashPoint.Edge.ALL), agent::freeze);
        }
        timeline.await(agent::isFrozen, TimeUnit.SECONDS.toNanos(1));
        agent.clearTraps();
        agent.freeze();
    }

    /** Often a target is missing too, which has then fallen behind where the standby cannot see. */
    private void strikePair(SimulatedTarget target) {
        if (timeline.oneIn(3)) {
            trouble(target);
            traffic.commit();
        }
        takeovers.strike();
    }

    private void move(SimulatedAgent agent) {
        timeline.met(Hazard.MOVE);
        pipeline.pause();
        timeline.sleep(timeline.random().nextLong(TimeUnit.MILLISECONDS.toNanos(200)));
        agent.giveUp(pipeline);
        handOver(agent);
    }

    /** The other agent may have had the pipeline before, and still have its files. */
    private void handOver(SimulatedAgent from) {
        SimulatedAgent other = agents.get(1 - agents.indexOf(from));
        other.thaw();
        operator.moveTo(other);
    }

    private void awaitCatchUp(SimulatedAgent agent) {
        long end = source.end();
        List<Long> loads = pipeline.targets().stream().map(pipeline::loadOn).toList();
        OptionalLong whole = pipeline.wholeSince();
        Job job = new Job.AwaitMark(pipeline.id(), pipeline.command(), null, 3000);
        timeline.start("waiter", () -> {
            if (agent.run(job) instanceof JobResult.Awaited answer
                    && answer.reached()
                    && whole.isPresent()
                    && whole.equals(pipeline.wholeSince())
                    && loads.equals(
                            pipeline.targets().stream().map(pipeline::loadOn).toList())) {
                timeline.met(Hazard.CAUGHT_UP_ANSWERED);
                for (SimulatedTarget target : pipeline.targets()) {
                    if (target.furthest(pipeline.id(), pipeline.loadOn(target)).orElse(0) < end) {
                        throw timeline.violated(Invariant.CAUGHT_UP_IS_TRUE, target.name() + " is not at " + end);
                    }
                }
            }
        });
    }

    private void backUpToRestore(SimulatedTarget target) {
        long load = pipeline.loadOn(target);
        if (target.position(pipeline.id(), load).isEmpty()) {
            return;
        }
        Stock backup = target.backUp();
        cures.add(() -> {
            if (pipeline.loadOn(target) == load) {
                operator.noteRestore();
                target.goAway();
                world.pass(Duration.ofSeconds(2));
                target.restore(backup);
                target.comeBack();
            }
        });
    }
}
