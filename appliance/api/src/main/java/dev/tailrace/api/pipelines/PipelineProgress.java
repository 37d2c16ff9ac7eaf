package dev.tailrace.api.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.reverse.ConflictCounts;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a pipeline has come. Positions are in the source's own notation.
 *
 * @param lastChangeAt when the source committed the last captured transaction, by the agent's clock
 * @param spoolLimitBytes 0 until the pipeline has run
 * @param log absent until the source has said
 * @param sourceQueriesPerSecond the statements that it sent to its source, averaged over about the last 10 seconds
 * @param warnings what is amiss besides the pipeline's fault, the gravest first. Each goes when its cause does
 * @param backlogBytes the part of the spool that some target has yet to commit
 * @param conflicts present while both directions run
 */
public record PipelineProgress(
        @Nullable String capturedPosition,
        @Nullable Instant lastChangeAt,
        long spoolBytes,
        long spoolLimitBytes,
        @Nullable SourceLog log,
        List<TargetProgress> targets,
        double sourceQueriesPerSecond,
        List<Fault> warnings,
        long backlogBytes,
        @Nullable ConflictCounts conflicts) {
    public PipelineProgress(
            @Nullable String capturedPosition,
            @Nullable Instant lastChangeAt,
            long spoolBytes,
            long spoolLimitBytes,
            @Nullable SourceLog log,
            List<TargetProgress> targets,
            double sourceQueriesPerSecond,
            List<Fault> warnings) {
        this(
                capturedPosition,
                lastChangeAt,
                spoolBytes,
                spoolLimitBytes,
                log,
                targets,
                sourceQueriesPerSecond,
                warnings,
                0,
                null);
    }
}
