package dev.tailrace.postgres.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.connectors.jdbc.ConnectionFields;
import dev.tailrace.connectors.jdbc.JdbcConnections;
import dev.tailrace.connectors.jdbc.Line;
import dev.tailrace.connectors.jdbc.LineSockets;
import dev.tailrace.connectors.jdbc.Resolver;
import dev.tailrace.connectors.jdbc.Settings;
import dev.tailrace.connectors.jdbc.Spare;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.spi.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The sessions on one PostgreSQL database. */
public final class Connections extends JdbcConnections<PostgresConnection> {
    public static final ConnectionFields FIELDS = new ConnectionFields(5432);

    /** The driver logs statements and servers' errors, which quote rows. A logger forgets its level unless it is held. */
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    /** Nothing that a role or a database sets may change what is read, how it is spelled, or how long it may take. */
    private static final String SESSION = """
            SET statement_timeout = 0; SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0;
            SET quote_all_identifiers = off; SET search_path = pg_catalog; SET row_security = off; SET default_transaction_isolation = 'read committed';
            SET client_min_messages = error; SET extra_float_digits = 3; SET IntervalStyle = postgres; SET TimeZone = 'UTC';
            SET standard_conforming_strings = on; SET bytea_output = hex;
            SET xmloption = content; SET array_nulls = on;
            SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3
            """;

    /** A process that waits for its client, while the client waits for it, has lost the way there. */
    private static final String AT_WORK = """
            SELECT EXISTS (SELECT FROM pg_stat_activity WHERE pid = ? AND coalesce(wait_event, '') NOT IN ('ClientRead', 'ClientWrite'))
            """;

    /** What a login meets when no server is there, as opposed to one that turns it away. */
    private static final List<ConnectionFault> UNANSWERED = List.of(
            ConnectionFault.CONNECTION_TIMED_OUT, ConnectionFault.CONNECTION_REFUSED, ConnectionFault.CONNECTION_CUT);

    static {
        DRIVER_LOG.setLevel(Level.OFF);
        DRIVER_LOG.setUseParentHandlers(false);
    }

    private final Faults faults;
    private final Spare<PostgresConnection> spare = new Spare<>();
    private final boolean oneServer;
    private final AtomicReference<@Nullable Server> first = new AtomicReference<>();

    /** Neither connects nor judges the endpoint's fields. */
    public Connections(Endpoint endpoint) {
        this(endpoint, InetAddress::getAllByName, PATIENCE);
    }

    Connections(Endpoint endpoint, Resolver resolver, Duration patience) {
        this(endpoint, resolver, patience, false);
    }

    private Connections(Endpoint endpoint, Resolver resolver, Duration patience, boolean oneServer) {
        super(endpoint, FIELDS, resolver, patience);
        this.faults = new Faults(endpoint.name());
        this.oneServer = oneServer;
    }

    /**
     * Sessions that all reach the server that the first did. Once that is restarted, promoted or replaced, a new session is a
     * transient fault, and the caller must begin again and find out what it has before it.
     */
    public static Connections toOneServer(Endpoint endpoint) {
        return new Connections(endpoint, InetAddress::getAllByName, PATIENCE, true);
    }

    @Override
    public Faults faults() {
        return faults;
    }

    /** A session that only asks questions, and so may be on a standby. */
    @Override
    public PostgresConnection open() {
        return connect("tailrace", false);
    }

    @Override
    public <T> T briefly(SqlFunction<PostgresConnection, T> work) throws SQLException {
        PostgresConnection connection =
                spare.take().filter(Connections::isAsItWas).orElseGet(this::open);
        T result;
        try {
            result = work.apply(connection);
        } catch (SQLException | RuntimeException | Error e) {
            connection.close();
            throw e;
        }
        try {
            Sql.execute(connection, "DISCARD ALL");
            spare.offer(connection);
        } catch (SQLException e) {
            connection.close();
        }
        return result;
    }

    /** Sets a spare session up again, or closes it. A promotion ends no session, so the server is asked who it is now. */
    private static boolean isAsItWas(PostgresConnection connection) {
        Server before = connection.server();
        try {
            setUp(connection);
            if (connection.server().equals(before)) {
                return true;
            }
        } catch (SQLException e) {
            // A new login says why.
        }
        connection.close();
        return false;
    }

    /** A session on a primary. */
    public PostgresConnection open(String applicationName) {
        PostgresConnection connection = connect(applicationName, false);
        if (connection.server().standby()) {
            connection.close();
        }
        requirePrimary(connection.server());
        return connection;
    }

