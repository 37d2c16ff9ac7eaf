package dev.tailrace.relay.capture;

import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a capture spool stands. It is durable before the spool or the source lets go of anything.
 *
 * @param epoch the latest in which this agent was told to capture
 * @param shipped is on the apply agent's disk
 * @param confirmed the apply agent has let the source off; absent until it has said
 * @param released this agent has let the source off, for the source's own sake; absent unless it has
 */
record Marks(
        long load,
        long epoch,
        Position shipped,
        @Nullable Position confirmed,
        @Nullable Position released) {
    /** The start is where the apply agent's spool ends, which its targets may be far behind. */
    static Marks at(Tenure tenure, Position start) {
        return new Marks(tenure.load(), tenure.epoch(), start, null, null);
    }

    /** After a start that this agent never saw, another may have captured, and the tables may have changed. */
    boolean areKnownIn(long laterEpoch) {
        return epoch >= laterEpoch - 1;
    }

    /** Whether a target needs something that only the spools have. */
    boolean isReleased() {
        return released != null && (confirmed == null || confirmed.isBefore(released));
    }

    /** Whether this agent has let the source off what follows a position. */
    boolean areReleasedPast(Position position) {
        return released != null && position.isBefore(released);
    }

    /** Capture goes on at the spool's end, so the source must keep all after that. */
    Optional<Position> confirmable(Position spoolEnd) {
        return Stream.concat(Stream.ofNullable(confirmed), Stream.ofNullable(released))
                .max(Comparator.naturalOrder())
                .map(position -> earlier(position, spoolEnd));
    }

    Marks in(long laterEpoch) {
        return new Marks(load, Math.max(epoch, laterEpoch), shipped, confirmed, released);
    }

    Marks shippedTo(Position position) {
        return new Marks(load, epoch, position, confirmed, released);
    }

    Marks confirmedTo(Position position) {
        return new Marks(load, epoch, shipped, later(position, confirmed), released);
    }

    Marks releasedTo(Position position) {
        return new Marks(load, epoch, shipped, confirmed, later(position, released));
    }

    static Position earlier(Position one, Position other) {
        return other.isBefore(one) ? other : one;
    }

    static Position later(Position one, @Nullable Position other) {
        return other != null && one.isBefore(other) ? other : one;
    }
}
