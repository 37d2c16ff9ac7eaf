package dev.tailrace.mysql.connection;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A session as the server lists it. Numbers are given out again after a restart, and by every server behind one address, so
 * only the number and the peer together tell a session.
 *
 * @param peer the agent's address and port, as the server sees them
 */
record ServerThread(long id, String peer) {
    /** MySQL's view of the same fails while any statement in it holds bytes that are not utf8mb3. */
    private static final String LIST = "SHOW PROCESSLIST";

    /** As MySQL and MariaDB say that a statement waits for its peer. */
    private static final Set<String> ON_THE_NETWORK =
            Set.of("Sending to client", "Receiving from client", "Writing to net", "Reading from net");

    private static final int NO_SUCH_THREAD = 1094;
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final int POLLS = 400;

    static ServerThread current(Statement statement) throws SQLException {
        long own;
        try (ResultSet row = statement.executeQuery("SELECT CONNECTION_ID()")) {
            own = row.next() ? row.getLong(1) : 0;
        }
        return list(statement).stream()
                .filter(thread -> thread.id == own)
                .findFirst()
                .orElse(new ServerThread(0, ""));
    }

    /** Whether it runs a statement, and is not itself waiting for the agent. One that was never listed is assumed to. */
    boolean isWorking(Statement statement) throws SQLException {
        try (ResultSet row = statement.executeQuery(LIST)) {
            while (row.next()) {
                if (equals(of(row))) {
                    return !"Sleep".equals(row.getString("Command"))
                            && !ON_THE_NETWORK.contains(String.valueOf(row.getString("State")));
                }
            }
        }
        return id == 0;
    }

    /** Kills those that still run, and waits a little for them to let go of their locks. A user may kill its own. */
    static void kill(Statement statement, List<ServerThread> threads) throws SQLException {
        for (ServerThread thread : running(statement, threads)) {
            try {
                statement.execute("KILL " + thread.id);
            } catch (SQLException e) {
                if (e.getErrorCode() != NO_SUCH_THREAD) {
                    throw e;
                }
            }
        }
        for (int poll = 0; poll < POLLS && !running(statement, threads).isEmpty(); poll++) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private static List<ServerThread> running(Statement statement, List<ServerThread> threads) throws SQLException {
        return list(statement).stream().filter(threads::contains).toList();
    }

    private static ServerThread of(ResultSet row) throws SQLException {
        return new ServerThread(row.getLong("Id"), row.getString("Host"));
    }

    private static List<ServerThread> list(Statement statement) throws SQLException {
        List<ServerThread> threads = new ArrayList<>();
        try (ResultSet row = statement.executeQuery(LIST)) {
            while (row.next()) {
                threads.add(of(row));
            }
        }
        return threads;
    }
}
