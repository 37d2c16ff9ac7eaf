package dev.tailrace.engine.threads;

import dev.tailrace.api.faults.ApplianceFault;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The machine's clocks and threads. */
final class SystemScheduler implements Scheduler {
    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public void start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public boolean waitUntil(Object monitor, BooleanSupplier condition, long millis) {
        long start = System.nanoTime();
        long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
        try {
            while (!condition.getAsBoolean()) {
                long left = nanos - (System.nanoTime() - start);
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(monitor, left);
            }
            return true;
        } catch (InterruptedException e) {
            // Only an agent that shuts down interrupts, and only a job's thread.
            Thread.currentThread().interrupt();
            throw ApplianceFault.AGENT_INTERRUPTED.exception("The agent is shutting down.");
        }
    }
}
