package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.appliance.store.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The target tables of one pipeline that others write too, within one transaction. This refuses early and by name; the
 * targets' ledgers hold the rule against pipelines that the appliance does not know of or cannot reach.
 */
final class TargetTables {
    private static final int SHOWN = 5;

    private final Sql sql;
    private final StoredPipeline pipeline;
    private final List<Rival> rivals = new ArrayList<>();

    /** Another pipeline, and the tables that both write, in words. */
    private record Rival(StoredPipeline pipeline, String tables) {}

    private record Table(String scope, TableName name) {}

    private TargetTables(Sql sql, StoredPipeline pipeline, List<PipelinePlan.Written> written) {
        this.sql = sql;
        this.pipeline = pipeline;
        Set<Table> own = tables(written).collect(Collectors.toSet());
        for (StoredPipeline other : PipelineRows.all(sql)) {
            boolean keepsTables = other.canResume() && !other.footing().has(TableFault.TARGET_TABLE_TAKEN);
            if (!other.id().equals(pipeline.id()) && (other.isActive() || keepsTables)) {
                List<TableName> shared = tables(PipelineRows.written(sql, other))
                        .filter(own::contains)
                        .map(Table::name)
                        .toList();
                if (!shared.isEmpty()) {
                    rivals.add(new Rival(other, list(shared)));
                }
            }
        }
    }

    static TargetTables ofPlan(Sql sql, StoredPipeline pipeline, PipelinePlan plan) {
        return new TargetTables(sql, pipeline, writtenBy(plan));
    }

    static TargetTables ofLoad(Sql sql, StoredPipeline pipeline) {
        return new TargetTables(sql, pipeline, PipelineRows.written(sql, pipeline));
    }

    static List<PipelinePlan.Written> writtenBy(PipelinePlan plan) {
        return plan.targets().stream()
                .flatMap(target -> Stream.ofNullable(target.written()))
                .toList();
    }

    /** One for each active pipeline that is in the way. */
    List<Fault> obstacles() {
        return rivals.stream()
                .filter(rival -> rival.pipeline().isActive())
                .map(rival -> TableFault.TARGET_TABLE_IN_USE.fault("Pipeline "
                        + rival.pipeline().name() + " is writing " + rival.tables() + " on the same target."))
                .toList();
    }

    /** One for each pipeline that a load would take tables from. */
    List<Fault> consequences() {
        return resting()
                .map(rival -> TableFault.TARGET_TABLE_HELD.fault("The load takes " + rival.tables() + " from pipeline "
                        + rival.pipeline().name() + ", which then cannot resume."))
                .toList();
    }

    /** A failed pipeline runs again when its agent restarts or its settings change, so each is paused. Returns their agents. */
    Set<String> pauseFailed(PipelineLogs logs) {
        Set<String> agents = new HashSet<>();
        resting()
                .filter(rival -> rival.pipeline().orders().goal() == Assignment.Goal.RUN)
                .forEach(rival -> {
                    PipelineRows.update(sql, rival.pipeline().force(Assignment.Goal.PAUSE));
                    logs.note(
                            sql,
                            rival.pipeline(),
                            LogEntry.Level.WARNING,
                            "Paused, because pipeline " + pipeline.name() + " was started, which writes "
                                    + rival.tables() + " too.");
                    agents.add(rival.pipeline().agent());
                });
        return agents;
    }

    /** Once this pipeline has begun to write, and not before: a start that fails first costs the others nothing. */
    void dispossess(PipelineLogs logs) {
        resting().forEach(rival -> {
            StoredPipeline loser = rival.pipeline();
            Fault taken = TableFault.TARGET_TABLE_TAKEN.fault("Pipeline " + pipeline.name() + " has written "
                    + rival.tables() + " since pipeline " + loser.name() + " last ran.");
            PipelineRows.update(sql, loser.with(loser.footing().suffer(List.of(taken))));
            logs.note(sql, loser, LogEntry.Level.WARNING, taken.toString());
        });
    }

    private Stream<Rival> resting() {
        return rivals.stream().filter(rival -> !rival.pipeline().isActive());
    }

    private static Stream<Table> tables(List<PipelinePlan.Written> written) {
        return written.stream()
                .flatMap(target -> target.tables().stream().map(name -> new Table(target.scope(), name)));
    }

    static String list(List<TableName> tables) {
        String names = tables.stream().limit(SHOWN).map(TableName::toString).collect(Collectors.joining(", "));
        return tables.size() > SHOWN ? names + " and " + (tables.size() - SHOWN) + " more" : names;
    }
}
