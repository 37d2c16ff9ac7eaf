package dev.tailrace.connectors.jdbc;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a session that has answered one question for the moment in which the next usually comes. A start asks a dozen, and each
 * login costs several round trips and a server process whose caches are cold. It is safe for use by many threads.
 */
public final class Spare<S extends JdbcSession> {
    private static final long KEPT_MILLIS = 250;

    /** Only a new login notices that the address has come to lead to another server. */
    private static final long OLDEST_MILLIS = 2000;

    /** One offer, since the same session may be offered again before the time of an earlier offer is up. */
    private static final class Offer<S> {
        final S session;

        Offer(S session) {
            this.session = session;
        }
    }

    private final AtomicReference<@Nullable Offer<S>> kept = new AtomicReference<>();

    /** The session is as it was after its login. It is closed unless it is taken in time. */
    public void offer(S session) {
        Offer<S> offer = new Offer<>(session);
        if (session.ageMillis() > OLDEST_MILLIS || !kept.compareAndSet(null, offer)) {
            session.close();
            return;
        }
        CompletableFuture.delayedExecutor(KEPT_MILLIS, TimeUnit.MILLISECONDS).execute(() -> {
            if (kept.compareAndSet(offer, null)) {
                session.close();
            }
        });
    }

    /** It may have been cut meanwhile. */
    public Optional<S> take() {
        return Optional.ofNullable(kept.getAndSet(null)).map(offer -> offer.session);
    }
}
