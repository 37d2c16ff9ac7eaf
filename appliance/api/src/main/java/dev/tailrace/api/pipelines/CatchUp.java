package dev.tailrace.api.pipelines;

import dev.tailrace.api.faults.Fault;
import org.jspecify.annotations.Nullable;

/**
 * Whether the load is done and every target has committed all up to the mark.
 *
 * @param mark absent while the agent or the source cannot be asked
 * @param obstacle why it will not catch up until an operator acts, although it runs
 */
public record CatchUp(
        boolean reached,
        @Nullable String mark,
        PipelineStatus status,
        @Nullable Fault obstacle) {
    public CatchUp(boolean reached, @Nullable String mark, PipelineStatus status) {
        this(reached, mark, status, null);
    }
}
