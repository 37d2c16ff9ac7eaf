package dev.tailrace.mysql.load;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.catalog.Definitions;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.types.Layouts;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of a table's primary key, as conditions. The server does all the comparing.
 *
 * <p>A range's bounds are its lowest key and the next range's, each a row of the bounding columns in hex, with a colon between.
 * The first range has no lower bound and the last no upper, so together they hold any key.
 *
 * @param key in the index's order; empty for a table that has none
 * @param bounding the leading parts of it that bound ranges
 * @param findable whether rows can be found again by their keys
 */
record KeyRanges(TableLayout table, List<KeyPart> key, List<KeyPart> bounding, boolean findable) {

    private static final String KEY = """
            SELECT s.COLUMN_NAME, c.COLLATION_NAME, s.SUB_PART IS NULL AND s.COLLATION = 'A'
            FROM information_schema.STATISTICS s JOIN information_schema.COLUMNS c ON BINARY c.COLUMN_NAME = BINARY s.COLUMN_NAME
            WHERE s.TABLE_SCHEMA = ? AND s.TABLE_NAME = ? AND c.TABLE_SCHEMA = ? AND c.TABLE_NAME = ? AND s.INDEX_NAME = 'PRIMARY'
            ORDER BY s.SEQ_IN_INDEX
            """;

    /**
     * Reads a table's key.
     *
     * @throws FaultException when the table no longer has this layout
     */
    static KeyRanges of(MysqlConnection connection, TableLayout table, Charsets charsets) throws SQLException {
        TableName name = table.name();
        if (Definitions.layout(connection, name)
                .filter(now -> Layouts.alike(now, table))
                .isEmpty()) {
            throw changed(table);
        }
        return read(connection, table, charsets);
    }

    /** For some of a table's columns. The key ends before its first part that is not among them. */
    static KeyRanges read(MysqlConnection connection, TableLayout table, Charsets charsets) throws SQLException {
        TableName name = table.name();
        List<String> names = table.columns().stream().map(Column::name).toList();
        record Part(int column, @Nullable String collation, boolean ordered) {}
        List<Part> parts = !table.hasKey()
                ? List.of()
                : Sql.list(
                        connection,
                        KEY,
                        row -> new Part(names.indexOf(row.getString(1)), row.getString(2), row.getBoolean(3)),
                        name.schema(),
                        name.name(),
                        name.schema(),
                        name.name());
        List<KeyPart> key = parts.stream()
                .takeWhile(part -> part.column() >= 0)
                .map(part -> new KeyPart(
                        part.column(),
                        names.get(part.column()),
                        MysqlType.of(table.columns().get(part.column())),
                        part.collation(),
                        part.ordered()))
                .toList();
        boolean findable = key.stream().allMatch(part -> part.canFind(charsets));
        return new KeyRanges(
                table,
                key,
                key.stream().takeWhile(part -> findable && part.canBound()).toList(),
                findable);
    }

    static FaultException changed(TableLayout table) {
        return PipelineFault.SCHEMA_CHANGED.exception(
                "Table " + table.name() + " changed on the source before it was read.");
    }

    /** The bounding columns, as a table of their own. */
    TableLayout boundLayout() {
        return new TableLayout(
                table.name(),
                table.id(),
                bounding.stream()
                        .map(part -> table.columns().get(part.column()))
                        .toList(),
                List.of(),
                List.of());
    }

    static String bound(Row row) {
        return HexFormat.of().formatHex(row.bytes(), row.offset(), row.offset() + row.length());
    }

    String orderBy() {
        return " ORDER BY " + Sql.quote(bounding.stream().map(KeyPart::name).toList());
    }

    /** That a row of the table lies within some bounds. */
    String within(String bounds) {
        return within(bounds, part -> Sql.quote(part.name()));
    }

    /** That a row of the table lies beyond a bound, if there is one. */
    String past(String bound) {
        return bound.isEmpty() ? "TRUE" : compare(bound, ">", ">", part -> Sql.quote(part.name()));
    }

    /** That this row lies within some bounds. */
    String within(String bounds, Row row) {
        return within(bounds, part -> part.literal(row, part.column()));
    }

    /** That a row of the table has this row's key. */
    String matches(Row row) {
        return equal(row, part -> Sql.quote(part.name()));
    }

    /** That two rows have keys that the server holds equal. */
    String matches(Row row, Row other) {
        return equal(row, part -> part.literal(other, part.column()));
    }

    private String equal(Row row, Function<KeyPart, String> subject) {
        return key.stream()
                .map(part -> subject.apply(part) + " = " + part.literal(row, part.column()))
                .collect(joining(" AND ", "(", ")"));
    }

    private String within(String bounds, Function<KeyPart, String> subject) {
        String[] ends = bounds.split(":", -1);
        if (ends.length != 2) {
            throw damaged();
        }
        return "(" + (ends[0].isEmpty() ? "TRUE" : compare(ends[0], ">", ">=", subject)) + " AND "
                + (ends[1].isEmpty() ? "TRUE" : compare(ends[1], "<", "<", subject)) + ")";
    }

    /** Spelled out, because the server uses no index for an inequality of two rows. */
    private String compare(String bound, String beyond, String last, Function<KeyPart, String> subject) {
        List<String> values = literals(bound);
        String condition = "";
        for (int index = bounding.size() - 1; index >= 0; index--) {
            String left = subject.apply(bounding.get(index));
            String right = values.get(index);
            condition = condition.isEmpty()
                    ? left + " " + last + " " + right
                    : "(" + left + " " + beyond + " " + right + " OR " + left + " = " + right + " AND " + condition
                            + ")";
        }
        return condition;
    }

    private List<String> literals(String bound) {
        try {
            byte[] bytes = HexFormat.of().parseHex(bound);
            Row values = new Row().wrap(bytes, 0, bytes.length);
            return IntStream.range(0, bounding.size())
                    .mapToObj(index -> bounding.get(index).literal(values, index))
                    .toList();
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw damaged();
        }
    }

    private static FaultException damaged() {
        return PipelineFault.LEDGER_LOST.exception("The ledger's record of a range is damaged.");
    }
}
