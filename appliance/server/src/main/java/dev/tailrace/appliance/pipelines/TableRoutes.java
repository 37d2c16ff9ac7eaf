package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.api.schemas.SchemaList.Entry;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What users do with single tables of a pipeline. */
public final class TableRoutes {
    private final Store store;
    private final Reports reports;
    private final TableChanges changes;
    private final Resyncs resyncs;

    private record Place(String target, TableName table) {}

    public TableRoutes(Store store, Reports reports, TableChanges changes, Resyncs resyncs) {
        this.store = store;
        this.reports = reports;
        this.changes = changes;
        this.resyncs = resyncs;
    }

    public void bind(Router router) {
        router.bind(SchemaRoutes.LIST, call -> store.read(sql -> list(sql, PipelineRows.require(sql, call.name()))));
        router.bindWaiting(SchemaRoutes.CHANGE_TABLES, changes::change);
        router.bindWaiting(SchemaRoutes.RESYNC, resyncs::resync);
        router.bindWaiting(SchemaRoutes.DECIDE, resyncs::decide);
    }

    private SchemaList list(Sql sql, StoredPipeline pipeline) {
        List<SchemaEvent> history = SchemaEvents.read(sql, pipeline);
        Set<Place> withHistory = history.stream()
                .map(event -> new Place(event.target(), event.table()))
                .collect(Collectors.toSet());
        Map<Place, TableProgress> reported = new HashMap<>();
        Stream.ofNullable(reports.status(sql, pipeline).progress())
                .flatMap(progress -> progress.targets().stream())
                .forEach(target -> target.tables()
                        .forEach(table -> reported.put(new Place(target.connection(), table.table()), table)));
        List<TableName> tables =
                pipeline.canResume() ? LoadTables.read(sql, pipeline).tables() : List.of();
        return new SchemaList(
                tables.stream()
                        .flatMap(table -> pipeline.spec().targets().stream()
                                .map(target -> new Entry(
                                        target.connection(),
                                        table,
                                        reported.get(new Place(target.connection(), table)))))
                        .sorted(Comparator.comparing(TableRoutes::seemsInStep)
                                .thenComparing(entry -> !withHistory.contains(new Place(entry.target(), entry.table())))
                                .thenComparing(Entry::table))
                        .toList(),
                history);
    }

    private static boolean seemsInStep(Entry entry) {
        TableProgress progress = entry.progress();
        return progress == null || progress.state() == TableProgress.State.IN_STEP;
    }
}
