package dev.tailrace.engine.load;

import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.engine.threads.Turnstile;
import dev.tailrace.spi.source.Snapshot;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares snapshots among the tables of a load. Each table keeps one from its first range to its last. Tables that begin close
 * together share theirs, which saves connections; later ones get a new one, so that the source can clean up behind the old.
 */
final class Snapshots implements AutoCloseable {
    private static final long SHARED_MILLIS = TimeUnit.MINUTES.toMillis(1);

    /** A source may need a connection for every worker in each. */
    private static final int MOST_OPEN = 2;

    private final Supplier<Snapshot> opener;
    private final Scheduler scheduler;
    private final Turnstile turnstile;

    // Behind the turnstile.
    private final Map<Snapshot, Integer> users = new LinkedHashMap<>();
    private @Nullable Snapshot newest;
    private long openedAt;

    Snapshots(Supplier<Snapshot> opener, Scheduler scheduler) {
        this.opener = opener;
        this.scheduler = scheduler;
        turnstile = new Turnstile(scheduler);
    }

    Snapshot acquire() {
        return turnstile.get(() -> {
            Snapshot snapshot = newest;
            if (snapshot == null || (scheduler.millisSince(openedAt) > SHARED_MILLIS && users.size() < MOST_OPEN)) {
                Snapshot old = snapshot;
                snapshot = opener.get();
                openedAt = scheduler.nanos();
                newest = snapshot;
                // Being the newest counts as a use.
                users.put(snapshot, 1);
                if (old != null) {
                    drop(old);
                }
            }
            users.merge(snapshot, 1, Integer::sum);
            return snapshot;
        });
    }

    void release(Snapshot snapshot) {
        turnstile.run(() -> drop(snapshot));
    }

    @Override
    public void close() {
        turnstile.run(() -> {
            users.keySet().forEach(Snapshot::close);
            users.clear();
        });
    }

    private void drop(Snapshot snapshot) {
        if (users.merge(snapshot, -1, Integer::sum) == 0) {
            users.remove(snapshot);
            snapshot.close();
        }
    }
}
