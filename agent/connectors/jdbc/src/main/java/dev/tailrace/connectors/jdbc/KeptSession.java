package dev.tailrace.connectors.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One session for short questions that recur. It is opened on first use, and again after a failure. It is safe for use by many threads. */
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
        S kept = open;
        try {
            S session = kept == null ? opener.open() : kept;
            open = session;
            return work.apply(session);
        } catch (SQLException e) {
            close();
            if (kept == null) {
                throw faults.of(e, doing);
            }
            return with(doing, work);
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
