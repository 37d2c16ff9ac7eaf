package dev.tailrace.sqlserver.connection;

import dev.tailrace.api.engines.Field;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.connectors.jdbc.ConnectionFields;
import dev.tailrace.connectors.jdbc.JdbcConnections;
import dev.tailrace.connectors.jdbc.Line;
import dev.tailrace.spi.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The sessions on one SQL Server database. */
public final class Connections extends JdbcConnections<Session> {
    public static final ConnectionFields FIELDS = new ConnectionFields(1433);

    /** Nothing that the server or the login sets may change what is read, or how it is spelled. */
    private static final String SESSION = """
            SET LANGUAGE us_english; SET ARITHABORT ON; SET XACT_ABORT ON; SET NOCOUNT OFF; SET TEXTSIZE 2147483647; SET LOCK_TIMEOUT 30000""";

    private final Endpoint endpoint;
    private final Faults faults;
    private final Entra entra;

    /** Once it has turned out that a server which need not offer TLS does not. */
    private volatile boolean plain;

    /** Neither connects nor judges the endpoint's fields. */
    public Connections(Endpoint endpoint) {
        this(endpoint, Entra.AUTHORITY);
    }

    Connections(Endpoint endpoint, URI authority) {
        super(endpoint, FIELDS, InetAddress::getAllByName, PATIENCE);
        this.endpoint = endpoint;
        faults = new Faults(endpoint.name());
        entra = new Entra(endpoint, authority);
    }

    /** {@link #FIELDS}, and those of the sign-in and the column keys. */
    public static List<Field> allFields() {
        return Stream.concat(
                        FIELDS.all().stream(),
                        Stream.of(SignIn.FIELD, Entra.TENANT, ColumnKeys.STORE, ColumnKeys.PASSWORD_FILE))
                .toList();
    }

    public boolean hasColumnKeys() {
        return ColumnKeys.areGiven(endpoint);
    }

    @Override
    public Faults faults() {
        return faults;
    }

    @Override
    public Session open() {
        return open(Map.of());
    }

    /** One whose driver encrypts for Always Encrypted columns, if the connection has their keys. */
    public Session openEncrypting() {
        return open(hasColumnKeys() ? ColumnKeys.properties(endpoint) : Map.of());
    }

    private Session open(Map<String, String> more) {
        String credential = credential();
        boolean encrypted = !plain;
        try {
            return connect(line -> logIn(line, credential, encrypted, more));
        } catch (FaultException e) {
            if (!encrypted || settings().verified() || !e.fault().is(ConnectionFault.TLS_NOT_OFFERED)) {
                throw e;
            }
            plain = true;
            return connect(line -> logIn(line, credential, false, more));
        }
    }

    private String credential() {
        return SignIn.of(this) == SignIn.ENTRA ? entra.token(settings(), password()) : password();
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
            Driver.connect(line, SignIn.of(this), credential(), !plain, Map.of())
                    .close();
            return true;
        } catch (SQLException e) {
            return e.getErrorCode() > 0;
        } catch (FaultException e) {
            // That Entra ID gives no token says nothing of the server.
            return true;
        } finally {
            line.cut();
        }
    }

    private Session logIn(Line line, String credential, boolean encrypted, Map<String, String> more)
            throws SQLException, IOException {
        Connection jdbc = Driver.connect(line, SignIn.of(this), credential, encrypted, more);
        try (Statement statement = jdbc.createStatement()) {
            statement.execute(SESSION);
            try (ResultSet row = statement.executeQuery(Server.QUERY)) {
                row.next();
                return new Session(this, jdbc, line, Server.read(row), encrypted);
            }
        }
    }
}
