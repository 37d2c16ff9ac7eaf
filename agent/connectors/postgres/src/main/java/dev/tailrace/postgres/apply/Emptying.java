package dev.tailrace.postgres.apply;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.wire.Conversation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Empties tables: by TRUNCATE where the server allows it, and else by DELETE, which no foreign key minds in a replica session. */
final class Emptying {
    private static final String DOING = "emptying tables";

    /** For each table, by its place in the list: those whose foreign keys refer to it, with 0 for any outside the list. */
    private static final String TABLES = """
            WITH given AS (SELECT name::regclass::oid AS oid, place FROM unnest(?::text[]) WITH ORDINALITY AS g (name, place)),
            member AS (SELECT oid, place FROM given UNION SELECT relid::oid, place FROM given, pg_partition_tree(given.oid)),
            edge AS (
                SELECT referred.place, array_agg(DISTINCT coalesce(referring.place, 0)::text) AS referrers
                FROM pg_constraint JOIN member referred ON referred.oid = confrelid LEFT JOIN member referring ON referring.oid = conrelid
                WHERE contype = 'f' GROUP BY 1)
            SELECT place, (SELECT relkind = 'p' FROM pg_class WHERE oid = given.oid), has_table_privilege(oid, 'TRUNCATE'), referrers
            FROM given LEFT JOIN edge USING (place) ORDER BY place
            """;

    private record Table(String place, String relation, boolean allowed, List<String> referrers) {}

    private Emptying() {}

    /** By DELETE alone, which no reader waits for. */
    static void clear(Conversation conversation, TableName name) {
        String doing = "emptying table " + name;
        boolean partitioned = conversation.jdbc(
                doing,
                connection -> Sql.one(
                        connection,
                        "SELECT relkind = 'p' FROM pg_class WHERE oid = ?::text::regclass",
                        row -> row.getBoolean(1),
                        Sql.quote(name)));
        conversation.sendOnce("DELETE FROM " + (partitioned ? "" : "ONLY ") + Sql.quote(name), doing);
    }

    static void empty(Conversation conversation, List<TableName> names) {
        String[] quoted = names.stream().map(Sql::quote).toArray(String[]::new);
        List<Table> tables = conversation.jdbc(
                DOING,
                connection -> Sql.list(
                        connection,
                        TABLES,
                        row -> new Table(
                                row.getString(1),
                                (row.getBoolean(2) ? "" : "ONLY ") + quoted[row.getInt(1) - 1],
                                row.getBoolean(3),
                                Sql.strings(row, "referrers")),
                        (Object) quoted));

        // A table can be truncated only together with all that refer to it.
        Map<String, Table> truncated = new LinkedHashMap<>();
        tables.stream().filter(Table::allowed).forEach(table -> truncated.put(table.place(), table));
        boolean shrunk = true;
        while (shrunk) {
            Set<String> places = Set.copyOf(truncated.keySet());
            shrunk = truncated.values().removeIf(table -> !places.containsAll(table.referrers()));
        }
        if (!truncated.isEmpty()) {
            conversation.sendOnce(
                    "TRUNCATE "
                            + truncated.values().stream().map(Table::relation).collect(joining(", ")),
                    DOING);
        }
        tables.stream()
                .filter(table -> !truncated.containsKey(table.place()))
                .forEach(table -> conversation.sendOnce("DELETE FROM " + table.relation(), DOING));
    }
}
