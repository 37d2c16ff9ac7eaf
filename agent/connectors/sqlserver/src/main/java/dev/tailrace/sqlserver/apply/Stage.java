package dev.tailrace.sqlserver.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.conversions.Conversion;
import dev.tailrace.sqlserver.conversions.Declarations;
import dev.tailrace.sqlserver.prepare.Pairing;
import dev.tailrace.sqlserver.rows.ColumnType;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tables in which rows wait for a statement that takes them all at once. Values wait in a temporary table, one for each list of
 * types. Ciphertext waits beside them in a table of the database, since only that has the keys; it is made and dropped within the
 * transaction.
 */
final class Stage {
    private static final int NUMBER_BYTES = Integer.BYTES;
    private static final int MOST_KEPT = 64;

    /** By their columns, with the one that was used longest ago first. */
    private final Map<String, String> tables = new LinkedHashMap<>(MOST_KEPT, 0.75f, true);

    /** A rollback drops the tables that its transaction made, and leaves the others. */
    private final List<String> doubtful = new ArrayList<>();

    private int made;

    /** Where a statement finds a column's value. */
    static String value(List<Pairing> columns, int index) {
        return (columns.get(index).secrecy() == Pairing.Secrecy.CIPHERTEXT ? "x.c" : "s.c") + index;
    }

    /** The condition that a row has no value for a column. */
    static String isAbsent(int index) {
        return "SUBSTRING(s.absent, " + (index + 1) + ", 1) = N'1'";
    }

    /** Runs a statement, which is given what to write after FROM for these rows, and counts rows. */
    long run(
            Session session,
            List<Pairing> columns,
            List<List<@Nullable Object>> rows,
            SqlFunction<String, Long> statement)
            throws SQLException {
        Map<Boolean, List<Integer>> parts = IntStream.range(0, columns.size())
                .boxed()
                .collect(
                        Collectors.partitioningBy(index -> columns.get(index).secrecy() == Pairing.Secrecy.CIPHERTEXT));
        List<Integer> plain = requireNonNull(parts.get(false));
        List<Integer> secret = requireNonNull(parts.get(true));

        List<Bulk.Lane> lanes = lanes(columns, plain);
        lanes.add(new Bulk.Lane("absent", Conversion.Form.TEXT, columns.size()));
        List<List<@Nullable Object>> values = numbered(rows, plain);
        for (int row = 0; row < rows.size(); row++) {
            List<@Nullable Object> whole = rows.get(row);
            values.get(row)
                    .add(
                            whole.contains(BoundTable.ABSENT)
                                    ? whole.stream()
                                            .map(value -> value == BoundTable.ABSENT ? "1" : "0")
                                            .collect(joining())
                                    : null);
        }
        String table = table(
                session,
                lanes.stream()
                        .map(lane -> lane.name() + " " + lane.declaration() + " NULL")
                        .collect(joining(", ")));
        new Bulk(lanes, values).copy(session, table, false);

        String from = table + " AS s";
        String after = "TRUNCATE TABLE " + table;
        if (!secret.isEmpty()) {
            String beside = "tailrace.stage_"
                    + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
            Sql.execute(
                    session,
                    secret.stream()
                            .map(index -> "c" + index + " "
                                    + Declarations.written(
                                            columns.get(index).type(),
                                            columns.get(index).target().collation())
                                    + " NULL")
                            .collect(joining(
                                    ", ",
                                    "CREATE TABLE " + beside + " (n varbinary(" + NUMBER_BYTES + ") NULL, ",
                                    ")")));
            new Bulk(lanes(columns, secret), numbered(rows, secret)).copy(session, beside, true);
            from += " JOIN " + beside + " AS x ON x.n = s.n";
            after += "; DROP TABLE " + beside;
        }
        long changed = statement.apply(from);
        Sql.execute(session, after);
        return changed;
    }

    /** For a rollback. */
    void forget() {
        doubtful.addAll(tables.values());
        tables.clear();
    }

    private String table(Session session, String columns) throws SQLException {
        String table = tables.get(columns);
        if (table != null) {
            return table;
        }
        if (tables.size() == MOST_KEPT) {
            doubtful.add(tables.remove(tables.keySet().iterator().next()));
        }
        for (String old : doubtful) {
            Sql.execute(session, "DROP TABLE IF EXISTS " + old);
        }
        doubtful.clear();
        table = "#stage" + ++made;
        Sql.execute(session, "CREATE TABLE " + table + " (" + columns + ")");
        tables.put(columns, table);
        return table;
    }

    /** A row's number is in bytes, because a bulk copy of ciphertext has the driver declare every column so. */
    private static List<Bulk.Lane> lanes(List<Pairing> columns, List<Integer> wanted) {
        List<Bulk.Lane> lanes = new ArrayList<>(List.of(new Bulk.Lane("n", Conversion.Form.BYTES, NUMBER_BYTES)));
        for (int index : wanted) {
            Pairing column = columns.get(index);
            lanes.add(
                    column.secrecy() == Pairing.Secrecy.CIPHERTEXT
                            ? new Bulk.Lane("c" + index, Conversion.Form.BYTES, cipherBytes(column))
                            : Bulk.Lane.of("c" + index, column));
        }
        return lanes;
    }

    /** A version, a tag of 32 bytes, a vector of 16, and the value padded to blocks of 16. A type that is no string takes at most 17 bytes. */
    private static int cipherBytes(Pairing column) {
        ColumnType plain = Declarations.encrypted(column.type().declaration())
                .orElseThrow()
                .plain();
        if (plain.isLarge()) {
            return Integer.MAX_VALUE;
        }
        long bytes = switch (plain.id()) {
            case ColumnType.NCHAR, ColumnType.NVARCHAR -> 2 * plain.extent().size();
            case ColumnType.CHAR, ColumnType.VARCHAR, ColumnType.BINARY, ColumnType.VARBINARY ->
                plain.extent().size();
            case ColumnType.DECIMAL, ColumnType.NUMERIC, ColumnType.UNIQUEIDENTIFIER -> 17;
            default -> Long.BYTES;
        };
        return (int) (1 + 32 + 16 + (bytes / 16 + 1) * 16);
    }

    private static List<List<@Nullable Object>> numbered(List<List<@Nullable Object>> rows, List<Integer> wanted) {
        List<List<@Nullable Object>> numbered = new ArrayList<>(rows.size());
        for (List<@Nullable Object> row : rows) {
            List<@Nullable Object> values = new ArrayList<>(wanted.size() + 2);
            values.add(ByteBuffer.allocate(NUMBER_BYTES).putInt(numbered.size()).array());
            wanted.forEach(index -> values.add(row.get(index) == BoundTable.ABSENT ? null : row.get(index)));
            numbered.add(values);
        }
        return numbered;
    }
}
