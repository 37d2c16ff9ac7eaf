package dev.tailrace.engine.pipelines;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Spares a run that has long had nothing to do most of its ticks. Whatever a tick acts on must be among the signs, or come with a
 * nudge, or bear being noticed a few seconds late. It belongs to one thread.
 */
final class Stillness {
    private static final long AFTER_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long TICK_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final LongSupplier nanos;
    private List<?> signs = List.of();
    private long since;
    private long tickedAt;

    Stillness(LongSupplier nanos) {
        this.nanos = nanos;
        since = nanos.getAsLong();
    }

    /** Says that something is going on. */
    void stir() {
        since = nanos.getAsLong();
    }

    /** Whether the tick that is due may be left out, given how things stand. */
    boolean spares(List<?> now) {
        if (!now.equals(signs)) {
            signs = now;
            stir();
        }
        long time = nanos.getAsLong();
        if (time - since >= AFTER_NANOS && time - tickedAt < TICK_NANOS) {
            return true;
        }
        tickedAt = time;
        return false;
    }
}
