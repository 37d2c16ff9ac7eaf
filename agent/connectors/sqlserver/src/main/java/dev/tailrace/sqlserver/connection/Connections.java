package dev.tailrace.sqlserver.connection;

import java.sql.Connection;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.connectors.jdbc.ConnectionFields;
import dev.tailrace.spi.Endpoint;
import dev.tailrace.api.faults.FaultException;
import java.io.IOException;
import java.net.InetAddress;
import dev.tailrace.connectors.jdbc.JdbcConnections;
import dev.tailrace.connectors.jdbc.Line;
import java.util.List;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The sessions on one SQL Server database. */
public final class Connections extends JdbcConnections<Session> {
    public static final ConnectionFields FIELDS = new ConnectionFields(1433);

    /** Nothing that the server or the login sets may change what is read, or how it is spelled. */
    private static final String SESSION = """
            SET LANGUAGE us_english; SET ARITHABORT ON; SET XACT_ABORT ON; SET NOCOUNT OFF; SET TEXTSIZE 2147483647; SET LOCK_TIMEOUT 30000""";

    private final Faults faults;

    /** Once it has turned out that a server which need not offer TLS does not. */
    private volatile boolean plain;

    /** Neither connects nor judges the endpoint's fields. */
    public Connections(Endpoint endpoint) {
        super(endpoint, FIELDS, InetAddress::getAllByName, PATIENCE);
        faults = new Faults(endpoint.name());
    }

    @Override
    public Faults faults() {
        return faults;
    }

    @Override
    public Session open() {
        try {
            return connect(this::logIn);
        } catch (FaultException e) {
            if (plain || settings().verified() || !e.fault().is(ConnectionFault.TLS_NOT_OFFERED)) {
                throw e;
            }
            plain = true;
            return connect(this::logIn);
        }
    }

    @Override
    protected FaultException explain(Exception failure, Line line) {
        return faults.ofLogin(failure, line);
    }

    /** The server gives up a statement as soon as its connection is cut. */
    @Override
    protected List<Runnable> cancellations(List<Session> sessions) {
        return List.of();
    }

    /** Not every login may see other sessions, so a server that still answers is given the benefit of the doubt. */
    @Override
    protected boolean attends(Session session) {
        Line line = newLine();
        try {
            Driver.connect(line, SignIn.of(this), password(), !plain).close();
            return true;
        } catch (SQLException e) {
            return e.getErrorCode() > 0;
        } finally {
            line.cut();
        }
    }

    private Session logIn(Line line) throws SQLException, IOException {
        boolean encrypted = !plain;
        Connection jdbc = Driver.connect(line, SignIn.of(this), password(), encrypted);
        try (Statement statement = jdbc.createStatement()) {
            statement.execute(SESSION);
            try (ResultSet row = statement.executeQuery(Server.QUERY)) {
                row.next();
                return new Session(this, jdbc, line, Server.read(row), encrypted);
            }
        }
    }
}
