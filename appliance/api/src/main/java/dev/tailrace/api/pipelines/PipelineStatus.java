package dev.tailrace.api.pipelines;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.api.reverse.Counterpart;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline as its agent last reported it.
 *
 * @param firstFault what began the run of restarts that led to {@code fault}, when that was another fault
 * @param agentPresence anything but online means that the rest may be out of date
 * @param recentRates the last minute's rates as {@link PipelineHistory} counts them, oldest first, one for each 2 seconds in which it ran
 * @param pausedTargets the connections that are told to take nothing. {@link TargetProgress#paused} says that one has obeyed
 * @param dryRunUntil present while its load is a dry run, which the appliance stops at this time
 * @param relay present when another agent reads its source
 * @param counterpart present when it has a way back, or is one
 */
public record PipelineStatus(
        String name,
        PipelineState state,
        @Nullable Fault fault,
        @Nullable Fault firstFault,
        PipelineSpec spec,
        AgentView.Presence agentPresence,
        @Nullable Instant reportedAt,
        @Nullable PipelineProgress progress,
        List<Long> recentRates,
        @Nullable CompareRun lastCompare,
        List<String> pausedTargets,
        @Nullable Instant dryRunUntil,
        @Nullable RelayStatus relay,
        @Nullable Counterpart counterpart) {

    public PipelineStatus(
            String name,
            PipelineState state,
            @Nullable Fault fault,
            @Nullable Fault firstFault,
            PipelineSpec spec,
            AgentView.Presence agentPresence,
            @Nullable Instant reportedAt,
            @Nullable PipelineProgress progress,
            List<Long> recentRates,
            @Nullable CompareRun lastCompare) {
        this(
                name,
                state,
                fault,
                firstFault,
                spec,
                agentPresence,
                reportedAt,
                progress,
                recentRates,
                lastCompare,
                List.of(),
                null,
                null,
                null);
    }

    public PipelineStatus(
            String name,
            PipelineState state,
            @Nullable Fault fault,
            @Nullable Fault firstFault,
            PipelineSpec spec,
            AgentView.Presence agentPresence,
            @Nullable Instant reportedAt,
            @Nullable PipelineProgress progress,
            List<Long> recentRates) {
        this(name, state, fault, firstFault, spec, agentPresence, reportedAt, progress, recentRates, null);
    }
}
