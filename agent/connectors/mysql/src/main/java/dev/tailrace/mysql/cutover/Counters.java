package dev.tailrace.mysql.cutover;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.catalog.Login;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.spi.cutover.Counter;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and moves auto-increments, and MariaDB's sequences. */
final class Counters {
    /** MySQL would answer from statistics up to a day old, but Tailrace's sessions have {@code information_schema_stats_expiry = 0}. */
    private static final String NEXT =
            "SELECT TABLE_NAME, AUTO_INCREMENT FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND AUTO_INCREMENT IS NOT NULL";

    private static final String COLUMNS = """
            SELECT TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLUMN_TYPE LIKE '%unsigned%', EXTRA LIKE '%auto_increment%', COLUMN_DEFAULT FROM information_schema.COLUMNS
            WHERE TABLE_SCHEMA = ? AND (EXTRA LIKE '%auto_increment%' OR COLUMN_DEFAULT LIKE '%nextval(%')""";

    private record Filled(
            TableName table,
            String column,
            String type,
            boolean unsigned,
            boolean autoIncrement,
            @Nullable String value) {
        BigInteger largest() {
            int bits = switch (type) {
                case "tinyint" -> 8;
                case "smallint" -> 16;
                case "mediumint" -> 24;
                case "int" -> 32;
                default -> 64;
            };
            return BigInteger.TWO.pow(unsigned ? bits : bits - 1).subtract(BigInteger.ONE);
        }

        Optional<Counter.Numbered> by(TableName sequence) {
            String call = "nextval(" + Sql.quote(sequence) + ")";
            return value == null || !value.contains(call)
                    ? Optional.empty()
                    : Optional.of(new Counter.Numbered(
                            table, column, value.equals(call) && (type.endsWith("int") || type.equals("decimal"))));
        }
    }

    private Counters() {}

    static List<Counter> read(MysqlConnection connection, List<TableName> names) throws SQLException {
        String database = MysqlSurvey.databaseOf(names, Login.of(connection));
        Set<TableName> tables = Set.copyOf(names);
        List<Filled> columns = Sql.list(
                        connection,
                        COLUMNS,
                        row -> new Filled(
                                new TableName(database, row.getString(1)),
                                row.getString(2),
                                row.getString(3),
                                row.getBoolean(4),
                                row.getBoolean(5),
                                row.getString(6)),
                        database)
                .stream()
                .filter(column -> tables.contains(column.table()))
                .sorted(Comparator.comparing(Filled::table))
                .toList();
        Map<String, BigInteger> next = new HashMap<>();
        Sql.list(connection, NEXT, row -> Map.entry(row.getString(1), new BigInteger(row.getString(2))), database)
                .forEach(table -> next.put(table.getKey(), table.getValue()));
        List<Counter> counters = new ArrayList<>();
        for (Filled column : columns) {
            if (column.autoIncrement()) {
                counters.add(new Counter(
                        column.table(),
                        false,
                        List.of(new Counter.Numbered(column.table(), column.column(), true)),
                        next.getOrDefault(column.table().name(), BigInteger.ONE).max(BigInteger.ONE),
                        BigInteger.ONE,
                        column.largest(),
                        false));
            }
        }
        for (TableName sequence : MysqlSurvey.sequences(connection, database)) {
            counters.add(sequence(
                    connection,
                    sequence,
                    columns.stream()
                            .flatMap(column -> column.by(sequence).stream())
                            .toList()));
        }
        return counters;
    }

    /** An increment of 0 stands for the server's {@code auto_increment_increment}. */
    private static Counter sequence(MysqlConnection connection, TableName name, List<Counter.Numbered> columns)
            throws SQLException {
        return Sql.one(
                connection,
                "SELECT next_not_cached_value, IF(increment = 0, 1, increment), IF(increment < 0, minimum_value, maximum_value), cycle_option FROM "
                        + Sql.quote(name),
                row -> new Counter(
                        name,
                        true,
                        columns,
                        new BigInteger(row.getString(1)),
                        new BigInteger(row.getString(2)),
                        new BigInteger(row.getString(3)),
                        row.getBoolean(4)));
    }

    static Optional<BigInteger> furthest(MysqlConnection connection, Counter counter) throws SQLException {
        List<BigInteger> values = new ArrayList<>();
        for (Counter.Numbered numbered : counter.columns()) {
            String column = Sql.quote(numbered.column());
            if (numbered.plain()) {
                values.addAll(Sql.list(
                        connection,
                        "SELECT " + column + " FROM " + Sql.quote(numbered.table()) + " WHERE " + column
                                + (counter.ascends() ? " <= " : " >= ") + counter.limit() + " ORDER BY 1"
                                + (counter.ascends() ? " DESC" : "") + " LIMIT 1",
                        row -> row.getBigDecimal(1).toBigInteger()));
            }
        }
        return values.stream().reduce(counter.ascends() ? BigInteger::max : BigInteger::min);
    }

    /** A sequence shows only the end of its cache, and may stand well before that; SETVAL ignores a step back. ALTER TABLE does not. */
    static void advance(MysqlConnection connection, Counter counter, BigInteger next) throws SQLException {
        if (counter.sequence()) {
            Sql.execute(connection, "DO SETVAL(" + Sql.quote(counter.name()) + ", " + next + ", 0)");
        } else if (counter.next() != null && counter.precedes(counter.next(), next)) {
            Sql.execute(connection, "ALTER TABLE " + Sql.quote(counter.name()) + " AUTO_INCREMENT = " + next);
        }
    }
}
