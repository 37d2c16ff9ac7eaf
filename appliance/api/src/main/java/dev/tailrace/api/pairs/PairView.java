package dev.tailrace.api.pairs;

import dev.tailrace.api.faults.Fault;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An agent and its standby. A takeover swaps the two.
 *
 * @param obstacles why the standby could not take over all of the primary's work now; none when it is ready
 */
public record PairView(
        String primary,
        String standby,
        int takeoverSeconds,
        List<Fault> obstacles,
        @Nullable Takeover lastTakeover) {
    /** {@code why} is a sentence. */
    public record Takeover(Instant at, String from, String to, String why) {}

    public boolean ready() {
        return obstacles.isEmpty();
    }
}
