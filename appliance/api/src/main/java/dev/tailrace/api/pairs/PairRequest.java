package dev.tailrace.api.pairs;

import org.jspecify.annotations.Nullable;

/**
 * Gives an agent a standby, or changes how soon that takes over.
 *
 * @param takeoverSeconds how long after the primary's last heartbeat, from {@link #MIN_TAKEOVER_SECONDS} to
 *     {@link #MAX_TAKEOVER_SECONDS}; {@link #DEFAULT_TAKEOVER_SECONDS} when absent
 */
public record PairRequest(String standby, @Nullable Integer takeoverSeconds) {
    public static final int MIN_TAKEOVER_SECONDS = 5;
    public static final int DEFAULT_TAKEOVER_SECONDS = 30;
    public static final int MAX_TAKEOVER_SECONDS = 3600;

    /** A lease ends a sixth sooner than the takeover, so that the two agents do not work at once. */
    public static long leaseMillis(int takeoverSeconds) {
        return takeoverSeconds * 5000L / 6;
    }
}
