package dev.tailrace.spi.source;

import dev.tailrace.spi.changes.Position;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a source's log stands for one pipeline.
 *
 * @param end how far the log is written. A stream that is asked for its position gets there with no further write by anyone
 * @param bytes how much log the pipeline holds or, where a log cannot be held, has yet to read
 * @param held whether the source keeps that log for the pipeline's sake, so that it fills the source's disk
 * @param limitBytes the source's own limit on those bytes, past which it drops the log
 * @param expiresIn where the source drops its log by age, how long the oldest part that is needed has left
 */
public record Retention(
        Position end,
        long bytes,
        boolean held,
        @Nullable Long limitBytes,
        @Nullable Duration expiresIn) {}
