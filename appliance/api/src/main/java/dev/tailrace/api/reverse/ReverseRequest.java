package dev.tailrace.api.reverse;

import org.jspecify.annotations.Nullable;

/**
 * Asks for the way back of a pipeline to be created, or changed. It is not started.
 *
 * @param name by default the pipeline's, with {@code -back}
 * @param dryRun only answers with what it would be
 */
public record ReverseRequest(
        @Nullable String name,
        Reverse.@Nullable Conflicts conflicts,
        @Nullable String prefer,
        boolean dryRun) {}
