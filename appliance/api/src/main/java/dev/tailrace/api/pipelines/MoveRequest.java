package dev.tailrace.api.pipelines;

import org.jspecify.annotations.Nullable;

/** Asks for a pipeline to be applied as it is, with another agent. The other members are those of an apply. */
public record MoveRequest(
        String agent, boolean dryRun, @Nullable Boolean confirmed) {}
