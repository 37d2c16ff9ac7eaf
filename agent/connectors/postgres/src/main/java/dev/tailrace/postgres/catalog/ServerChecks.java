package dev.tailrace.postgres.catalog;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLSocket;

/** What is asked of a server in either role. */
public final class ServerChecks {
    private static final int OLDEST = 14;
    private static final int NEWEST = 18;

    private ServerChecks() {}

    /** Adds the checks of one role. */
    @FunctionalInterface
    public interface RoleChecks {
        void addTo(List<Check> checks, CatalogView view) throws SQLException;
    }

    public static String identity(Connections connections) {
        return connections.with(
                "reading the server's identity",
                connection -> connection.server().identity().text());
    }

    /** The common checks and then the role's. What stops them is the last check, and keeps those before it. */
    public static List<Check> run(Connections connections, RoleChecks role) {
        List<Check> checks = new ArrayList<>();
        try (PostgresConnection connection = connections.open()) {
            checks.add(Check.passed(
                    "Connection",
                    connection.socket() instanceof SSLSocket ? "Logged in over TLS." : "Logged in without TLS."));
            checks.add(version(connection.majorVersion()));
            if (connection.majorVersion() >= OLDEST) {
                checks.add(writable(connection));
                try (CatalogView view = CatalogView.open(connection)) {
                    role.addTo(checks, view);
                }
            }
        } catch (SQLException e) {
            checks.add(Check.failed(
                    "Requirements",
                    connections
                            .faults()
                            .ofDefinition(e, "checking the requirements")
                            .fault()));
        } catch (FaultException e) {
            checks.add(Check.failed("Connection", e.fault()));
        }
        return checks;
    }

    static Check version(int version) {
        if (version >= OLDEST && version <= NEWEST) {
            return Check.passed("Version", "PostgreSQL " + version + ".");
        }
        Fault fault = ConnectionFault.SERVER_VERSION_UNSUPPORTED.fault(
                "The server is PostgreSQL " + version + ".", "Use PostgreSQL " + OLDEST + " to " + NEWEST + ".");
        return version < OLDEST ? Check.failed("Version", fault) : Check.warning("Version", fault);
    }

    private static Check writable(PostgresConnection connection) throws SQLException {
        String subject = "Primary";
        return Sql.one(
                connection,
                "SELECT pg_is_in_recovery(), current_setting('transaction_read_only')::bool, session_user",
                row -> {
                    if (row.getBoolean(1)) {
                        return Check.failed(
                                subject,
                                ConnectionFault.SERVER_READ_ONLY.fault(
                                        "The server is a standby, or is still recovering."));
                    }
                    if (row.getBoolean(2)) {
                        return Check.failed(
                                subject,
                                ConnectionFault.SERVER_READ_ONLY.fault("The user's transactions are read-only."),
                                "ALTER ROLE " + Sql.quote(row.getString(3))
                                        + " SET default_transaction_read_only = off");
                    }
                    return Check.passed(subject, "The server takes writes.");
                });
    }
}
