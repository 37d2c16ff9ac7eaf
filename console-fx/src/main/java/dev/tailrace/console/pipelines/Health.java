package dev.tailrace.console.pipelines;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.Directions;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.relay.RelayModel;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a pipeline is doing, in the terms that every page uses. */
final class Health {
    /** What needs attention comes first, and what is archived last. */
    static final Comparator<PipelineSummary> BY_URGENCY = Comparator.comparing(Health::tone)
            .thenComparing(status -> !awaitsDecision(status))
            .thenComparing(status -> !hasDrift(status))
            .thenComparing(status -> status.state() == PipelineState.ARCHIVED)
            .thenComparing(PipelineSummary::name);

    private Health() {}

    static Tone tone(PipelineSummary status) {
        if (status.state() == PipelineState.FAILED) {
            return Tone.DANGER;
        }
        return concern(status).isPresent() ? Tone.WARNING : stateTone(status.state());
    }

    static Tone stateTone(PipelineState state) {
        return switch (state) {
            case FAILED -> Tone.DANGER;
            case RESTARTING, DEGRADED -> Tone.WARNING;
            case QUEUED, LOADING -> Tone.ACCENT;
            case STREAMING -> Tone.SUCCESS;
            case CREATED, PAUSED, STOPPED, ARCHIVED -> Tone.NEUTRAL;
        };
    }

    /** Why it needs attention, if it does. */
    static Optional<String> concern(PipelineSummary status) {
        if (status.fault() != null) {
            return Optional.of(status.fault().message());
        }
        if (isUnheard(status)) {
            return Optional.of("Agent " + status.agent() + " is not reporting.");
        }
        Fault unlinked = isRunning(status.state()) ? RelayModel.trouble(status.relay()) : null;
        if (unlinked != null) {
            return Optional.of(unlinked.message());
        }
        if (!warnings(status).isEmpty()) {
            return Optional.of(warnings(status).get(0).message());
        }
        return lagMillis(status) > status.lagGoalMillis() ? Optional.of("Behind its lag goal.") : Optional.empty();
    }

    /** The gravest first. Those of an agent that is not reporting would be out of date. */
    static List<Fault> warnings(PipelineSummary status) {
        PipelineProgress progress = status.progress();
        RelayProgress capture = RelayModel.current(status.relay());
        return Stream.concat(
                        progress == null || isUnheard(status) ? Stream.empty() : progress.warnings().stream(),
                        capture == null ? Stream.empty() : capture.warnings().stream())
                .distinct()
                .toList();
    }

    static boolean awaitsDecision(PipelineSummary status) {
        return faults(status).anyMatch(fault -> fault.is(SchemaFault.DECISION_NEEDED));
    }

    /** Whether a compare has found rows that are not yet repaired. */
    static boolean hasDrift(PipelineSummary status) {
        return faults(status).anyMatch(fault -> fault.is(CompareFault.DRIFT_FOUND));
    }

    private static Stream<Fault> faults(PipelineSummary status) {
        return Stream.concat(Stream.ofNullable(status.fault()), warnings(status).stream());
    }

    static boolean isRunning(PipelineState state) {
        return stateTone(state) != Tone.NEUTRAL && state != PipelineState.FAILED;
    }

    /** Whether it should be running, and its figures are too old to show. */
    static boolean isUnheard(PipelineSummary status) {
        return isRunning(status.state()) && status.agentPresence() != AgentView.Presence.ONLINE;
    }

    static List<TargetProgress> targets(@Nullable PipelineProgress progress) {
        return progress == null ? List.of() : progress.targets();
    }

    /** Of the slowest target that is not paused, or -1 when there is none to tell. */
    static long lagMillis(PipelineSummary status) {
        return isUnheard(status)
                ? -1
                : targets(status.progress()).stream()
                        .filter(target -> !status.pausedTargets().contains(target.connection()))
                        .map(TargetProgress::lagMillis)
                        .filter(Objects::nonNull)
                        .mapToLong(Long::longValue)
                        .max()
                        .orElse(-1);
    }

    static String lag(PipelineSummary status) {
        long lag = lagMillis(status);
        return lag < 0 ? "–" : Figures.duration(Duration.ofMillis(lag));
    }

    static Tone lagTone(PipelineSummary status) {
        return Tone.ofLag(lagMillis(status), status.lagGoalMillis());
    }

    /** Changes a second, or rows during a load; -1 when it is not running. */
    static long perSecond(PipelineSummary status) {
        if (!isRunning(status.state()) || isUnheard(status)) {
            return -1;
        }
        return targets(status.progress()).stream()
                .mapToLong(target -> target.load() == null
                        ? target.changesPerSecond()
                        : target.load().rowsPerSecond())
                .sum();
    }

    static String rate(PipelineSummary status) {
        long rate = perSecond(status);
        return rate < 0 ? "–" : Figures.count(rate) + "/s";
    }

    /** The capture agent comes first, where there is one. */
    static String agents(PipelineSummary status) {
        RelayStatus relay = status.relay();
        return (relay == null ? "" : relay.captureAgent() + " → ") + status.agent();
    }

    static String route(PipelineSummary status) {
        return status.source()
                + (Directions.of(status).runBothWays() ? " ⇄ " : " → ")
                + status.targets().stream()
                        .map(target -> status.pausedTargets().contains(target) ? target + " (paused)" : target)
                        .collect(joining(", "));
    }
}
