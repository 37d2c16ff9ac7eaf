package dev.tailrace.mysql.catalog;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.types.MysqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the tables of a session's database, in three queries however many they are. */
public final class Tables {
    /** Tailrace's own tables on a target begin with it. */
    private static final String OURS = "tailrace_";

    private static final String TABLES = """
            SELECT TABLE_NAME, TABLE_SCHEMA, TABLE_TYPE, ENGINE, TABLE_COLLATION, TABLE_ROWS FROM information_schema.TABLES
            WHERE TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED') AND %s""";

    private static final String COLUMNS = """
            SELECT TABLE_NAME, COLUMN_NAME, ORDINAL_POSITION, COLUMN_TYPE, CHARACTER_SET_NAME, COLLATION_NAME, IS_NULLABLE,
                   EXTRA, PRIVILEGES
            FROM information_schema.COLUMNS WHERE %s""";

    private static final String INDEXES = """
            SELECT TABLE_NAME, INDEX_NAME, SEQ_IN_INDEX, COLUMN_NAME, SUB_PART FROM information_schema.STATISTICS
            WHERE NON_UNIQUE = 0 AND %s""";

    private record Heading(String schema, boolean versioned, String engine, String collation, long rows) {}

    private record Part(
            String index, int position, @Nullable String column, boolean prefix) {}

    private Tables() {}

    /** The users' tables, by name: no view, no sequence, and none of Tailrace's own. */
    public static List<Table> offered(MysqlConnection connection) throws SQLException {
        return read(connection, "TABLE_SCHEMA = DATABASE()").stream()
                .filter(Tables::isOffered)
                .toList();
    }

    /** Those of these tables that exist, by their exact names. */
    public static Map<TableName, Table> named(MysqlConnection connection, Collection<TableName> names)
            throws SQLException {
        Set<TableName> wanted = new HashSet<>(names);
        Map<TableName, Table> found = new HashMap<>();
        for (Table table : read(connection, among("TABLE_SCHEMA", names))) {
            if (wanted.contains(table.name())) {
                found.put(table.name(), table);
            }
        }
        return found;
    }

    static boolean isOffered(Table table) {
        return !table.name().name().startsWith(OURS);
    }

    /** A condition on a view of the catalog. MariaDB's ignores letter case, so it may match more. */
    static String among(String schemaColumn, Collection<TableName> names) {
        // No name holds a character past U+FFFF, and the server refuses to compare one with its names.
        String list = names.stream()
                .map(TableName::name)
                .filter(name -> name.codePoints().allMatch(Character::isBmpCodePoint))
                .map(Sql::literal)
                .collect(joining(", "));
        return schemaColumn + " = DATABASE() AND TABLE_NAME IN (" + (list.isEmpty() ? "''" : list) + ")";
    }

    private static List<Table> read(MysqlConnection connection, String condition) throws SQLException {
        Map<String, List<Heading>> headings = byTable(
                connection,
                TABLES.formatted(condition),
                row -> new Heading(
                        row.getString("TABLE_SCHEMA"),
                        row.getString("TABLE_TYPE").equals("SYSTEM VERSIONED"),
                        Objects.toString(row.getString("ENGINE"), ""),
                        Objects.toString(row.getString("TABLE_COLLATION"), ""),
                        row.getLong("TABLE_ROWS")));
        Map<String, List<Table.Field>> fields = byTable(connection, COLUMNS.formatted(condition), Tables::field);
        Map<String, List<Part>> parts = byTable(
                connection,
                INDEXES.formatted(condition),
                row -> new Part(
                        row.getString("INDEX_NAME"),
                        row.getInt("SEQ_IN_INDEX"),
                        row.getString("COLUMN_NAME"),
                        row.getInt("SUB_PART") > 0));
        List<Table> tables = new ArrayList<>();
        headings.forEach((name, rows) -> {
            Heading heading = rows.get(0);
            List<Table.Field> columns = fields.getOrDefault(name, List.of()).stream()
                    .sorted(Comparator.comparingInt(Table.Field::position))
                    .toList();
            // With an engine and no columns, it was dropped between the queries.
            if (!columns.isEmpty() || heading.engine().isEmpty()) {
                tables.add(new Table(
                        new TableName(heading.schema(), name),
                        heading.engine(),
                        heading.collation(),
                        heading.versioned(),
                        heading.rows(),
                        columns,
                        indexes(parts.getOrDefault(name, List.of()))));
            }
        });
        return tables;
    }

    private static Table.Field field(ResultSet row) throws SQLException {
        return new Table.Field(
                row.getString("COLUMN_NAME"),
                row.getInt("ORDINAL_POSITION") - 1,
                MysqlType.declaration(row.getString("COLUMN_TYPE"), row.getString("CHARACTER_SET_NAME")),
                row.getString("COLLATION_NAME"),
                row.getString("IS_NULLABLE").equals("YES"),
                Objects.toString(row.getString("EXTRA"), ""),
                Objects.toString(row.getString("PRIVILEGES"), "").contains("select"));
    }

    private static List<Table.UniqueIndex> indexes(List<Part> parts) {
        return parts.stream()
                .sorted(Comparator.comparingInt(Part::position))
                .collect(Collectors.groupingBy(Part::index, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(index -> new Table.UniqueIndex(
                        index.getKey(),
                        index.getValue().stream()
                                .flatMap(part -> Stream.ofNullable(part.column()))
                                .toList(),
                        index.getValue().stream().allMatch(part -> part.column() != null && !part.prefix())))
                .sorted(Comparator.comparing(index -> !index.isPrimary()))
                .toList();
    }

    private static <T> Map<String, List<T>> byTable(
            MysqlConnection connection, String query, SqlFunction<ResultSet, T> reader) throws SQLException {
        Map<String, List<T>> rows = new TreeMap<>();
        for (Map.Entry<String, T> entry :
                Sql.list(connection, query, row -> Map.entry(row.getString("TABLE_NAME"), reader.apply(row)))) {
            rows.computeIfAbsent(entry.getKey(), table -> new ArrayList<>()).add(entry.getValue());
        }
        return rows;
    }
}
