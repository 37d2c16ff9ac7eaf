package dev.tailrace.samples.faults;

import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.Sql;
import dev.tailrace.testkit.sql.SqlFailure;
import dev.tailrace.testkit.sql.SqlSession;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Repeats a step on a thread of its own, and connects again whenever its server has gone. */
final class Client implements AutoCloseable {
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(100);

    private final CompletableFuture<Void> running;
    private volatile boolean closed;
    private volatile String trouble = "";

    Client(Database database, Consumer<Sql> step) {
        running = Background.run(() -> {
            while (!closed) {
                try (SqlSession session = database.session()) {
                    while (!closed) {
                        step.accept(session);
                        trouble = "";
                    }
                } catch (SqlFailure e) {
                    trouble = String.valueOf(e.getMessage());
                    Waiting.sleep(BETWEEN_TRIES);
                }
            }
        });
    }

    /** Why its latest step failed; empty if it did not. */
    String trouble() {
        return trouble;
    }

    /** Throws whatever has ended it. */
    void check() {
        if (running.isDone()) {
            Background.join(running);
        }
    }

    @Override
    public void close() {
        closed = true;
        Background.join(running);
    }
}
