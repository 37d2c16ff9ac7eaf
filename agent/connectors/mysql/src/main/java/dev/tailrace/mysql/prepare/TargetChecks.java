package dev.tailrace.mysql.prepare;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.mysql.catalog.Login;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What applying changes asks of a server and of a login. */
final class TargetChecks {
    /** The server hides a table's triggers from a login that lacks TRIGGER. */
    static final List<String> FOR_TABLES = List.of("SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "TRIGGER");

    /** The ledger and the temporary tables are in the connection's database. */
    private static final List<String> FOR_OWN_DATABASE = Stream.concat(
                    FOR_TABLES.stream(), Stream.of("CREATE TEMPORARY TABLES"))
            .toList();

    private static final String SETTINGS = """
            SELECT @@read_only AS read_only, @@local_infile AS local_infile, @@innodb_flush_log_at_trx_commit AS flush_log,
                   @@log_bin AND @@binlog_format = 'STATEMENT' AS logs_statements
            """;

    private TargetChecks() {}

    static void addTo(List<Check> checks, MysqlConnection connection) throws SQLException {
        Login login = Login.of(connection);
        Grants grants = Grants.read(connection);
        checks.add(privileges(grants, login, FOR_OWN_DATABASE));
        checks.add(altering(grants, login));
        // MariaDB keeps a setting over a restart only in its option file.
        String set = connection.server().isMariaDb() ? "SET GLOBAL " : "SET PERSIST ";
        checks.addAll(Sql.one(
                connection,
                SETTINGS,
                row -> List.of(
                        Set.of("0", "OFF").contains(row.getString("read_only"))
                                ? Check.passed("read_only", "The server takes writes.")
                                : Check.failed(
                                        "read_only",
                                        ConnectionFault.SERVER_READ_ONLY.fault("The server is read-only."),
                                        set + "read_only = OFF"),
                        row.getBoolean("logs_statements")
                                ? Check.failed(
                                        "binlog_format",
                                        ConnectionFault.LOG_NOT_DETAILED.fault(
                                                "The target's binlog_format is STATEMENT, which cannot log what Tailrace writes."),
                                        set + "binlog_format = 'ROW'")
                                : Check.passed(
                                        "binlog_format", "The target's own binlog, if it has one, can log rows."),
                        row.getBoolean("local_infile")
                                ? Check.passed("local_infile", "Rows are loaded in bulk.")
                                : Check.warning(
                                        "local_infile",
                                        ConnectionFault.BULK_LOAD_OFF.fault(
                                                "local_infile is OFF, so rows go by INSERT instead of LOAD DATA."),
                                        set + "local_infile = ON"),
                        Set.of(1, 3).contains(row.getInt("flush_log"))
                                ? Check.passed("innodb_flush_log_at_trx_commit", "Commits are durable.")
                                : Check.warning(
                                        "innodb_flush_log_at_trx_commit",
                                        ConnectionFault.COMMITS_NOT_DURABLE.fault(
                                                "innodb_flush_log_at_trx_commit is " + row.getInt("flush_log")
                                                        + ", so a crash of the target may lose its last commits, and the pipeline may then need a reload."),
                                        set + "innodb_flush_log_at_trx_commit = 1"))));
    }

    /** On the database that {@code login} names. */
    static Check privileges(Grants grants, Login login, List<String> needed) {
        String subject = "Privileges on " + login.database();
        String lacking = String.join(", ", grants.lacking(login.database(), needed));
        return lacking.isEmpty()
                ? Check.passed(subject, "The user may write tables and keep the ledger.")
                : Check.failed(
                        subject,
                        ConnectionFault.PRIVILEGE_MISSING.fault(
                                "User " + login.account() + " lacks " + lacking + " on database " + login.database()
                                        + ".",
                                "Grant what it lacks."),
                        login.grant(lacking));
    }

    /** A pipeline runs without it until a table changes. */
    private static Check altering(Grants grants, Login login) {
        String subject = "ALTER on " + login.database();
        return grants.lacking(login.database(), List.of("ALTER")).isEmpty()
                ? Check.passed(subject, "Tables can follow the source's schema changes.")
                : Check.warning(
                        subject,
                        SchemaFault.ALTER_NOT_PERMITTED.fault("User " + login.account() + " lacks ALTER on database "
                                + login.database() + ", so a table whose columns change on the source will wait."),
                        login.grant("ALTER"));
    }
}
