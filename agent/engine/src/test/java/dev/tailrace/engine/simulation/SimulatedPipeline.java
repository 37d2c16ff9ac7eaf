package dev.tailrace.engine.simulation;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.api.work.TableOrder;
import dev.tailrace.api.work.TargetOrder;
import dev.tailrace.engine.simulation.databases.Server;
import dev.tailrace.engine.simulation.databases.SimulatedSource;
import dev.tailrace.engine.simulation.databases.SimulatedTarget;
import dev.tailrace.engine.simulation.databases.Slot;
import dev.tailrace.engine.simulation.databases.Tuple;
import dev.tailrace.engine.simulation.time.Timeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** A pipeline as its operator has it. Each command becomes the assignment that the appliance would make of it. */
public final class SimulatedPipeline {
    private final Timeline timeline;
    private final String id;
    private final String name;
    private final SimulatedSource source;
    private final List<SimulatedTarget> targets;
    private final List<LogEntry> log = new ArrayList<>();
    private final List<String> tables = new ArrayList<>(SimulatedSource.TABLES);
    private final List<TableOrder> orders = new ArrayList<>();
    private final Map<String, Long> joined = new TreeMap<>();
    private final Set<String> paused = new TreeSet<>();
    private long pauses;
    private long serial;
    private Consumer<PipelineReport> listener = report -> {};
    private int loadWorkers = 2;
    private Integer lagGoalSeconds;
    private SimulatedAgent agent;
    private Assignment.Goal goal = Assignment.Goal.STOP;
    private long command;
    private long epoch;
    private long load;
    private PipelineReport latest;

    SimulatedPipeline(
            Timeline timeline, String id, String name, SimulatedSource source, List<SimulatedTarget> targets) {
        this.timeline = timeline;
        this.id = id;
        this.name = name;
        this.source = source;
        this.targets = targets;
    }

    public String id() {
        return id;
    }

    public SimulatedSource source() {
        return source;
    }

    public List<SimulatedTarget> targets() {
        return targets;
    }

    public SimulatedAgent agent() {
        return agent;
    }

    public Assignment.Goal goal() {
        return goal;
    }

    public long command() {
        return command;
    }

    /** The epoch at which its load began. */
    public long load() {
        return load;
    }

    /** The same on one target, which may have joined later. */
    public long loadOn(SimulatedTarget target) {
        return Math.max(load, joined.getOrDefault(target.name(), 0L));
    }

    /** It stays the same for as long as no target is paused; absent while one is. */
    public OptionalLong wholeSince() {
        return paused.isEmpty() ? OptionalLong.of(pauses) : OptionalLong.empty();
    }

    /** From the next command on. */
    public SimulatedPipeline loadWorkers(int workers) {
        loadWorkers = workers;
        return this;
    }

    public SimulatedPipeline lagGoal(Duration goal) {
        lagGoalSeconds = Math.toIntExact(goal.toSeconds());
        return this;
    }

    /** Starts it again on its agent. After a stop, that is a new load. */
    public void start() {
        epoch++;
        load = goal == Assignment.Goal.STOP ? epoch : load;
        order(Assignment.Goal.RUN);
    }

    public void reload() {
        load = ++epoch;
        order(Assignment.Goal.RUN);
    }

    public List<String> tables() {
        return List.copyOf(tables);
    }

    /** With no target, on all of them. */
    public void resync(String table, SimulatedTarget target) {
        timeline.log(name + " is to resync " + table + " on " + (target == null ? "all" : target.name()));
        orders.add(new TableOrder(
                ++serial,
                TableOrder.Action.RESYNC,
                SimulatedSource.tableName(table),
                target == null ? null : target.name(),
                null));
        assign();
    }

    public void remove(String table) {
        timeline.log(name + " is to lose " + table);
        tables.remove(table);
        targets.forEach(target -> target.excuse(new TableName(name, table), Long.MAX_VALUE));
        assign();
    }

    /** With leave to empty it. */
    public void add(String table) {
        tables.add(table);
        targets.forEach(target -> target.excuse(new TableName(name, table), serial + 1));
        resync(table, null);
    }

