package dev.tailrace.engine.health;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineWarning;
import org.jspecify.annotations.Nullable;

/**
 * How capture stands. No figure compares two machines' clocks.
 *
 * @param connected whether it has the source, even if it waits for room
 * @param stillMillis since anything came from its stream; 0 while none is being asked for
 * @param delayMillis how old the latest transaction was when it came
 * @param unreadMillis for how long the source has had more
 * @param silentMillis since the source last answered a question on another connection
 */
public record CaptureReading(
        boolean connected, long stillMillis, long delayMillis, long unreadMillis, long silentMillis) {
    /** An idle stream may take this long to say that it has passed what others wrote. */
    private static final long GRACE_MILLIS = 3000;

    private static final long UNSURE_MILLIS = 10_000;
    private static final long STALLED_MILLIS = 30_000;

    /** The least that it is behind. */
    long lagMillis() {
        return Math.max(delayMillis, unreadMillis > GRACE_MILLIS ? unreadMillis : 0);
    }

    /** Whether it would know of more. */
    boolean isInTouch() {
        return connected && Math.min(stillMillis, silentMillis) < UNSURE_MILLIS;
    }

    public @Nullable Fault warning() {
        if (stillMillis < STALLED_MILLIS || Math.max(unreadMillis, silentMillis) < STALLED_MILLIS) {
            return null;
        }
        return PipelineWarning.CAPTURE_STALLED.fault("Capture looks stalled: "
                + (unreadMillis >= STALLED_MILLIS
                        ? "the source has had more log for " + Words.time(unreadMillis) + ", and none of it has come."
                        : "the source has not answered for " + Words.time(Math.min(stillMillis, silentMillis)) + "."));
    }
}
