package dev.tailrace.api.pipelines;

import org.jspecify.annotations.Nullable;

/**
 * The answer to a start or a reload.
 *
 * @param plan absent when the pipeline resumed or was running already
 */
public record StartResult(Outcome outcome, @Nullable PipelinePlan plan, PipelineStatus status) {
    public enum Outcome {
        /** A new load has begun. */
        STARTED,
        RESUMED,
        ALREADY_RUNNING,
        /** The plan lists target tables that hold rows, or consequences, and the request did not confirm them. */
        NEEDS_CONFIRMATION,
        /** The plan's problems say why; missing target tables are among them. */
        REFUSED
    }
}
