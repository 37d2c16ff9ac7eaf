package dev.tailrace.sqlserver.prepare;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What is asked of a database that takes changes. */
final class TargetChecks {
    private static final String ON_DATABASE = "SELECT HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', ?)";
    private static final String ON_SERVER = "SELECT HAS_PERMS_BY_NAME(NULL, NULL, ?)";
    private static final String OPTIONS =
            "SELECT is_read_committed_snapshot_on, snapshot_isolation_state, delayed_durability FROM sys.databases WHERE name = DB_NAME()";

    private static final List<String> TO_WRITE =
            List.of("SELECT", "INSERT", "UPDATE", "DELETE", "CREATE TABLE", "ALTER ANY SCHEMA", "VIEW DEFINITION");
    private static final int FORCED = 2;

    private record Options(boolean versionedReads, boolean snapshots, boolean delayed) {}

    private TargetChecks() {}

    static void addTo(List<Check> checks, Session session, Service service) throws SQLException {
        Optional<Fault> refusal = service.refusal(session);
        checks.add(refusal.map(fault -> Check.failed("Edition", fault))
                .orElse(Check.passed("Edition", "It takes writes.")));
        if (refusal.isPresent()) {
            return;
        }
        String user = Sql.quote(Sql.<String>one(session, "SELECT USER_NAME()", row -> row.getString(1)));
        List<String> lacking = lacking(session, ON_DATABASE, TO_WRITE);
        checks.add(
                lacking.isEmpty()
                        ? Check.passed("Permissions", "The user may create and write tables.")
                        : Check.failed(
                                "Permissions",
                                ConnectionFault.PRIVILEGE_MISSING.fault(
                                        "The user lacks " + String.join(", ", lacking) + "."),
                                grant(lacking, user)));
        checks.add(sessions(session, user));

        Options options = Sql.one(
                session, OPTIONS, row -> new Options(row.getBoolean(1), row.getInt(2) == 1, row.getInt(3) == FORCED));
        checks.add(
                options.versionedReads()
                        ? Check.passed("Readers", "They see whole transactions, and do not wait.")
                        : Check.warning(
                                "Readers",
                                ConnectionFault.ROW_VERSIONS_OFF.fault(
                                        "READ_COMMITTED_SNAPSHOT is off, so readers and the pipeline wait for each other, and a query may see part of a transaction."),
                                "ALTER DATABASE CURRENT SET READ_COMMITTED_SNAPSHOT ON"));
        checks.add(
                options.snapshots()
                        ? Check.passed("Compare", "It can read one state of the database.")
                        : Check.warning(
                                "Compare",
                                ConnectionFault.ROW_VERSIONS_OFF.fault(
                                        "ALLOW_SNAPSHOT_ISOLATION is off, so this target cannot be compared."),
                                "ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON"));
        checks.add(
                options.delayed()
                        ? Check.warning(
                                "Durability",
                                ConnectionFault.COMMITS_NOT_DURABLE.fault("DELAYED_DURABILITY is FORCED."),
                                "ALTER DATABASE CURRENT SET DELAYED_DURABILITY = ALLOWED")
                        : Check.passed("Durability", "A commit waits for the log."));
    }

    private static Check sessions(Session session, String user) throws SQLException {
        boolean single = session.server().isSingleDatabase();
        List<String> lacking = single
                ? lacking(session, ON_DATABASE, List.of("VIEW DATABASE STATE", "KILL DATABASE CONNECTION"))
                : lacking(session, ON_SERVER, List.of("VIEW SERVER STATE", "ALTER ANY CONNECTION"));
        if (lacking.isEmpty()) {
            return Check.passed("Sessions", "The user may name a blocking session, and end its own earlier ones.");
        }
        return Check.warning(
                "Sessions",
                ConnectionFault.PRIVILEGE_MISSING.fault(
                        "The user lacks " + String.join(", ", lacking)
                                + ". It takes both to end a session that a frozen agent left, and the first to name a blocking reader."),
                single
                        ? grant(lacking, user)
                        : "USE master; "
                                + grant(
                                        lacking,
                                        Sql.quote(Sql.<String>one(
                                                session, "SELECT SUSER_SNAME()", row -> row.getString(1)))));
    }

    private static List<String> lacking(Session session, String query, List<String> permissions) throws SQLException {
        List<String> lacking = new ArrayList<>();
        for (String permission : permissions) {
            if (Sql.number(session, query, permission) == 0) {
                lacking.add(permission);
            }
        }
        return lacking;
    }

    private static String grant(List<String> permissions, String to) {
        return "GRANT " + String.join(", ", permissions) + " TO " + to;
    }
}
