package dev.tailrace.api.pipelines;

import org.jspecify.annotations.Nullable;

/**
 * The part of its source's log that a pipeline needs.
 *
 * @param held whether the source keeps it for the pipeline. Otherwise it goes when the source's own settings say
 * @param limitBytes the source's limit or the agent's budget, whichever is less
 * @param secondsToLimit an estimate; absent while the log is not on its way to a limit
 * @param released whether the source has been let off log that a target still needs, which only this agent's spool now has
 */
public record SourceLog(
        long bytes,
        boolean held,
        @Nullable Long limitBytes,
        @Nullable Long secondsToLimit,
        boolean released) {}