    public void pause() {
        order(Assignment.Goal.PAUSE);
    }

    public void pause(SimulatedTarget target, boolean pause) {
        timeline.log(name + " is to " + (pause ? "pause " : "resume ") + target.name());
        if (pause ? paused.add(target.name()) : paused.remove(target.name())) {
            pauses++;
            assign();
        }
    }

    /** As when a target is removed and added again, with leave to empty its tables. */
    public void rejoin(SimulatedTarget target) {
        timeline.log(target.name() + " is to join " + name + " anew");
        joined.put(target.name(), ++epoch);
        tables.forEach(table -> orders.add(new TableOrder(
                ++serial, TableOrder.Action.RESYNC, SimulatedSource.tableName(table), target.name(), null)));
        order(Assignment.Goal.RUN);
    }

    public void stop() {
        order(Assignment.Goal.STOP);
    }

    /** What its agent says now or, while that is down, last said. */
    public PipelineReport report() {
        agent.report();
        return latest;
    }

    /** Whether its agent is up and has answered the last command with this state. */
    public boolean is(PipelineState state) {
        PipelineReport report = report();
        return agent.isUp() && report != null && report.command() == command && report.state() == state;
    }

    /** All that its agents have logged for it. */
    public List<LogEntry> log() {
        agent.report();
        return List.copyOf(log);
    }

    /** Has the listener hear every answer to the latest command, as soon as the state changes. */
    public void onReport(Consumer<PipelineReport> next) {
        listener = next;
    }

    public List<Tuple> rows(SimulatedTarget target, String table) {
        return target.rows(new TableName(name, table));
    }

    /** Whether it is streaming, and every target has the source's rows. */
    public boolean isCaughtUp() {
        return is(PipelineState.STREAMING) && targets.stream().allMatch(this::isEqual);
    }

    public boolean isEqual(SimulatedTarget target) {
        return target.position(id, loadOn(target)).isPresent()
                && target.isInStep(id, orders)
                && SimulatedSource.TABLES.stream()
                        .allMatch(table -> rows(target, table).equals(source.rows(table)));
    }

    /** What its load holds on the source. */
    public Optional<Slot> slot() {
        return source.slot(id, load);
    }

    void moveTo(SimulatedAgent next) {
        agent = next;
        start();
    }

    void takenOverBy(SimulatedAgent standby) {
        agent = standby;
        epoch++;
        order(goal);
    }

    void heard(SimulatedAgent from, PipelineReport report) {
        if (from.equals(agent)) {
            latest = report;
            log.addAll(report.log());
            if (report.command() == command) {
                listener.accept(report);
            }
        }
    }

    private void order(Assignment.Goal next) {
        goal = next;
        command++;
        timeline.log(name + " is to " + goal + " on " + agent.name() + ", epoch " + epoch + ", load " + load);
        assign();
    }

    private void assign() {
        PipelineSpec spec = new PipelineSpec(
                name,
                agent.name(),
                new PipelineSpec.SourceSpec(source.name(), null),
                List.of("*.*"),
                targets.stream()
                        .map(target -> new PipelineSpec.TargetSpec(target.name(), name))
                        .toList(),
                loadWorkers,
                lagGoalSeconds);
        ResolvedPipeline resolved = new ResolvedPipeline(
                id,
                spec,
                connection(source),
                targets.stream().map(SimulatedPipeline::connection).toList());
        List<TableName> names = tables.stream().map(SimulatedSource::tableName).toList();
        List<TargetOrder> apart = targets.stream()
                .map(target -> new TargetOrder(target.name(), loadOn(target), paused.contains(target.name())))
                .toList();
        agent.assign(
                new Assignment(resolved, goal, command, epoch, load, names, true, List.copyOf(orders), apart, false));
    }

    private static ConnectionSpec connection(Server server) {
        return new ConnectionSpec(server.name(), SimulatedConnector.ENGINE, Map.of(), null, null);
    }
}
