package dev.tailrace.engine.pipelines;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether a running pipeline has long had nothing to do. Its run and its watch then wake seldom. Whatever they would act on must stir
 * it, or bear being noticed {@link #PAUSE_MILLIS} late. It is safe for use by many threads.
 */
final class Stillness {
    /** Short of the silence after which a source counts as out of touch. */
    private static final long PAUSE_MILLIS = 8000;

    private static final long AFTER_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final LongSupplier nanos;

    private long since;

    /** Present while it is still. */
    private @Nullable Runnable waking;

    Stillness(LongSupplier nanos) {
        this.nanos = nanos;
        since = nanos.getAsLong();
    }

    /** Says that something is going on. */
    void stir() {
        Runnable wake;
        synchronized (this) {
            since = nanos.getAsLong();
            wake = waking;
            waking = null;
        }
        if (wake != null) {
            wake.run();
        }
    }

    /** Lets it become still, if it has long been left alone. The next stir then runs {@code wake}. */
    synchronized void settle(Runnable wake) {
        if (nanos.getAsLong() - since >= AFTER_NANOS) {
            waking = wake;
        }
    }

    /** How long to sleep, for someone who would otherwise look again after {@code usualMillis}. */
    synchronized long pause(long usualMillis) {
        return waking == null ? usualMillis : PAUSE_MILLIS;
    }
}
