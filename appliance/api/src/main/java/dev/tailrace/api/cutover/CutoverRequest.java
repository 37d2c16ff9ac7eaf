package dev.tailrace.api.cutover;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks for a cut-over.
 *
 * @param dryRun judges alone: it creates nothing, moves no counter and does not stop the pipeline
 * @param createRemaining first creates the indexes, foreign keys, checks and defaults that a target of the source's engine lacks
 * @param accept what the targets may lack: {@link #ACCEPT_ALL}, the {@link Gap.Kind#word word} for a kind, or a gap's {@link Gap#item item}
 * @param quietSeconds how long the source must go without a change, from 1 to {@link #MAX_QUIET_SECONDS}; {@link #DEFAULT_QUIET_SECONDS} when absent
 * @param timeoutSeconds after which it ends as a no-go, from 1 to {@link #MAX_TIMEOUT_SECONDS}; no limit when absent
 * @param reverse whether a go leaves a pipeline running from the target back to the source
 */
public record CutoverRequest(
        boolean dryRun,
        boolean createRemaining,
        List<String> accept,
        @Nullable Integer quietSeconds,
        @Nullable Long timeoutSeconds,
        @Nullable Boolean reverse) {
    public CutoverRequest(
            boolean dryRun,
            boolean createRemaining,
            List<String> accept,
            @Nullable Integer quietSeconds,
            @Nullable Long timeoutSeconds) {
        this(dryRun, createRemaining, accept, quietSeconds, timeoutSeconds, null);
    }

    public static final String ACCEPT_ALL = "all";
    public static final int DEFAULT_QUIET_SECONDS = 5;
    public static final int MAX_QUIET_SECONDS = 3600;
    public static final long MAX_TIMEOUT_SECONDS = 30 * 86_400;
}
