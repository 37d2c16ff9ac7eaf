package dev.tailrace.postgres.load;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.wire.BoundColumn;
import dev.tailrace.postgres.wire.BoundTable;
import dev.tailrace.postgres.wire.Command;
import dev.tailrace.postgres.wire.Conversation;
import dev.tailrace.postgres.wire.Parameters;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads ranges of pages. The server's binary rows are already what travels, so they pass through untouched. */
public final class PageReader implements TableReader {
    /** By this the hold finds a reader that stands in the way of a statement. */
    public static final String APPLICATION = "tailrace load";

    private final PostgresConnection connection;
    private final Conversation conversation;

    public PageReader(Connections connections, int maxRowBytes) {
        connection = connections.open(APPLICATION);
        conversation = new Conversation(connection, connections.faults(), maxRowBytes);
        // The user has chosen how many workers a load may have.
        conversation.sendOnce("SET max_parallel_workers_per_gather = 0", "connecting");
        conversation.settle();
    }

    @Override
    public void read(Snapshot snapshot, TableLayout table, Split.Range range, Consumer<Row> sink) {
        read(snapshot, table, values(table), range, sink);
    }

    @Override
    public void readKeys(
            Snapshot snapshot, TableLayout table, List<Split.Range> ranges, Rows keys, Consumer<Row> sink) {
        readKeys(snapshot, table, values(table), ranges, keys, sink);
    }

    @Override
    public Digester digester(Snapshot snapshot, TableLayout table, List<Split.Range> ranges) {
        return new PageDigester(this, (ExportedSnapshot) snapshot, table, ranges);
    }

    /** {@code outputs} is a select list over the table {@code t}. */
    void read(Snapshot snapshot, TableLayout table, String outputs, Split.Range range, Consumer<Row> sink) {
        Pages pages = Pages.parse(range);
        begin(snapshot, table, pages);
        query(table, select(outputs, pages) + " WHERE " + pages.condition(), Parameters.NONE, sink);
        end(table);
    }

    /** The select list is applied once to each partition. */
    void readKeys(
            Snapshot snapshot,
            TableLayout table,
            String outputs,
            List<Split.Range> ranges,
            Rows keys,
            Consumer<Row> sink) {
        BoundTable bound = conversation.jdbc(doing(table), session -> BoundTable.read(session, table, table.name()));
        Map<Long, List<Pages>> byFile = ranges.stream().map(Pages::parse).collect(Collectors.groupingBy(Pages::oid));
        Parameters parameters = out -> {
            out.putShort(keys.size() * table.key().size());
            IntStream.range(0, keys.size()).forEach(index -> bound.encode(keys.get(index), table.key(), out));
        };
        for (List<Pages> runs : byFile.values()) {
            begin(snapshot, table, runs.get(0));
            query(
                    table,
                    select(outputs, runs.get(0)) + " WHERE " + onPages(runs) + " AND " + hasKey(bound, keys.size()),
                    parameters,
                    sink);
            end(table);
        }
    }

    @Override
    public void takeTurns(Allowance allowance) {
        conversation.takeTurns(allowance);
    }

    @Override
    public void close() {
        connection.close();
    }

    /**
     * Locks the table against DDL, and makes sure that it is still the file that the snapshot knew. TRUNCATE and a rewrite
     * leave a new file, which an older snapshot would see as empty.
     */
    private void begin(Snapshot snapshot, TableLayout table, Pages pages) {
        conversation.sendOnce("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", doing(table));
        conversation.sendOnce(
                "SET TRANSACTION SNAPSHOT " + Sql.literal(((ExportedSnapshot) snapshot).name()), doing(table));
        conversation.sendOnce("SELECT FROM ONLY " + pages.relation() + " LIMIT 0", doing(table));
        Command guard = new Command(
                "SELECT WHERE pg_relation_filenode($1::text::regclass)::int8 = $2::int8",
                doing(table),
                () -> PipelineFault.TABLE_REWRITTEN.exception(
                        "Table " + table.name() + " was truncated or rewritten while it was read."));
        conversation.sendOnce(guard, Parameters.of(pages.relation(), pages.file()), 1);
    }

    private void query(TableLayout table, String sql, Parameters parameters, Consumer<Row> sink) {
        conversation.query(
                new Command(sql, doing(table)), parameters, table.name().toString(), sink);
    }

    private void end(TableLayout table) {
        conversation.sendOnce("COMMIT", doing(table));
        conversation.settle();
    }

    private static String select(String outputs, Pages pages) {
        return "SELECT " + outputs + " FROM ONLY " + pages.relation() + " AS t";
    }

    /** The select list that gives a target's rows as its source has them, but for numbers. */
    static String values(BoundTable table) {
        return table.columns().stream()
                .map(column -> "t." + column.name()
                        + (column.respelling().isPresent() ? "::" + column.sentAs() : asText(column.type())))
                .collect(joining(", "));
    }

    private static String values(TableLayout table) {
        return table.columns().stream()
                .map(column -> "t." + Sql.quote(column.name()) + asText(column.type()))
                .collect(joining(", "));
    }

    private static String asText(LogicalType type) {
        return type == LogicalType.JSON || type == LogicalType.NATIVE_TEXT ? "::text" : "";
    }

    /** Written as a filter, so that the key's index finds the rows. */
    private static String onPages(List<Pages> runs) {
        if (runs.stream().mapToLong(run -> run.until() - run.from()).sum() == Pages.END) {
            return "true";
        }
        String pages = runs.stream()
                .map(run -> "[" + run.from() + "," + run.until() + ")")
                .collect(joining(",", "{", "}"));
        return "(t.ctid::text::point)[0]::int8 <@ '" + pages + "'::int8multirange";
    }

    private static String hasKey(BoundTable table, int count) {
        List<BoundColumn> key = table.key().stream().map(table.columns()::get).toList();
        String values = IntStream.range(0, count)
                .mapToObj(row -> IntStream.range(0, key.size())
                        .mapToObj(index -> key.get(index).parameter(row * key.size() + index + 1))
                        .collect(joining(", ", "(", ")")))
                .collect(joining(", "));
        String match = IntStream.range(0, key.size())
                .mapToObj(index -> key.get(index).matches("s.column" + (index + 1), false))
                .collect(joining(" AND "));
        return "EXISTS (SELECT FROM (VALUES " + values + ") AS s WHERE " + match + ")";
    }

    private static String doing(TableLayout table) {
        return "reading table " + table.name();
    }
}
