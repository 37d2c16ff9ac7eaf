package dev.tailrace.engine.pipelines;

import dev.tailrace.engine.threads.Scheduler;
import java.util.List;

/**
 * Spares a run that has long had nothing to do most of its ticks. Whatever a tick acts on must be among the signs, or come with a
 * nudge, or bear being noticed a few seconds late. It belongs to one thread.
 */
final class Stillness {
    private static final long AFTER_MILLIS = 30_000;
    private static final long TICK_MILLIS = 5000;

    private final Scheduler scheduler;
    private List<?> signs = List.of();
    private long since;
    private long tickedAt;

    Stillness(Scheduler scheduler) {
        this.scheduler = scheduler;
        since = scheduler.nanos();
    }

    /** Says that something is going on. */
    void stir() {
        since = scheduler.nanos();
    }

    /** Whether the tick that is due may be left out, given how things stand. */
    boolean spares(List<?> now) {
        if (!now.equals(signs)) {
            signs = now;
            stir();
        }
        if (scheduler.millisSince(since) >= AFTER_MILLIS && scheduler.millisSince(tickedAt) < TICK_MILLIS) {
            return true;
        }
        tickedAt = scheduler.nanos();
        return false;
    }
}
