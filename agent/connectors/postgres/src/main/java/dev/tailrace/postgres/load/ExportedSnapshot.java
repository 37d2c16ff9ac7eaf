package dev.tailrace.postgres.load;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.postgres.catalog.ColumnTypes;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.Faults;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A snapshot that one idle transaction keeps for readers to import. That transaction holds no lock on any table. */
public final class ExportedSnapshot implements Snapshot {
    private static final long SMALLEST_RANGE_BYTES = 2L << 20;

    /** What a crash may cost for each worker, and how long a table's lock is held at a time. */
    private static final long LARGEST_RANGE_BYTES = 64L << 20;

    private static final int RANGES_PER_WORKER = 4;

    /** The catalog is read as the snapshot sees it, and by hand: pg_partition_tree would keep its locks. */
    private static final String FILES = """
            WITH RECURSIVE tree AS (
                SELECT root, root AS oid FROM unnest(?::int8[]::oid[]) AS root
              UNION ALL
                SELECT root, inhrelid FROM tree JOIN pg_class parent USING (oid) JOIN pg_inherits ON inhparent = tree.oid
                WHERE parent.relkind = 'p')
            SELECT root::int8, c.oid::int8, c.relfilenode::int8, n.nspname, c.relname, am.amname = 'heap',
                   pg_relation_size(c.oid) / current_setting('block_size')::int,
                   pg_relation_size(c.oid) + coalesce(pg_relation_size(nullif(c.reltoastrelid, 0)), 0)
            FROM tree JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_am am ON am.oid = c.relam
            WHERE c.relkind = 'r' ORDER BY c.oid
            """;

    private record File(long root, long oid, long file, String relation, boolean heap, long pages, long bytes) {}

    private final PostgresConnection connection;
    private final Faults faults;
    private final String name;
    private final Moment moment;

    private ExportedSnapshot(PostgresConnection connection, Faults faults, String name, Moment moment) {
        this.connection = connection;
        this.faults = faults;
        this.name = name;
        this.moment = moment;
    }

    /** The end of the log is asked for once the snapshot exists, so all that the snapshot sees is before it. */
    public static ExportedSnapshot open(Connections connections, Supplier<Position> endOfLog) {
        return open(connections, inside -> endOfLog.get());
    }

    /** {@code end} is called inside the snapshot. */
    static ExportedSnapshot open(Connections connections, SqlFunction<PostgresConnection, Position> end) {
        PostgresConnection connection = connections.open("tailrace snapshot");
        try {
            Sql.execute(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
            List<String> taken = Sql.one(
                    connection,
                    "SELECT pg_export_snapshot(), pg_current_snapshot()::text",
                    row -> List.of(row.getString(1), row.getString(2)));
            return new ExportedSnapshot(
                    connection, connections.faults(), taken.get(0), new Moment(end.apply(connection), taken.get(1)));
        } catch (SQLException e) {
            connection.close();
            throw connections.faults().of(e, "taking a snapshot");
        } catch (FaultException e) {
            connection.close();
            throw e;
        }
    }

    String name() {
        return name;
    }

    @Override
    public Moment moment() {
        return moment;
    }

    @Override
    public Split split(TableLayout table, int workers) {
        List<Column> columns = ask(dividing(table), inside -> ColumnTypes.read(inside, Long.parseLong(table.id())));
        if (!columns.equals(table.columns())) {
            throw PipelineFault.SCHEMA_CHANGED.exception(
                    "Table " + table.name() + " was dropped, or its columns changed, before it was read.");
        }
        return divide(
                table,
                total -> Math.max(
                        SMALLEST_RANGE_BYTES,
                        Math.min(LARGEST_RANGE_BYTES, total / ((long) workers * RANGES_PER_WORKER))));
    }

    /** Reads inside the snapshot, which must not be left holding the lock of a user's table. */
    synchronized <T> T ask(String doing, SqlFunction<PostgresConnection, T> question) {
        try {
            return question.apply(connection);
        } catch (SQLException e) {
            throw faults.of(e, doing);
        }
    }

    /** {@code sizing} makes the bytes of a range from those of the table. */
    Split divide(TableLayout table, LongUnaryOperator sizing) {
        List<File> files = ask(dividing(table), inside -> files(List.of(table)));
        long rangeBytes =
                sizing.applyAsLong(files.stream().mapToLong(File::bytes).sum());
        List<Split.Range> ranges = new ArrayList<>();
        for (File file : files) {
            long count =
                    file.heap() ? Math.max(1, Math.min(file.pages(), (file.bytes() + rangeBytes - 1) / rangeBytes)) : 1;
            for (long index = 0; index < count; index++) {
                long until = index == count - 1 ? Pages.END : file.pages() * (index + 1) / count;
                ranges.add(new Pages(file.oid(), file.file(), file.pages() * index / count, until, file.relation())
                        .range(file.bytes() / count));
            }
        }
        return new Split(
                files.stream()
                        .map(file -> file.oid() + " " + file.file() + " " + file.relation())
                        .collect(joining(" ")),
                ranges);
    }

    @Override
    public synchronized List<Long> weigh(List<TableLayout> tables) {
        try {
            Map<Long, Long> bytes = files(tables).stream()
                    .collect(Collectors.groupingBy(File::root, Collectors.summingLong(File::bytes)));
            return tables.stream()
                    .map(table -> bytes.getOrDefault(Long.parseLong(table.id()), 0L))
                    .toList();
        } catch (SQLException e) {
            throw faults.of(e, "measuring tables");
        }
    }

    @Override
    public void close() {
        connection.close();
    }

    private List<File> files(List<TableLayout> tables) throws SQLException {
        long[] roots =
                tables.stream().mapToLong(table -> Long.parseLong(table.id())).toArray();
        return Sql.list(
                connection,
                FILES,
                row -> new File(
                        row.getLong(1),
                        row.getLong(2),
                        row.getLong(3),
                        Sql.quote(new TableName(row.getString(4), row.getString(5))),
                        row.getBoolean(6),
                        row.getLong(7),
                        row.getLong(8)),
                roots);
    }

    private static String dividing(TableLayout table) {
        return "dividing table " + table.name();
    }
}
