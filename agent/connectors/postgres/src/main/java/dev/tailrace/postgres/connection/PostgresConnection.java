package dev.tailrace.postgres.connection;

import static java.util.Objects.requireNonNull;

import dev.tailrace.connectors.jdbc.JdbcSession;
import dev.tailrace.connectors.jdbc.Line;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.QueryExecutor;

/** One session on a server. Whoever speaks on its {@link #socket} must read up to the server's ReadyForQuery. */
public final class PostgresConnection extends JdbcSession {
    private final QueryExecutor driver;
    private @Nullable Server server;
    private int pid;

    PostgresConnection(Connections owner, Connection jdbc, Line line) throws SQLException, SocketException {
        super(owner, jdbc, line);
        this.driver = jdbc.unwrap(BaseConnection.class).getQueryExecutor();
    }

    public int majorVersion() {
        return driver.getServerVersionNum() / 10_000;
    }

    /** As it was when the session was set up. */
    public Server server() {
        return requireNonNull(server);
    }

    int pid() {
        return pid;
    }

    /** Ends the login. */
    void identify() throws SQLException {
        Map.Entry<Server, Integer> found =
                Sql.one(this, Server.QUERY, row -> Map.entry(Server.of(row), row.getInt("pid")));
        server = found.getKey();
        pid = found.getValue();
    }

    /** Asks the server to give up what this session runs, which a backend that waits would not do for a cut alone. */
    void cancel() {
        try {
            driver.sendQueryCancel();
        } catch (SQLException e) {
            // The server is out of reach, and ends the session when its keep-alive fails.
        }
    }
}
