package dev.tailrace.api.reverse;

import dev.tailrace.api.pipelines.PipelineState;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline that runs, or would run, the other way.
 *
 * @param reverse the settings of whichever of the two is the way back
 * @param bothWays whether both have a load now, and settle conflicts
 * @param conflicts those that it has settled on this pipeline's source
 */
public record Counterpart(
        String name,
        PipelineState state,
        Reverse reverse,
        boolean bothWays,
        @Nullable ConflictCounts conflicts) {}
