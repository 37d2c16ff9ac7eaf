package dev.tailrace.api.compares;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's latest compares, newest first.
 *
 * @param nextAt when the schedule has the next, as the agent last said
 */
public record CompareList(
        List<CompareRun> compares, @Nullable Instant nextAt) {}
