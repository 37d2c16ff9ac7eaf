package dev.tailrace.sqlserver.values;

import static java.util.stream.Collectors.joining;

import dev.tailrace.spi.changes.Row;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.tables.TableColumn;
import java.util.List;

/** What follows WHERE, with its parameters. */
public record Condition(String sql, List<Object> parameters) {
    public static final Condition ALWAYS = new Condition("1 = 1", List.of());

    /** Compares a column with one of a row's values, as the server orders that column. */
    public static Condition comparing(TableColumn column, String operator, Row row, int index) {
        return new Condition(
                Sql.quote(column.name()) + " " + operator + " " + Values.placeholder(column.type(), column.collation()),
                List.of(Values.parameter(column.type(), row, index)));
    }

    /** {@code columns} are those of the row, and {@code key} are indexes among them. */
    public static Condition hasKey(List<TableColumn> columns, List<Integer> key, Row row) {
        return all(key.stream()
                .map(index -> comparing(columns.get(index), "=", row, index))
                .toList());
    }

    public static Condition all(List<Condition> conditions) {
        return conditions.isEmpty() ? ALWAYS : joined(conditions, " AND ");
    }

    public static Condition any(List<Condition> conditions) {
        return conditions.isEmpty() ? new Condition("1 = 0", List.of()) : joined(conditions, " OR ");
    }

    public Condition and(Condition other) {
        return all(List.of(this, other));
    }

    private static Condition joined(List<Condition> conditions, String operator) {
        return new Condition(
                conditions.stream().map(Condition::sql).collect(joining(operator, "(", ")")),
                conditions.stream()
                        .flatMap(condition -> condition.parameters().stream())
                        .toList());
    }
}
