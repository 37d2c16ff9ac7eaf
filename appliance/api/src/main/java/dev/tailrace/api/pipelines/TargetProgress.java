package dev.tailrace.api.pipelines;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far one target has come.
 *
 * @param lagMillis the age of the oldest change that it lacks; absent during the load, and while it has all that was captured from a source that is away
 * @param changesApplied since the agent last started the pipeline
 * @param load present during the load
 */
public record TargetProgress(
        String connection,
        @Nullable String position,
        @Nullable Long lagMillis,
        long changesApplied,
        long changesPerSecond,
        @Nullable LoadProgress load,
        List<TableProgress> tables) {}
