package dev.tailrace.samples.stage;

import dev.tailrace.testkit.machine.Waiting;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits as long as a benchmark may need to. */
public final class Polling {
    public static final Duration LIMIT = Duration.ofMinutes(15);

    private Polling() {}

    /** For a moment that is being timed. */
    public static void often(String what, BooleanSupplier condition) {
        poll(what, condition, Duration.ofMillis(5));
    }

    public static void seldom(String what, BooleanSupplier condition) {
        poll(what, condition, Duration.ofMillis(100));
    }

    private static void poll(String what, BooleanSupplier condition, Duration interval) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > LIMIT.toNanos()) {
                throw new IllegalStateException("Waited " + LIMIT.toMinutes() + " minutes in vain for " + what + ".");
            }
            Waiting.sleep(interval);
        }
    }
}
