package dev.tailrace.engine.health;

import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * How long the source has had log that capture has not. It notes where the log ended at each look, by the agent's own steady
 * clock, so it is right on an idle source and whatever the two machines think the time is. It is safe for use by many threads.
 */
public final class Freshness {
    private static final int MOST_LOOKS = 1024;

    private record Look(Position end, long nanos) {}

    private final Scheduler scheduler;
    private final Deque<Look> unread = new ArrayDeque<>();
    private long answeredAt;

    public Freshness(Scheduler scheduler) {
        this.scheduler = scheduler;
        answeredAt = scheduler.nanos();
    }

    /** Notes that the source has answered, and where its log ends if it said. */
    public synchronized void answered(@Nullable Position end) {
        answeredAt = scheduler.nanos();
        if (end == null || (!unread.isEmpty() && !unread.getLast().end.isBefore(end))) {
            return;
        }
        if (unread.size() == MOST_LOOKS) {
            // Every other one goes, which can only make the log look fresher than it is by the gap between two.
            int[] index = {0};
            unread.removeIf(look -> index[0]++ % 2 == 1);
        }
        unread.add(new Look(end, answeredAt));
    }

    /** For how long the log is known to have gone on past a position, or -1 when it is not. */
    public synchronized long unreadMillis(Position reached) {
        while (!unread.isEmpty() && !reached.isBefore(unread.getFirst().end)) {
            unread.removeFirst();
        }
        return unread.isEmpty() ? -1 : scheduler.millisSince(unread.getFirst().nanos);
    }

    public synchronized long silentMillis() {
        return scheduler.millisSince(answeredAt);
    }
}
