package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelinePlan.TargetPlan;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.TableOrder.Action;
import dev.tailrace.appliance.store.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A plan for tables that join a pipeline, read by their names on the source. */
record Addition(PipelinePlan plan) {
    static final Addition NONE = refused(List.of());

    static Addition refused(List<Check> problems) {
        return new Addition(new PipelinePlan(List.of(), problems, List.of()));
    }

    /** With what only the appliance knows: the other pipelines. */
    static Addition judged(Sql sql, StoredPipeline pipeline, PipelinePlan plan) {
        TargetTables rivals = TargetTables.ofPlan(sql, pipeline, plan);
        List<Check> problems = new ArrayList<>(plan.problems());
        rivals.obstacles().forEach(fault -> problems.add(Check.failed("Target tables", fault)));
        Loops.ofPlan(sql, pipeline, plan).forEach(fault -> problems.add(Check.failed("Target tables", fault)));
        return new Addition(new PipelinePlan(plan.tables(), problems, plan.targets(), null, rivals.consequences()));
    }

    /** Throws the reasons, if there are any, under the code of the first. {@code refusal} is a sentence. */
    static void refuseFor(List<Fault> blockers, String refusal) {
        if (!blockers.isEmpty()) {
            Fault first = blockers.get(0);
            throw new FaultException(new Fault(
                    first.code(),
                    refusal + " "
                            + blockers.stream().limit(10).map(Fault::message).collect(Collectors.joining(" ")),
                    first.remedy()));
        }
    }

    /** Whether no other pipeline has come in its way since it was judged. */
    boolean stands(Sql sql, StoredPipeline pipeline) {
        Addition again = judged(sql, pipeline, plan);
        return again.blockers().isEmpty()
                && plan.consequences().containsAll(again.plan().consequences());
    }

    List<Fault> blockers() {
        return plan.problems().stream()
                .filter(Check::blocks)
                .flatMap(check -> Stream.ofNullable(check.fault()))
                .toList();
    }

    /** The tables that some target lacks. */
    Set<TableName> missing() {
        return onAnyTarget(TargetPlan::missing);
    }

    /** The tables that hold rows on some target. */
    Set<TableName> filled() {
        return onAnyTarget(TargetPlan::holdingRows);
    }

    /** All that the user must agree to. */
    List<Fault> consequences() {
        Stream<Fault> emptied = plan.targets().stream()
                .filter(target -> !target.holdingRows().isEmpty())
                .map(target -> PipelineFault.TARGET_NOT_EMPTY.fault(
                        "The rows that " + target.connection() + " holds in " + TargetTables.list(target.holdingRows())
                                + " are replaced with the source's.",
                        "Confirm that, or leave the table out."));
        return Stream.concat(emptied, plan.consequences().stream()).toList();
    }

    /** Adds the tables that are ready. One that holds rows on a target must have been confirmed, and is ordered to replace them. */
    LoadTables joining(LoadTables load, Predicate<TableName> ready, Instant now) {
        LoadTables added = new LoadTables(plan.tables(), TargetTables.writtenBy(plan), List.of(), 0).keeping(ready);
        if (added.tables().isEmpty()) {
            return load;
        }
        Set<TableName> filled = filled();
        Map<Boolean, List<TableName>> byRows =
                added.tables().stream().collect(Collectors.partitioningBy(filled::contains));
        LoadTables joined =
                load.joinedBy(added).ordering(Action.ADD, byRows.getOrDefault(false, List.of()), null, null, now);
        for (TargetPlan target : plan.targets()) {
            Set<TableName> here = sourcesOf(target, target.holdingRows()).collect(Collectors.toSet());
            Map<Boolean, List<TableName>> byRowsHere =
                    byRows.getOrDefault(true, List.of()).stream().collect(Collectors.partitioningBy(here::contains));
            joined = joined.ordering(
                            Action.ADD, byRowsHere.getOrDefault(false, List.of()), target.connection(), null, now)
                    .ordering(Action.RESYNC, byRowsHere.getOrDefault(true, List.of()), target.connection(), null, now);
        }
        return joined;
    }

    private Set<TableName> onAnyTarget(Function<TargetPlan, List<TableName>> part) {
        return plan.targets().stream()
                .flatMap(target -> sourcesOf(target, part.apply(target)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private Stream<TableName> sourcesOf(TargetPlan target, List<TableName> namesThere) {
        PipelinePlan.Written written = target.written();
        if (written == null) {
            return Stream.of();
        }
        Set<TableName> wanted = Set.copyOf(namesThere);
        return IntStream.range(0, written.tables().size())
                .filter(index -> wanted.contains(written.tables().get(index)))
                .mapToObj(plan.tables()::get);
    }
}
