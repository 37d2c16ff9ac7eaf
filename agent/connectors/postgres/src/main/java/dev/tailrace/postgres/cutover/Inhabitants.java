package dev.tailrace.postgres.cutover;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.BaseType;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The names that a target's schemas have given out, and those that a script is about to take. */
final class Inhabitants {
    private static final String RELATIONS = """
            SELECT n.nspname, c.relname, c.relkind IN ('r', 'p') AS is_table FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname !~ '^pg_'""";

    private final Map<String, Long> schemas = new HashMap<>();
    private final Set<TableName> relations = new HashSet<>();
    private final Set<TableName> tables = new HashSet<>();

    Inhabitants(PostgresConnection connection) throws SQLException {
        Sql.list(
                        connection,
                        "SELECT nspname, oid::int8 FROM pg_namespace",
                        row -> Map.entry(row.getString(1), row.getLong(2)))
                .forEach(schema -> schemas.put(schema.getKey(), schema.getValue()));
        for (var relation :
                Sql.list(connection, RELATIONS, row -> Map.entry(Parts.owner(row), row.getBoolean("is_table")))) {
            relations.add(relation.getKey());
            if (relation.getValue()) {
                tables.add(relation.getKey());
            }
        }
    }

    /** Its OID. */
    Optional<Long> schema(String name) {
        return Optional.ofNullable(schemas.get(name));
    }

    boolean hasTable(TableName name) {
        return tables.contains(name);
    }

    /** Takes the name for an index, or that name with a number after it. */
    String takeForIndex(String schema, String wanted) {
        return free(wanted, name -> relations.add(new TableName(schema, name)));
    }

    static String free(String wanted, Predicate<String> isFree) {
        String stem = wanted;
        String name = wanted;
        for (int number = 1; !isFree.test(name); number++) {
            while ((stem + number).getBytes(UTF_8).length > BaseType.MAX_NAME_BYTES) {
                stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
            }
            name = stem + number;
        }
        return name;
    }
}
