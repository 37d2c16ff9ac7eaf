package dev.tailrace.sqlserver.database;

import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import java.sql.SQLException;
import java.util.List;

/**
 * The options of the session's database.
 *
 * @param history changes when the database is restored, or fails over with a loss of data
 * @param tracked whether it is enabled for change data capture
 * @param published whether transactional replication reads its log
 * @param inGroup whether it is in an availability group
 */
public record DatabaseOptions(
        String name,
        String history,
        String recovery,
        boolean allowsSnapshots,
        boolean tracked,
        boolean published,
        boolean encrypted,
        boolean delaysDurability,
        boolean recoversAccelerated,
        int codePage,
        boolean inGroup) {
    private static final String OPTIONS = """
            SELECT name, CAST(create_date AS nvarchar(40)), recovery_model_desc, snapshot_isolation_state, is_cdc_enabled, is_published, is_encrypted,
                delayed_durability, %s, CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS int), CAST(group_database_id AS nvarchar(36))
            FROM sys.databases WHERE name = DB_NAME()""";

    private static final String FORK =
            "SELECT CAST(recovery_fork_guid AS nvarchar(36)) FROM sys.database_recovery_status WHERE database_id = DB_ID()";
    private static final int SQL_SERVER_2019 = 15;

    public static DatabaseOptions read(Session session) throws SQLException {
        List<String> fork = session.server().isHosted()
                ? List.of()
                : Sql.list(session, FORK, row -> String.valueOf(row.getString(1)));
        return Sql.one(
                session,
                OPTIONS.formatted(
                        session.server().atLeast(SQL_SERVER_2019, 0) ? "is_accelerated_database_recovery_on" : "0"),
                row -> new DatabaseOptions(
                        row.getString(1),
                        fork.isEmpty() ? row.getString(2) : fork.get(0),
                        row.getString(3),
                        row.getInt(4) == 1,
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getBoolean(7),
                        row.getInt(8) != 0,
                        row.getBoolean(9),
                        row.getInt(10),
                        row.getString(11) != null));
    }

    public String altering(String option) {
        return "ALTER DATABASE " + Sql.quote(name) + " SET " + option;
    }
}
