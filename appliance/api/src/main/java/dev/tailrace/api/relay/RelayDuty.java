package dev.tailrace.api.relay;

import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.ResolvedPipeline;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline whose source an agent reads for another. It is given from the pipeline's creation on, since a plan needs the source too.
 *
 * @param pipeline has no targets
 * @param peer absent while the apply agent has no relay address, or is not approved
 * @param goal as in the {@link Assignment}, with the epoch and the load. Before the first start they are STOP and 0
 */
public record RelayDuty(
        ResolvedPipeline pipeline, @Nullable RelayPeer peer, Assignment.Goal goal, long epoch, long load) {
    /** Whether a load is over. A later one than this duty's is not: an appliance that was restored has yet to hear of it. */
    public boolean ends(long other) {
        return other < load || (other == load && goal == Assignment.Goal.STOP);
    }
}
