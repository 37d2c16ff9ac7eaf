package dev.tailrace.api.pipelines;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.api.reverse.Counterpart;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline in a list. Its size does not depend on the number of its tables, and it has no {@link PipelineSpec} that could be
 * saved without them. Other members are those of its {@link PipelineStatus}.
 *
 * @param source the connection's name
 * @param targets the connections' names
 * @param lagGoalMillis the goal that is in force
 * @param progress without that of each table
 */
public record PipelineSummary(
        String name,
        PipelineState state,
        @Nullable Fault fault,
        @Nullable Fault firstFault,
        String agent,
        String source,
        List<String> targets,
        long lagGoalMillis,
        AgentView.Presence agentPresence,
        @Nullable Instant reportedAt,
        @Nullable PipelineProgress progress,
        List<Long> recentRates,
        List<String> pausedTargets,
        @Nullable Instant dryRunUntil,
        @Nullable RelayStatus relay,
        @Nullable Counterpart counterpart) {

    public static PipelineSummary of(PipelineStatus status) {
        PipelineSpec spec = status.spec();
        PipelineProgress progress = status.progress();
        return new PipelineSummary(
                status.name(),
                status.state(),
                status.fault(),
                status.firstFault(),
                spec.agent(),
                spec.source().connection(),
                spec.targetNames(),
                spec.lagGoalMillis(),
                status.agentPresence(),
                status.reportedAt(),
                progress == null ? null : withoutTables(progress),
                status.recentRates(),
                status.pausedTargets(),
                status.dryRunUntil(),
                status.relay(),
                status.counterpart());
    }

    private static PipelineProgress withoutTables(PipelineProgress progress) {
        List<TargetProgress> targets = progress.targets().stream()
                .map(target -> new TargetProgress(
                        target.connection(),
                        target.position(),
                        target.lagMillis(),
                        target.changesApplied(),
                        target.changesPerSecond(),
                        target.load(),
                        List.of(),
                        target.paused(),
                        null,
                        target.fault()))
                .toList();
        return new PipelineProgress(
                progress.capturedPosition(),
                progress.lastChangeAt(),
                progress.spoolBytes(),
                progress.spoolLimitBytes(),
                progress.log(),
                targets,
                progress.sourceQueriesPerSecond(),
                progress.warnings(),
                progress.backlogBytes(),
                progress.conflicts());
    }
}
