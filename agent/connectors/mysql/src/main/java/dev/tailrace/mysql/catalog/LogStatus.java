package dev.tailrace.mysql.catalog;

import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Server;
import dev.tailrace.mysql.connection.Sql;
import java.sql.SQLException;
import java.util.Optional;

/**
 * What the server is logging, as far as this login may ask.
 *
 * @param permitted whether the login has the privilege to ask
 * @param file the current binlog file; empty when there is none, or the login may not ask
 * @param filter the option that keeps the session's database out of the binlog
 * @param dropsReplicated whether the server applies another's changes without logging them
 */
public record LogStatus(boolean permitted, String file, Optional<String> filter, boolean dropsReplicated) {
    private static final int PRIVILEGE_MISSING = 1227;

    private record Row(String file, String only, String ignored) {}

    static LogStatus read(MysqlConnection connection, Variables variables, String database) throws SQLException {
        Server server = connection.server();
        String query = !server.isMariaDb() && server.atLeast(8, 2, 0) ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
        try {
            Optional<Row> status = Sql.list(
                            connection,
                            query,
                            row -> new Row(
                                    row.getString("File"),
                                    row.getString("Binlog_Do_DB"),
                                    row.getString("Binlog_Ignore_DB")))
                    .stream()
                    .findFirst();
            return new LogStatus(
                    true,
                    status.map(Row::file).orElse(""),
                    status.flatMap(row -> filter(row.only(), row.ignored(), database)),
                    !variables.isOn(variables.replicaUpdates()) && isReplicating(connection, variables));
        } catch (SQLException e) {
            if (e.getErrorCode() != PRIVILEGE_MISSING) {
                throw e;
            }
            return new LogStatus(false, "", Optional.empty(), false);
        }
    }

    /** With any binlog_do_db, the server does not look at binlog_ignore_db. */
    static Optional<String> filter(String only, String ignored, String database) {
        if (!only.isEmpty()) {
            return lists(only, database) ? Optional.empty() : Optional.of("binlog_do_db");
        }
        return lists(ignored, database) ? Optional.of("binlog_ignore_db") : Optional.empty();
    }

    /** What mends the filter. */
    String filterRemedy(String database) {
        return (filter.equals(Optional.of("binlog_do_db"))
                        ? "Add binlog_do_db=" + database + " to"
                        : "Remove binlog_ignore_db=" + database + " from")
                + " the server's option file, and restart the server.";
    }

    private static boolean lists(String names, String database) {
        return ("," + names + ",").contains("," + database + ",");
    }

    public static boolean isReplicating(MysqlConnection connection) throws SQLException {
        return isReplicating(connection, Variables.read(connection));
    }

    /** MariaDB's own SHOW REPLICA STATUS would take another privilege. */
    private static boolean isReplicating(MysqlConnection connection, Variables variables) throws SQLException {
        if (connection.server().isMariaDb()) {
            return variables.isOn("wsrep_on")
                    || Sql.list(connection, "SHOW GLOBAL STATUS LIKE 'Slaves_running'", row -> row.getLong(2) > 0)
                            .contains(true);
        }
        String word = connection.server().atLeast(8, 0, 22) ? "Replica" : "Slave";
        return Sql.list(connection, "SHOW " + word + " STATUS", row -> row.getString(word + "_SQL_Running"))
                .contains("Yes");
    }
}
