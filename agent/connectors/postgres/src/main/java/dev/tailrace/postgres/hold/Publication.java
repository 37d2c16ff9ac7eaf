package dev.tailrace.postgres.hold;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.Refusals;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.log.Fence;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A pipeline's publications. Adding a table or dropping one takes SHARE UPDATE EXCLUSIVE on it, which reads and writes pass
 * but DDL does not; the session's lock_timeout bounds that.
 */
final class Publication {
    /** Each table costs its transaction an entry or two in the server's lock table, which all sessions share. */
    private static final int BATCH = 500;

    /** Row filters and column lists came with version 15. */
    private static final String MEMBERS = """
            SELECT c.oid::int8, n.nspname, c.relname, coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') IS NOT NULL
            FROM pg_publication p JOIN pg_publication_rel r ON r.prpubid = p.oid
            JOIN pg_class c ON c.oid = r.prrelid JOIN pg_namespace n ON n.oid = c.relnamespace WHERE p.pubname = ?::name
            """;

    record Member(long oid, TableName name, boolean filtered) {}

    private Publication() {}

    static void create(PostgresConnection connection, Fence fence, List<TableName> tables) throws SQLException {
        String name = fence.name();
        // From 18 on, REPLICA IDENTITY FULL over a stored generated column that is not published makes UPDATE fail.
        Sql.execute(
                connection,
                "CREATE PUBLICATION " + name + " WITH (publish_via_partition_root = true"
                        + (connection.majorVersion() >= 18 ? ", publish_generated_columns = stored)" : ")"));
        fence.erect(connection);
        add(connection, name, tables);
    }

    /** Adding a table locks it against DDL, so one that is fit to publish after that is still so at the commit. */
    static void add(PostgresConnection connection, String name, List<TableName> tables) throws SQLException {
        for (int from = 0; from < tables.size(); from += BATCH) {
            List<TableName> batch = tables.subList(from, Math.min(from + BATCH, tables.size()));
            Sql.execute(connection, "BEGIN");
            alter(connection, name, "ADD", batch);
            try (CatalogView view = CatalogView.within(connection)) {
                Refusals.require(view, batch);
            }
            Sql.execute(connection, "COMMIT");
        }
    }

    static void remove(PostgresConnection connection, String name, List<TableName> tables) throws SQLException {
        alter(connection, name, "DROP", tables);
    }

    static Map<Long, Member> members(PostgresConnection connection, String name) throws SQLException {
        Map<Long, Member> members = new LinkedHashMap<>();
        Sql.list(
                        connection,
                        MEMBERS,
                        row -> new Member(
                                row.getLong(1), new TableName(row.getString(2), row.getString(3)), row.getBoolean(4)),
                        name)
                .forEach(member -> members.put(member.oid(), member));
        return members;
    }

    static void drop(PostgresConnection connection, String name) throws SQLException {
        List<TableName> tables =
                members(connection, name).values().stream().map(Member::name).toList();
        if (tables.size() > BATCH) {
            try {
                alter(connection, name, "DROP", tables.subList(BATCH, tables.size()));
            } catch (SQLException e) {
                // Dropping the whole needs no lock on any table, only more of the lock table.
            }
        }
        Sql.execute(connection, "DROP PUBLICATION IF EXISTS " + name);
    }

    /** Lets the application update some tables again, and tells whether that left the others as they were. */
    static boolean withdraw(PostgresConnection connection, String name, List<TableName> tables) throws SQLException {
        try {
            alter(connection, name, "DROP", tables);
            return true;
        } catch (SQLException e) {
            // Most likely the table is locked, by an index that is being built to mend it. This needs no lock on it.
            Sql.execute(connection, "ALTER PUBLICATION " + name + " SET (publish = 'insert, truncate')");
            return false;
        }
    }

    private static void alter(PostgresConnection connection, String name, String action, List<TableName> tables)
            throws SQLException {
        for (int from = 0; from < tables.size(); from += BATCH) {
            Sql.execute(
                    connection,
                    "ALTER PUBLICATION " + name + " " + action + " TABLE "
                            + tables.stream()
                                    .skip(from)
                                    .limit(BATCH)
                                    .map(table -> "ONLY " + Sql.quote(table))
                                    .collect(joining(", ")));
        }
    }
}
