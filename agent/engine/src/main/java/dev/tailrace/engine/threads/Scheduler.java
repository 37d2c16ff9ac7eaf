package dev.tailrace.engine.threads;

import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The engine's only way to time and to threads, so that a simulation can stand in for both. Every wait in the engine is a
 * {@link #waitUntil}, by a thread that holds no other monitor.
 */
public interface Scheduler {
    @SuppressWarnings("ClassInitializationDeadlock") // Nothing else makes one.
    Scheduler SYSTEM = new SystemScheduler();

    /** For showing to people. It may jump, so nothing is measured by it. */
    Instant now();

    /** As {@link System#nanoTime}. */
    long nanos();

    /** Runs work on a new thread, which does not keep the process alive. */
    void start(String name, Runnable work);

    /**
     * Waits on a monitor that the caller holds until the condition is true or the time is up, and returns which. The condition
     * changes nothing, and whoever makes it true notifies the monitor.
     */
    boolean waitUntil(Object monitor, BooleanSupplier condition, long millis);

    default long millisSince(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(nanos() - nanos);
    }
}
