package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.appliance.store.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A table that a pipeline's patterns select and that could not be added.
 *
 * @param asked whether a user asked for it, and so counts on it. Otherwise the pipeline found it by itself
 */
record Outsider(TableName table, Fault reason, boolean asked) {
    private static final int SHOWN = 10;

    /** One that a user asked for, and that waits to be created. */
    static Outsider unprepared(StoredPipeline pipeline, TableName table) {
        return new Outsider(
                table,
                PipelineFault.TABLE_NOT_PREPARED.fault(
                        "A target lacks it.", "Run: tailrace pipeline prepare " + pipeline.name()),
                true);
    }

    /** Those that count under the pipeline's settings as they are now. */
    static List<Outsider> read(Sql sql, StoredPipeline pipeline) {
        return sql.first(
                        "SELECT outsiders_json FROM pipeline_loads WHERE pipeline_id = ?",
                        row -> Stream.of(row.json("outsiders_json", Outsider[].class)),
                        pipeline.id())
                .orElseGet(Stream::of)
                .filter(outsider -> pipeline.canResume()
                        && (outsider.asked || pipeline.spec().addNewTables() != null))
                .toList();
    }

    /** The ids of the pipelines that have any, which are few. */
    static Set<String> holders(Sql sql) {
        return Set.copyOf(sql.list(
                "SELECT pipeline_id FROM pipeline_loads WHERE outsiders_json <> '[]'", row -> row.text("pipeline_id")));
    }

    static void save(Sql sql, StoredPipeline pipeline, Collection<Outsider> outsiders) {
        sql.update(
                "UPDATE pipeline_loads SET outsiders_json = ? WHERE pipeline_id = ?",
                Sql.json(outsiders),
                pipeline.id());
    }

    /** One for each reason, with all the tables that share it. */
    static List<Fault> warnings(List<Outsider> outsiders) {
        Map<Fault, List<TableName>> byReason = new LinkedHashMap<>();
        outsiders.forEach(outsider -> byReason.computeIfAbsent(outsider.reason, reason -> new ArrayList<>())
                .add(outsider.table));
        List<Fault> warnings = new ArrayList<>();
        List<TableName> others = new ArrayList<>();
        byReason.forEach((reason, tables) -> {
            if (warnings.size() < SHOWN) {
                warnings.add(SchemaFault.TABLE_NOT_ADDED.fault(
                        "Not replicated: " + TargetTables.list(tables) + ". " + reason.message(), reason.remedy()));
            } else {
                others.addAll(tables);
            }
        });
        if (!others.isEmpty()) {
            warnings.add(
                    SchemaFault.TABLE_NOT_ADDED.fault("Not replicated either: " + TargetTables.list(others) + "."));
        }
        return warnings;
    }
}
