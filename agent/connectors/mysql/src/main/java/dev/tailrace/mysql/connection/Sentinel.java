package dev.tailrace.mysql.connection;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * Logs in afresh now and then while sessions are open, and cuts them when the address no longer leads to their server.
 *
 * <p>A primary that was left running after a fail-over goes on answering its old sessions, and only a new login shows that.
 */
final class Sentinel {
    /** What a new login came to. */
    enum Finding {
        /** Or nothing that speaks against the open sessions, as when the login fails. */
        SAME_SERVER,
        ANOTHER_SERVER,
        /** Trying on could lock the account. */
        LOGIN_REJECTED
    }

    private final Supplier<Finding> logIn;
    private final Executor later;
    private final Set<MysqlConnection> sessions = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean due = new AtomicBoolean();
    private volatile boolean stopped;
    private volatile boolean moved;

    Sentinel(Supplier<Finding> logIn, Duration interval) {
        this.logIn = logIn;
        later = CompletableFuture.delayedExecutor(interval.toMillis(), TimeUnit.MILLISECONDS, task -> {
            Thread thread = new Thread(task, "sentinel");
            thread.setDaemon(true);
            thread.start();
        });
    }

    void guard(MysqlConnection session) {
        sessions.removeIf(MysqlConnection::isClosed);
        sessions.add(session);
        lookLater();
    }

    /** It keeps looking for as long as this is asked. */
    boolean hasMoved() {
        lookLater();
        return moved;
    }

    void stop() {
        stopped = true;
    }

    private void lookLater() {
        if (!stopped && due.compareAndSet(false, true)) {
            later.execute(this::look);
        }
    }

    private void look() {
        List<MysqlConnection> guarded = List.copyOf(sessions);
        Finding finding = stopped ? Finding.SAME_SERVER : logIn.get();
        moved = finding == Finding.ANOTHER_SERVER;
        if (moved) {
            guarded.forEach(MysqlConnection::cut);
            guarded.forEach(sessions::remove);
        } else if (finding == Finding.LOGIN_REJECTED) {
            stop();
        }
        due.set(false);
        sessions.removeIf(MysqlConnection::isClosed);
        if (!sessions.isEmpty()) {
            lookLater();
        }
    }
}
