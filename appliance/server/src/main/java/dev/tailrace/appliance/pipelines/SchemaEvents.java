package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Sql;
import java.util.ArrayList;
import java.util.List;

/** What has happened to each pipeline's tables, in the store. */
final class SchemaEvents {
    private static final int KEPT = 2000;
    /** So that one table that keeps changing does not push out the history of the others. */
    private static final int KEPT_FOR_A_TABLE = 100;

    private static final int SUMMARY_LIMIT = 2000;
    private static final int STATEMENTS_LIMIT = 8000;
    private static final String OF_TABLE = "pipeline_id = ? AND target = ? AND table_schema = ? AND table_name = ?";

    private SchemaEvents() {}

    /** Newest first. */
    static List<SchemaEvent> read(Sql sql, StoredPipeline pipeline) {
        return sql.list(
                "SELECT event_json FROM schema_events WHERE pipeline_id = ? ORDER BY line DESC",
                row -> row.json("event_json", SchemaEvent.class),
                pipeline.id());
    }

    /** Skips those that it has, which an agent sends again when the answer to its report was lost. */
    static void take(Sql sql, StoredPipeline pipeline, List<SchemaEvent> events) {
        if (events.isEmpty()) {
            return;
        }
        long load = pipeline.orders().load();
        for (SchemaEvent event : events.subList(Math.max(0, events.size() - KEPT), events.size())) {
            TableName table = event.table();
            boolean known = sql.first(
                            "SELECT id FROM schema_events WHERE " + OF_TABLE + " AND load_epoch = ? AND id = ?",
                            row -> true,
                            pipeline.id(),
                            event.target(),
                            table.schema(),
                            table.name(),
                            load,
                            event.id())
                    .isPresent();
            if (!known) {
                sql.update(
                        "INSERT INTO schema_events (pipeline_id, target, table_schema, table_name, load_epoch, id, event_json) VALUES (?, ?, ?, ?, ?, ?, ?)",
                        pipeline.id(),
                        event.target(),
                        table.schema(),
                        table.name(),
                        load,
                        event.id(),
                        Sql.json(shortened(event)));
                trim(sql, OF_TABLE, KEPT_FOR_A_TABLE, pipeline.id(), event.target(), table.schema(), table.name());
            }
        }
        trim(sql, "pipeline_id = ?", KEPT, pipeline.id());
    }

    private static void trim(Sql sql, String condition, int kept, Object... values) {
        sql.first(
                        "SELECT line FROM schema_events WHERE " + condition + " ORDER BY line DESC OFFSET " + kept
                                + " ROWS FETCH FIRST ROW ONLY",
                        row -> row.number("line"),
                        values)
                .ifPresent(line ->
                        sql.update("DELETE FROM schema_events WHERE " + condition + " AND line <= " + line, values));
    }

    private static SchemaEvent shortened(SchemaEvent event) {
        List<String> statements = new ArrayList<>();
        int room = STATEMENTS_LIMIT;
        for (String statement : event.statements()) {
            if (room <= 0) {
                statements.add("-- and " + (event.statements().size() - statements.size()) + " more");
                break;
            }
            statements.add(Names.shorten(statement, room));
            room -= statement.length() + 1;
        }
        return new SchemaEvent(
                event.id(),
                event.target(),
                event.table(),
                event.at(),
                event.position(),
                event.kind(),
                Names.shorten(event.summary(), SUMMARY_LIMIT),
                statements);
    }
}
