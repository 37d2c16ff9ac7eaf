package dev.tailrace.api.work;

import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.schemas.SchemaEvent;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline on its agent.
 *
 * @param command the assignment's command to which this state is the answer
 * @param state paused and stopped are reported only once they are wholly true; a stop that cannot clean the source reports failed
 * @param firstFault what began the run of retries that led to the fault, when that was another
 * @param log the entries since the last report that the appliance took
 * @param events likewise
 * @param compare the latest
 */
public record PipelineReport(
        String id,
        long command,
        PipelineState state,
        @Nullable Fault fault,
        @Nullable Fault firstFault,
        @Nullable PipelineProgress progress,
        List<LogEntry> log,
        List<SchemaEvent> events,
        @Nullable CompareRun compare,
        @Nullable Instant nextCompareAt) {
    public PipelineReport(
            String id,
            long command,
            PipelineState state,
            @Nullable Fault fault,
            @Nullable Fault firstFault,
            @Nullable PipelineProgress progress,
            List<LogEntry> log) {
        this(id, command, state, fault, firstFault, progress, log, List.of(), null, null);
    }
}