    /** A walsender's session, which takes replication commands and SQL, both in the simple protocol only. */
    public PostgresConnection openReplication(String applicationName) {
        return connect(applicationName, true);
    }

    /** What the first session reached. One is opened if none has been. */
    public Server server() {
        Server known = first.get();
        return known != null ? known : with("connecting", PostgresConnection::server);
    }

    /** An address often moves to a standby before its promotion, so this fault is one to wait out. */
    public void requirePrimary(Server server) {
        if (server.standby()) {
            throw ConnectionFault.SERVER_UNAVAILABLE.exception(
                    faults.message("connecting", "the server is a standby that has not been promoted"),
                    "Promote it, or have the address lead to the primary. The pipeline then goes on by itself.");
        }
    }

    /** Asks the server, within the time that a login may take, whether a silent session's process is there and at work. */
    @Override
    public boolean attends(PostgresConnection session) {
        Line line = newLine();
        try (PostgresConnection asking = logIn(line, "tailrace", false)) {
            return asking.server().startedMicros() == session.server().startedMicros()
                    && Sql.one(asking, AT_WORK, row -> row.getBoolean(1), session.pid());
        } catch (SQLException | IOException e) {
            return UNANSWERED.stream().noneMatch(explain(e, line).fault()::is);
        } finally {
            line.cut();
        }
    }

    @Override
    protected FaultException explain(Exception failure, Line line) {
        return new LoginFailure(faults, line).explain(failure);
    }

    @Override
    protected List<Runnable> cancellations(List<PostgresConnection> sessions) {
        return sessions.stream().<Runnable>map(session -> session::cancel).toList();
    }

    private PostgresConnection connect(String applicationName, boolean replication) {
        PostgresConnection connection = connect(line -> logIn(line, applicationName, replication));
        first.compareAndSet(null, connection.server());
        if (oneServer && !connection.server().equals(first.get())) {
            connection.close();
            spare.take().ifPresent(PostgresConnection::close);
            throw ConnectionFault.CONNECTION_CUT.exception(
                    faults.message(
                            "connecting", "the server was restarted or promoted, or the address now leads to another"),
                    "If it recurs, give an address that leads to one server, and not to a balancer of several.");
        }
        return connection;
    }

    private PostgresConnection logIn(Line line, String applicationName, boolean replication)
            throws SQLException, IOException {
        Settings settings = line.settings();
        String url = "jdbc:postgresql://" + settings.address() + "/" + URLEncoder.encode(settings.database(), UTF_8);
        Connection jdbc = LineSockets.connect(
                line,
                sockets -> requireNonNull(new org.postgresql.Driver()
                        .connect(url, properties(settings, sockets, applicationName, replication))));
        PostgresConnection connection = new PostgresConnection(this, jdbc, line);
        setUp(connection);
        return connection;
    }

    private Properties properties(Settings settings, String sockets, String applicationName, boolean replication) {
        Properties properties = new Properties();
        properties.setProperty("user", settings.user());
        // Given no password at all, the driver would look in ~/.pgpass.
        properties.setProperty("password", password());
        properties.setProperty("ApplicationName", applicationName);
        properties.setProperty("sslmode", settings.verified() ? "verify-full" : "prefer");
        properties.setProperty("gssEncMode", "disable");
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("tcpNoDelay", "true");
        properties.setProperty("logServerErrorDetail", "false");
        properties.setProperty("assumeMinServerVersion", "9.4");
        // The line's own deadline bounds the whole login, so the driver's time-outs for its steps are off.
        properties.setProperty("connectTimeout", "0");
        properties.setProperty("sslResponseTimeout", "0");
        // With a login time-out, the driver would connect on a thread of its own.
        properties.setProperty("loginTimeout", "0");
        properties.setProperty("socketFactory", sockets);
        properties.setProperty("sslfactory", sockets);
        if (replication) {
            properties.setProperty("replication", "database");
            properties.setProperty("preferQueryMode", "simple");
        }
        return properties;
    }

    /** A server from version 10 on gets far enough to be told that it is too old. */
    private static void setUp(PostgresConnection connection) throws SQLException {
        int version = connection.majorVersion();
        Sql.execute(
                connection,
                (version >= 17 ? "SET transaction_timeout = 0; " : "")
                        + (version >= 14 ? "SET idle_session_timeout = 0; SET jit = off; " : "")
                        + SESSION);
        connection.identify();
    }
}
