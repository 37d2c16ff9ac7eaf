package dev.tailrace.engine.roster;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.spi.tables.TableLayout;
import org.jspecify.annotations.Nullable;

/**
 * A table that the hold covers, and what inspections have found. They report a thing once, and targets take it up when they can, so
 * each sign has a stamp that a target can remember. A stamp is 0 until there has been such a sign.
 *
 * @param layout as it was at some time
 * @param enrolled the serial of the last order for whose sake the hold took it up
 * @param altered the stamp of the last sign that its definition changed
 * @param doubted the stamp of the doubt
 * @param detached whether the log has stopped carrying it since it was enrolled
 */
public record Watched(
        TableLayout layout,
        long enrolled,
        long altered,
        long doubted,
        @Nullable Fault doubt,
        boolean detached) {
    public static Watched of(TableLayout layout, long enrolled) {
        return new Watched(layout, enrolled, 0, 0, null, false);
    }

    Watched enrolling(TableLayout now, long serial) {
        return new Watched(now, serial, altered, doubted, doubt, false);
    }

    Watched with(TableLayout now) {
        return now.id().equals(layout.id()) ? new Watched(now, enrolled, altered, doubted, doubt, detached) : this;
    }

    Watched altering(long clock) {
        return new Watched(layout, enrolled, Math.max(clock, altered + 1), doubted, doubt, detached);
    }

    /** Nothing that is found later says more than that it is detached. */
    Watched doubting(Fault fault, boolean detaches, long clock) {
        return detached ? this : new Watched(layout, enrolled, altered, Math.max(clock, doubted + 1), fault, detaches);
    }
}
