package dev.tailrace.sqlserver.prepare;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.sqlserver.connection.Server;
import dev.tailrace.sqlserver.connection.ServerChecks;
import dev.tailrace.sqlserver.connection.Session;
import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;

/** The products that take changes, each under its own engine's name. */
public enum Service {
    SQL_SERVER("sqlserver", "SQL Server"),
    AZURE_SQL("azuresql", "Azure SQL"),
    FABRIC("fabric-sql", "SQL database in Fabric");

    /** Also a warehouse's, and that of Synapse's serverless pools. */
    private static final int ANALYTICS_ENDPOINT = 11;

    private final String engine;
    private final String title;

    Service(String engine, String title) {
        this.engine = engine;
        this.title = title;
    }

    public String engine() {
        return engine;
    }

    public String title() {
        return title;
    }

    /** Why the database that answered cannot be written as this service, if it cannot. */
    public Optional<Fault> refusal(Session session) throws SQLException {
        int edition = session.server().edition();
        if (edition == ANALYTICS_ENDPOINT) {
            return Optional.of(
                    ConnectionFault.SERVER_READ_ONLY.fault(
                            "The server is a SQL analytics endpoint, which is read-only, or a warehouse.",
                            "Connect to the SQL database itself, whose host ends in database.fabric.microsoft.com, with the engine fabric-sql."));
        }
        if (!is(session.server())) {
            return Optional.of(
                    ConnectionFault.SERVER_VERSION_UNSUPPORTED.fault(
                            "The server is " + session.server() + ", and the connection's engine is " + engine + ".",
                            Stream.of(values())
                                    .filter(service -> service.is(session.server()))
                                    .map(service -> "Give the connection the engine " + service.engine + ".")
                                    .findFirst()
                                    .orElse(
                                            "Use SQL Server, Azure SQL Database, Azure SQL Managed Instance or SQL database in Fabric.")));
        }
        return ServerChecks.isReadOnly(session)
                ? Optional.of(ConnectionFault.SERVER_READ_ONLY.fault("The database is read-only."))
                : Optional.empty();
    }

    public void require(Session session) throws SQLException {
        Optional<Fault> refusal = refusal(session);
        if (refusal.isPresent()) {
            throw new FaultException(refusal.get());
        }
    }

    private boolean is(Server server) {
        return switch (this) {
            case SQL_SERVER -> !server.isHosted();
            case AZURE_SQL ->
                server.edition() == Server.AZURE_SQL_DATABASE || server.edition() == Server.MANAGED_INSTANCE;
            case FABRIC -> server.edition() == Server.FABRIC_SQL_DATABASE;
        };
    }
}
