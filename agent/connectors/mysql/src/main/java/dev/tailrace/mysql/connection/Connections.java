package dev.tailrace.mysql.connection;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.connectors.jdbc.ConnectionFields;
import dev.tailrace.connectors.jdbc.JdbcConnections;
import dev.tailrace.connectors.jdbc.Line;
import dev.tailrace.connectors.jdbc.Resolver;
import dev.tailrace.spi.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The sessions on one MySQL or MariaDB database. */
public final class Connections extends JdbcConnections<MysqlConnection> {
    public static final ConnectionFields FIELDS = new ConnectionFields(3306);

    /**
     * Nothing that the server sets may change what is read, how it is spelled, or how long it may take. The time-outs are the
     * longest that a server on Windows takes.
     */
    private static final String SESSION = """
            SET NAMES utf8mb4, time_zone = '+00:00', lc_messages = 'en_US',
            sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION',
            autocommit = 1, completion_type = 0, sql_auto_is_null = 0, sql_safe_updates = 0, sql_quote_show_create = 1,
            sql_select_limit = 18446744073709551615, max_join_size = 18446744073709551615,
            net_read_timeout = 2147483, net_write_timeout = 2147483, wait_timeout = 2147483""";

    private static final String UNTRACKED = ", session_track_system_variables = '', session_track_schema = 0";

    private static final String MARIADB = """
            , max_statement_time = 0, idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0,
            idle_write_transaction_timeout = 0""";

    private static final String MYSQL = ", max_execution_time = 0, information_schema_stats_expiry = 0";

    /** The binlog has a generated primary key, whether or not the catalog shows it. */
    private static final String GENERATED_KEYS = ", show_gipk_in_create_table_and_information_schema = ON";

    private final Faults faults;
    private final Sentinel sentinel;
    private final AtomicReference<@Nullable String> identity = new AtomicReference<>();

    /** Neither connects nor judges the endpoint's fields. */
    public Connections(Endpoint endpoint) {
        this(endpoint, InetAddress::getAllByName, PATIENCE);
    }

    Connections(Endpoint endpoint, Resolver resolver, Duration patience) {
        super(endpoint, FIELDS, resolver, patience);
        this.faults = new Faults(endpoint.name());
        sentinel = new Sentinel(this::probe, patience.dividedBy(2));
    }

    @Override
    public Faults faults() {
        return faults;
    }

    /** The one database that the connection covers. */
    public String database() {
        return settings().database();
    }

    @Override
    public MysqlConnection open() {
        MysqlConnection session = logIn();
        identity.compareAndSet(null, session.serverIdentity());
        if (!session.serverIdentity().equals(identity.get())) {
            // A snapshot's sessions on a replica would miss what the primary's log says that they have seen.
            session.close();
            throw moved();
        }
        sentinel.guard(session);
        return session;
    }

    /** For a reader that has no session which could be cut. It does not wait, and goes by the latest look at the address. */
    public void requireUnmoved() {
        if (sentinel.hasMoved()) {
            throw moved();
        }
    }

    private MysqlConnection logIn() {
        return connect(line -> {
            Connection jdbc = Driver.connect(line, password());
            try (Statement statement = jdbc.createStatement()) {
                Server server = Server.of(jdbc.getMetaData().getDatabaseProductVersion());
                statement.execute(SESSION + settingsOf(server));
                return new MysqlConnection(
                        this, jdbc, line, server, ServerThread.current(statement), identity(server, statement));
            }
        });
    }

    private Sentinel.Finding probe() {
        try (MysqlConnection session = logIn()) {
            return session.serverIdentity().equals(identity.get())
                    ? Sentinel.Finding.SAME_SERVER
                    : Sentinel.Finding.ANOTHER_SERVER;
        } catch (FaultException e) {
            return e.fault().is(ConnectionFault.LOGIN_REJECTED)
                    ? Sentinel.Finding.LOGIN_REJECTED
                    : Sentinel.Finding.SAME_SERVER;
        }
    }

    private FaultException moved() {
        return ConnectionFault.CONNECTION_CUT.exception(
                faults.message("connecting", "its address leads to another server than it did a moment ago"),
                "After a fail-over, nothing. Otherwise give an address that leads to one server, and not to a balancer of several.");
    }

    /** The one server that all its sessions reach. One has been opened. */
    public String identity() {
        return requireNonNull(identity.get());
    }

    /** MariaDB keeps no identifier with its data. A restart changes none of what stands in for one, and two servers never share it all. */
    private static String identity(Server server, Statement statement) throws SQLException {
        String query = server.isMariaDb()
                ? "SELECT CONCAT_WS(' ', @@hostname, @@port, @@global.server_id, @@datadir)"
                : "SELECT @@server_uuid";
        try (ResultSet row = statement.executeQuery(query)) {
            row.next();
            return server.isMariaDb()
                    ? "mariadb/" + UUID.nameUUIDFromBytes(row.getBytes(1))
                    : "mysql/" + row.getString(1);
        }
    }

    @Override
    protected FaultException explain(Exception failure, Line line) {
        return LoginFailure.explain(faults, failure, line);
    }

    /** A statement that waits for a lock, or sends nothing yet, does not notice a cut. */
    @Override
    protected List<Runnable> cancellations(List<MysqlConnection> sessions) {
        sentinel.stop();
        List<ServerThread> threads =
                sessions.stream().map(MysqlConnection::thread).toList();
        return threads.isEmpty() ? List.of() : List.of(() -> kill(threads));
    }

    /** A server that turns the question down, as for want of room, is given the benefit of the doubt. */
    @Override
    protected boolean attends(MysqlConnection session) {
        Line line = newLine();
        try (Connection jdbc = Driver.connect(line, password());
                Statement statement = jdbc.createStatement()) {
            statement.execute(SESSION);
            return session.thread().isWorking(statement);
        } catch (SQLException e) {
            return e.getErrorCode() > 0;
        } catch (IOException e) {
            return false;
        } finally {
            line.cut();
        }
    }

    /** The line is never established, so its deadline bounds all of this. */
    private void kill(List<ServerThread> threads) {
        Line line = newLine();
        try (Connection jdbc = Driver.connect(line, password());
                Statement statement = jdbc.createStatement()) {
            statement.execute(SESSION);
            ServerThread.kill(statement, threads);
        } catch (SQLException | IOException e) {
            // The server is out of reach, and ends the sessions when it next writes to them or its keep-alive fails.
        } finally {
            line.cut();
        }
    }

    /** An older server gets far enough to be told that it is too old. */
    private static String settingsOf(Server server) {
        if (server.isMariaDb()) {
            return server.atLeast(10, 3, 1) ? UNTRACKED + MARIADB : "";
        }
        return (server.atLeast(8, 0, 3) ? UNTRACKED + MYSQL : "") + (server.atLeast(8, 0, 30) ? GENERATED_KEYS : "");
    }
}
