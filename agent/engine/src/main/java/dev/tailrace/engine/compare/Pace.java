package dev.tailrace.engine.compare;

import dev.tailrace.engine.threads.Crew;
import java.util.concurrent.CancellationException;
import java.util.function.LongSupplier;

/**
 * Holds one side's reading to a rate. It rests between ranges, where no table is locked, and inside one only when that is long.
 * It belongs to one thread at a time.
 */
final class Pace {
    /** More than a small range has. */
    private static final int BURST_ROWS = 150_000;

    private static final long LONGEST_REST_MILLIS = 1000;

    private final Crew crew;
    private final LongSupplier rowsPerSecond;
    private long since;
    private double owed;

    /** The rate may change at any time. At 0 there is no limit. */
    Pace(Crew crew, LongSupplier rowsPerSecond) {
        this.crew = crew;
        this.rowsPerSecond = rowsPerSecond;
        since = crew.scheduler().nanos();
    }

    /** Notes rows that were read, and throws {@link CancellationException} when the crew is stopping. */
    void count(long rows) {
        owed += rows;
        if (crew.isStopping() || owed >= BURST_ROWS + 1000) {
            restUntil(BURST_ROWS);
        }
    }

    /** Rests until all that was read is within the rate. */
    void rest() {
        restUntil(0);
    }

    private void restUntil(long debt) {
        while (!crew.isStopping()) {
            long rate = rowsPerSecond.getAsLong();
            long now = crew.scheduler().nanos();
            owed = rate <= 0 ? 0 : Math.max(0, owed - (now - since) / 1e9 * rate);
            since = now;
            if (owed <= debt) {
                return;
            }
            crew.rest((long) Math.min(LONGEST_REST_MILLIS, Math.ceil((owed - debt) * 1000 / rate)));
        }
        throw new CancellationException();
    }
}
