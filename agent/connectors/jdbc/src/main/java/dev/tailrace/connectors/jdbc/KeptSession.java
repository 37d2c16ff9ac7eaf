package dev.tailrace.connectors.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One session for work that recurs. It is opened on first use, and again after a failure. It is safe for use by many threads. */
public final class KeptSession<S extends JdbcSession> implements AutoCloseable {
    /** Opens a session and sets it up. */
    @FunctionalInterface
    public interface Opener<S> {
        S open() throws SQLException;
    }

    private final JdbcFaults faults;
    private final Opener<S> opener;
    private @Nullable S open;

    /** Closing the connections closes it. */
    public KeptSession(JdbcConnections<S> connections) {
        this(connections.faults(), connections::open);
    }

    public KeptSession(JdbcFaults faults, Opener<S> opener) {
        this.faults = faults;
        this.opener = opener;
    }

    /** A session that has lain idle may have been cut, so work that fails on one is tried once more on a new one. */
    public synchronized <T> T with(String doing, SqlFunction<S, T> work) {
        if (open != null) {
            try {
                return work.apply(open);
            } catch (SQLException e) {
                close();
            }
        }
        return once(doing, work);
    }

    /** For work that is too long, or changes too much, to be tried again. A failure ends the session, and with it any transaction. */
    public synchronized <T> T once(String doing, SqlFunction<S, T> work) {
        try {
            S session = open == null ? opener.open() : open;
            open = session;
            return work.apply(session);
        } catch (SQLException e) {
            close();
            throw faults.of(e, doing);
        }
    }

    /** The next use opens another. */
    @Override
    public synchronized void close() {
        if (open != null) {
            open.close();
            open = null;
        }
    }
}
