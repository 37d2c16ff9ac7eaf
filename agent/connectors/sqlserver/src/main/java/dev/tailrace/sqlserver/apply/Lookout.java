package dev.tailrace.sqlserver.apply;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.connection.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Finds who blocks a session's slow statement. The server tells that only while the statement waits, so it is asked from another thread. */
final class Lookout {
    private static final String BLOCKER = """
            SELECT s.session_id, s.login_name, s.host_name, s.program_name
            FROM sys.dm_exec_requests r JOIN sys.dm_exec_sessions s ON s.session_id = r.blocking_session_id WHERE r.session_id = ?""";

    /** One statement's run. */
    private static final class Wait {

        volatile @Nullable String blocker;
    }

    private final Connections connections;
    private final int sessionId;
    private final Duration every;
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private volatile @Nullable Wait wait;

    Lookout(Connections connections, int sessionId, Duration every) {
        this.connections = connections;
        this.sessionId = sessionId;
        this.every = every;
    }

    void begin() {
        wait = new Wait();
        schedule();
    }

    void end() {
        wait = null;
    }

    /** The last that was seen to block the present statement, as a noun. */
    Optional<String> blocker() {
        return Optional.ofNullable(wait).map(present -> present.blocker);
    }

    /** A session that runs nothing has no timer, so none outlives it. */
    private void schedule() {
        Wait present = wait;
        if (present != null && scheduled.compareAndSet(false, true)) {
            CompletableFuture.delayedExecutor(every.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(() -> {
                        if (present.equals(wait)) {
                            Thread asking = new Thread(() -> look(present), "lookout");
                            asking.setDaemon(true);
                            asking.start();
                        } else {
                            reschedule();
                        }
                    });
        }
    }

    private void reschedule() {
        scheduled.set(false);
        schedule();
    }

    private void look(Wait present) {
        try {
            connections
                    .briefly(session -> Sql.list(
                            session,
                            BLOCKER,
                            row -> "session %d (login %s, host %s, program %s)"
                                    .formatted(row.getInt(1), row.getString(2), row.getString(3), row.getString(4)),
                            sessionId))
                    .forEach(found -> present.blocker = found);
        } catch (SQLException | FaultException e) {
            // The fault then goes without a name.
        } finally {
            reschedule();
        }
    }
}
