package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.work.Assignment;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline's agent is told. The members are those of an {@link Assignment}.
 *
 * @param goal absent until the first start
 * @param dryRunUntil present when the load is a dry run, also once that has been stopped
 */
record Orders(
        Assignment.@Nullable Goal goal,
        long command,
        long epoch,
        long load,
        boolean emptyTargets,
        Lineup lineup,
        @Nullable Instant dryRunUntil) {

    Orders newLoad(long ledgerEpoch, boolean confirmed) {
        long next = Math.max(epoch, ledgerEpoch) + 1;
        return new Orders(Assignment.Goal.RUN, command + 1, next, next, confirmed, Lineup.EVEN, null);
    }

    Orders dryRun(Instant until) {
        return new Orders(Assignment.Goal.RUN, command + 1, epoch + 1, epoch + 1, false, Lineup.EVEN, until);
    }

    Orders resume(boolean confirmed) {
        return new Orders(
                Assignment.Goal.RUN, command + 1, epoch + 1, load, emptyTargets || confirmed, lineup, dryRunUntil);
    }

    Orders halt(Assignment.Goal halt) {
        return new Orders(halt, command + 1, epoch, load, emptyTargets, lineup, dryRunUntil);
    }

    /** A confirmation covers one emptying, so it is spent once the load has begun. */
    Orders begun() {
        return new Orders(goal, command, epoch, load, false, lineup, dryRunUntil);
    }

    Orders repeat() {
        return new Orders(goal, command + 1, epoch, load, emptyTargets, lineup, dryRunUntil);
    }

    /** For another agent, whose epoch fences the one that had them. */
    Orders handedOver() {
        return new Orders(goal, command + 1, epoch + 1, load, emptyTargets, lineup, dryRunUntil);
    }

    /** The target's load begins at a new epoch, past that of whatever ledger it has. A new command must follow. */
    Orders joinedBy(String target, long ledgerEpoch) {
        long next = Math.max(epoch, ledgerEpoch) + 1;
        return new Orders(goal, command, next, load, emptyTargets, lineup.joinedBy(target, next), dryRunUntil);
    }

    Orders with(Lineup next) {
        return new Orders(goal, command, epoch, load, emptyTargets, next, dryRunUntil);
    }
}
