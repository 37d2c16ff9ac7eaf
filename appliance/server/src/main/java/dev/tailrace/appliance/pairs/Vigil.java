package dev.tailrace.appliance.pairs;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How long a primary has been silent. Time counts only between two reports of its standby, which show that the appliance was up and
 * could be reached. So neither its restart, nor a freeze, nor a jump of its clock passes for silence.
 */
final class Vigil {
    /** Reports come every second. Of a longer gap, the rest may have been the appliance's own. */
    private static final Duration MOST_AT_ONCE = Duration.ofSeconds(2);

    /** A longer gap is taken for an outage, in which the primary could not report either. */
    private static final Duration OUTAGE = Duration.ofSeconds(3);

    /** The longest that an agent waits before it calls again. After an outage the primary may be this much later than its standby. */
    private static final Duration BACKOFF = Duration.ofSeconds(5);

    private @Nullable Instant since;
    private Duration silence = Duration.ZERO;
    private boolean remarked;

    void hearPrimary(Instant now) {
        since = now;
        silence = Duration.ZERO;
        remarked = false;
    }

    /** Returns the primary's silence so far, which is negative while it may yet be returning from an outage. */
    Duration hearStandby(Instant now) {
        Duration gap = since == null ? null : Duration.between(since, now);
        since = now;
        if (gap == null || gap.isNegative() || gap.compareTo(OUTAGE) > 0) {
            silence = (silence.isNegative() ? Duration.ZERO : silence).minus(BACKOFF);
        } else {
            silence = silence.plus(gap.compareTo(MOST_AT_ONCE) > 0 ? MOST_AT_ONCE : gap);
        }
        return silence;
    }

    /** True once in each silence. */
    boolean isFirstRemark() {
        boolean first = !remarked;
        remarked = true;
        return first;
    }
}
