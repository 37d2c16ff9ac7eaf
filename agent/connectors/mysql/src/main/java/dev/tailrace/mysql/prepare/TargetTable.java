package dev.tailrace.mysql.prepare;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.types.MysqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that a target has.
 *
 * @param kind such as {@code BASE TABLE} or {@code VIEW}
 * @param triggers those that the user may see
 */
public record TargetTable(
        TableName name,
        String kind,
        String engine,
        List<Field> fields,
        List<Index> uniqueIndexes,
        List<String> triggers) {
    private static final String OF_TABLE = " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";

    /**
     * A column.
     *
     * @param declaration as {@link MysqlType#parse} reads it
     * @param expression what a generated column computes
     * @param stamped whether an update that does not set it gives it the current time
     */
    public record Field(
            String name,
            String declaration,
            @Nullable String collation,
            boolean nullable,
            boolean hasDefault,
            boolean numbered,
            @Nullable String expression,
            boolean stamped) {
        public Optional<MysqlType> type() {
            return MysqlType.parse(declaration);
        }

        public boolean isGenerated() {
            return expression != null;
        }

        /** The condition that it is NULL. IS NULL is true of a zero date too, and a VECTOR takes no other operator. */
        public String isNull() {
            return Sql.quote(name) + (declaration.startsWith("vector") ? " IS NULL" : " <=> NULL");
        }

        public Field declaredAs(String other) {
            return new Field(name, other, collation, nullable, hasDefault, numbered, expression, stamped);
        }

        /** Its type as DDL has it. */
        public String sql() {
            return new TypeChoice.Declared(declaration, collation).sql();
        }
    }

    /**
     * A primary key or a unique index.
     *
     * @param columns folded to lower case, with the empty name for an expression
     * @param prefixed whether it has only the beginning of some column
     * @param hashed whether it only checks, and finds no row
     */
    public record Index(String name, List<String> columns, boolean prefixed, boolean hashed) {}

    public static Optional<TargetTable> read(MysqlConnection connection, TableName name) throws SQLException {
        List<List<String>> found = Sql.list(
                connection,
                "SELECT TABLE_TYPE, COALESCE(ENGINE, '') FROM information_schema.TABLES" + OF_TABLE,
                row -> List.of(row.getString(1), row.getString(2)),
                name.schema(),
                name.name());
        if (found.isEmpty()) {
            return Optional.empty();
        }
        List<Field> fields = Sql.list(
                connection,
                "SELECT * FROM information_schema.COLUMNS" + OF_TABLE + " ORDER BY ORDINAL_POSITION",
                TargetTable::field,
                name.schema(),
                name.name());
        List<String> triggers = Sql.list(
                connection,
                "SELECT TRIGGER_NAME FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ? ORDER BY 1",
                row -> row.getString(1),
                name.schema(),
                name.name());
        return Optional.of(new TargetTable(
                name, found.get(0).get(0), found.get(0).get(1), fields, indexes(connection, name), triggers));
    }

    /** The same table, with each column as {@code change} gives it. */
    public TargetTable withFields(UnaryOperator<Field> change) {
        return new TargetTable(name, kind, engine, fields.stream().map(change).toList(), uniqueIndexes, triggers);
    }

    boolean isPlain() {
        return kind.equals("BASE TABLE");
    }

    /** A column's name means the same in any letter case. */
    public Optional<Field> field(String column) {
        return fields.stream()
                .filter(field -> field.name().equalsIgnoreCase(column))
                .findFirst();
    }

    /** The index that finds a row by exactly these columns. */
    public Optional<Index> indexOn(List<String> columns) {
        Set<String> wanted = columns.stream().map(TargetTable::fold).collect(Collectors.toSet());
        return uniqueIndexes.stream()
                .filter(index -> !index.hashed() && Set.copyOf(index.columns()).equals(wanted))
                .findFirst();
    }

    /** Why no row may be written to it, whatever its columns. */
    public List<Check> obstacles() {
        String subject = "Table " + name;
        List<Check> obstacles = new ArrayList<>();
        if (!isPlain()) {
            obstacles.add(Check.failed(
                    subject,
                    TableFault.TARGET_TABLE_MISMATCH.fault(
                            name + " on the target is not a plain table (" + kind.toLowerCase(Locale.ROOT) + ").")));
        } else if (!engine.equalsIgnoreCase("InnoDB")) {
            obstacles.add(Check.failed(
                    subject,
                    TableFault.TARGET_TABLE_MISMATCH.fault(subject + " is stored by " + engine
                            + ", which does not commit with the pipeline's position."),
                    "ALTER TABLE " + Sql.quote(name) + " ENGINE = InnoDB"));
        }
        for (String trigger : triggers) {
            obstacles.add(Check.failed(
                    subject,
                    TableFault.TARGET_TABLE_INTERFERES.fault(
                            "The trigger " + trigger + " of table " + name + " would act on replicated rows.",
                            "Drop it: no session can turn a trigger off."),
                    "DROP TRIGGER " + Sql.quote(new TableName(name.schema(), trigger))));
        }
        return obstacles;
    }

    static String fold(String column) {
        return column.toLowerCase(Locale.ROOT);
    }

    private static Field field(ResultSet row) throws SQLException {
        String extra = row.getString("EXTRA").toLowerCase(Locale.ROOT);
        String expression = row.getString("GENERATION_EXPRESSION");
        String type = row.getString("COLUMN_TYPE");
        // MySQL shows none for labels of bytes.
        String charset = row.getString("CHARACTER_SET_NAME");
        return new Field(
                row.getString("COLUMN_NAME"),
                MysqlType.declaration(type, charset == null && type.matches("(?s)(enum|set).*") ? "binary" : charset),
                row.getString("COLLATION_NAME"),
                row.getString("IS_NULLABLE").equals("YES"),
                // MariaDB says NULL in letters.
                !Objects.requireNonNullElse(row.getString("COLUMN_DEFAULT"), "NULL")
                        .equals("NULL"),
                extra.contains("auto_increment"),
                expression == null || expression.isEmpty() ? null : expression,
                extra.contains("on update"));
    }

    private static List<Index> indexes(MysqlConnection connection, TableName table) throws SQLException {
        Map<String, Index> indexes = new LinkedHashMap<>();
        for (Index part : Sql.list(
                connection,
                "SELECT INDEX_NAME, COALESCE(COLUMN_NAME, ''), SUB_PART IS NOT NULL, INDEX_TYPE = 'HASH' FROM information_schema.STATISTICS"
                        + OF_TABLE + " AND NON_UNIQUE = 0 ORDER BY INDEX_NAME <> 'PRIMARY', INDEX_NAME, SEQ_IN_INDEX",
                row -> new Index(
                        row.getString(1), List.of(fold(row.getString(2))), row.getBoolean(3), row.getBoolean(4)),
                table.schema(),
                table.name())) {
            indexes.merge(
                    part.name(),
                    part,
                    (first, next) -> new Index(
                            first.name(),
                            Stream.concat(first.columns().stream(), next.columns().stream())
                                    .toList(),
                            first.prefixed() || next.prefixed(),
                            first.hashed()));
        }
        return List.copyOf(indexes.values());
    }
}
