package dev.tailrace.postgres.capture;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how long a reader that is far behind lets messages gather. Until the receive buffer is full each of them is a packet, so
 * a slow sender needs a long pause to gain anything. A fast one, or one with a small buffer of its own, would stand still for most
 * of that. The reader cannot see which it has, so it uses the pause that has lately brought more, and now and then tries the other.
 */
final class Pauses {
    static final long SHORT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    static final long LONG_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

    private static final int TRIAL_EVERY = 8;

    private final Yield ofShort = new Yield(SHORT_NANOS);
    private final Yield ofLong = new Yield(LONG_NANOS);

    private @Nullable Yield current;
    private long beganAt;
    private long bytes;
    private int count;

    void read(int more) {
        bytes += more;
    }

    /** Ends the round that the last pause began, and returns the length of the next pause. */
    long next(long now) {
        if (current != null) {
            current.add(bytes, now - beganAt);
        }
        boolean longIsBetter = ofLong.rate() >= ofShort.rate();
        current = longIsBetter == (++count % TRIAL_EVERY != 0) ? ofLong : ofShort;
        beganAt = now;
        bytes = 0;
        return current.pauseNanos;
    }

    /** Leaves the present round uncounted, since the sender may have run out of log in it. */
    void caughtUp() {
        current = null;
    }

    /** What the last few rounds with one pause have brought. */
    private static final class Yield {
        private static final double KEPT = 0.75;

        final long pauseNanos;
        private double bytes;
        private double nanos;

        Yield(long pauseNanos) {
            this.pauseNanos = pauseNanos;
        }

        void add(long roundBytes, long roundNanos) {
            bytes = KEPT * bytes + roundBytes;
            nanos = KEPT * nanos + roundNanos;
        }

        double rate() {
            return nanos == 0 ? 0 : bytes / nanos;
        }
    }
}
