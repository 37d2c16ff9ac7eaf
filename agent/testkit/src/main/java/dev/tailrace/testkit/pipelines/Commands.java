package dev.tailrace.testkit.pipelines;

import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.api.work.TableOrder;
import dev.tailrace.api.work.TargetOrder;
import dev.tailrace.spi.Tenure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a {@link TestPipeline} has been told so far. It counts commands and epochs as the appliance does. */
final class Commands {
    private final List<TableOrder> orders = new ArrayList<>();
    private List<TableName> tables = List.of();
    private Assignment.Goal goal = Assignment.Goal.STOP;
    private final Map<String, TargetOrder> targets = new LinkedHashMap<>();
    private boolean emptyTargets;
    private boolean dryRun;
    private long serial;
    private long latest;
    private long epoch;
    private long load;

    void beginLoad(PipelinePlan plan, boolean emptyTargets) {
        tables = plan.tables();
        orders.clear();
        targets.clear();
        dryRun = false;
        epoch = nextLoad(plan);
        load = epoch;
        this.emptyTargets = emptyTargets;
        aim(Assignment.Goal.RUN);
    }

    long nextLoad(PipelinePlan plan) {
        return plan.targets().stream().mapToLong(PipelinePlan.TargetPlan::epoch).reduce(epoch, Math::max) + 1;
    }

    void beginDryRun(PipelinePlan plan) {
        beginLoad(plan, false);
        dryRun = true;
    }

    void join(String target, PipelinePlan plan) {
        plan.targets().forEach(planned -> epoch = Math.max(epoch, planned.epoch()));
        resume();
        targets.put(target, new TargetOrder(target, epoch, false));
    }

    void pause(String target, boolean paused) {
        targets.compute(target, (name, was) -> new TargetOrder(name, was == null ? load : was.load(), paused));
    }

    void resume() {
        epoch++;
        aim(Assignment.Goal.RUN);
    }

    void aim(Assignment.Goal next) {
        goal = next;
        latest++;
    }

    void add(TableName table) {
        tables = Stream.concat(tables.stream(), Stream.of(table)).toList();
        order(TableOrder.Action.ADD, table, null);
    }

    void remove(TableName table) {
        tables = tables.stream().filter(other -> !other.equals(table)).toList();
    }

    void order(TableOrder.Action action, TableName table, @Nullable String review) {
        orders.add(new TableOrder(++serial, action, table, null, review));
    }

    long latest() {
        return latest;
    }

    List<TableName> tables() {
        return tables;
    }

    Tenure tenure(String pipelineId) {
        return new Tenure(pipelineId, load, epoch);
    }

    Assignment assignment(ResolvedPipeline pipeline) {
        return new Assignment(
                pipeline,
                goal,
                latest,
                epoch,
                load,
                tables,
                emptyTargets,
                List.copyOf(orders),
                List.copyOf(targets.values()),
                dryRun);
    }
}
