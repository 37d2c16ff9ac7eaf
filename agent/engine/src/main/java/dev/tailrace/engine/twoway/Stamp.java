package dev.tailrace.engine.twoway;

import dev.tailrace.api.reverse.Partner;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.target.Crossing.Version;
import org.jspecify.annotations.Nullable;

/**
 * When a write was made.
 *
 * @param seen how much of the other side's log its own had applied by then; null for none
 * @param micros its commit time, or that of an earlier write in its log where that is later
 */
record Stamp(@Nullable Position seen, long micros) {
    /** Whether it was made without knowledge of a write on the other side. */
    boolean missed(@Nullable Version other) {
        return other != null && missed(other.position());
    }

    boolean missed(Position other) {
        return seen == null || seen.isBefore(other);
    }

    /** Whether it stands on the other side, given the last write there. */
    boolean stands(@Nullable Version other, Partner partner) {
        if (other == null || !missed(other)) {
            return true;
        }
        return (partner.byCommitTime() && micros != other.commitMicros())
                ? micros > other.commitMicros()
                : partner.sourceWins();
    }
}
