package dev.tailrace.relay.capture;

import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;

/**
 * Where a capture spool stands. It is durable before the spool or the source lets go of anything.
 *
 * @param epoch the latest that this agent has seen
 * @param shipped is on the apply agent's disk
 * @param confirmed the apply agent has let the source off
 * @param released this agent has let the source off, for the source's own sake
 */
record Marks(long load, long epoch, Position shipped, Position confirmed, Position released) {
    static Marks at(Tenure tenure, Position start) {
        return new Marks(tenure.load(), tenure.epoch(), start, start, start);
    }

    /** After a start that this agent never saw, another may have captured, and the tables may have changed. */
    boolean areKnownIn(long laterEpoch) {
        return epoch >= laterEpoch - 1;
    }

    /** Whether a target needs something that only the spools have. */
    boolean isReleased() {
        return confirmed.isBefore(released);
    }

    /** Capture goes on at the spool's end, so the source must keep all after that. */
    Position confirmable(Position spoolEnd) {
        return earlier(later(confirmed, released), spoolEnd);
    }

    Marks in(long laterEpoch) {
        return new Marks(load, laterEpoch, shipped, confirmed, released);
    }

    Marks shippedTo(Position position) {
        return new Marks(load, epoch, position, confirmed, released);
    }

    Marks confirmedTo(Position position) {
        return new Marks(load, epoch, shipped, later(confirmed, position), released);
    }

    Marks releasedTo(Position position) {
        return new Marks(load, epoch, shipped, confirmed, later(released, position));
    }

    static Position earlier(Position one, Position other) {
        return other.isBefore(one) ? other : one;
    }

    static Position later(Position one, Position other) {
        return one.isBefore(other) ? other : one;
    }
}
