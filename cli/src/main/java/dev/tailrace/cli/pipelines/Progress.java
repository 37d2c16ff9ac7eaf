package dev.tailrace.cli.pipelines;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.LoadProgress;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.cli.terminal.Text;
import dev.tailrace.client.figures.Figures;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pipeline's status in few words. Of several targets, the one that is furthest behind speaks for all that are not paused. */
final class Progress {
    private Progress() {}

    /** As in "loading 42%, 120,000 rows/s, 1m20s left, 3 of 10 tables". */
    static String line(PipelineStatus status) {
        String state = state(status.state(), status.dryRunUntil());
        if (status.agentPresence() != AgentView.Presence.ONLINE && meantToRun(status.state())) {
            return state + ", but agent " + status.spec().agent() + " is " + Text.word(status.agentPresence());
        }
        RelayStatus relay = status.relay();
        if (relay != null && relay.presence() != AgentView.Presence.ONLINE && meantToRun(status.state())) {
            return state + ", but capture agent " + relay.captureAgent() + " is " + Text.word(relay.presence());
        }
        Fault fault = trouble(status.fault(), status.progress());
        if (fault != null) {
            return state + ": " + fault.message();
        }
        if (!moving(status.state())) {
            return state;
        }
        Optional<LoadProgress> load = load(status.progress());
        if (load.isPresent()) {
            return state + " " + describe(load.get());
        }
        return lag(status.progress())
                .map(lag -> state + ", lag " + lag + ", " + Figures.count(changesPerSecond(status.progress()))
                        + " changes/s")
                .orElse(state);
    }

    static String state(PipelineState state, @Nullable Instant dryRunUntil) {
        return (dryRunUntil == null ? "" : "dry run, ") + Text.word(state);
    }

    /** As in "edge-1 (offline)". */
    static String agent(String name, AgentView.Presence presence) {
        return name + (presence == AgentView.Presence.ONLINE ? "" : " (" + Text.word(presence) + ")");
    }

    static String describe(LoadProgress load) {
        Long left = load.secondsLeft();
        return load.percent() + "%, " + Figures.count(load.rowsPerSecond()) + " rows/s, "
                + (left == null ? "" : Figures.duration(Duration.ofSeconds(Math.max(1, left))) + " left, ")
                + load.tablesDone() + " of " + Figures.count(load.tables(), "table");
    }

    static boolean meantToRun(PipelineState state) {
        return switch (state) {
            case QUEUED, LOADING, STREAMING, RESTARTING, DEGRADED -> true;
            case CREATED, PAUSED, STOPPED, FAILED, ARCHIVED -> false;
        };
    }

    /** In any other state, rates and lag are those of the past. */
    static boolean moving(PipelineState state) {
        return state == PipelineState.LOADING || state == PipelineState.STREAMING || state == PipelineState.DEGRADED;
    }

    /** Throws the reason why the pipeline will not go on by itself, if there is one. */
    static void requireRunning(PipelineStatus status) {
        if (meantToRun(status.state())) {
            return;
        }
        Fault fault = status.fault();
        if (status.state() == PipelineState.FAILED && fault != null) {
            throw new FaultException(new Fault(
                    fault.code(), "Pipeline " + status.name() + " has failed. " + fault.message(), fault.remedy()));
        }
        throw ClientFault.NOT_MEANT_TO_RUN.exception("Pipeline " + status.name()
                + (status.state() == PipelineState.CREATED
                        ? " has not been started."
                        : " is " + Text.word(status.state()) + "."));
    }

    /** The fault, or else the gravest warning. */
    static @Nullable Fault trouble(@Nullable Fault fault, @Nullable PipelineProgress progress) {
        return fault != null ? fault : warnings(progress).stream().findFirst().orElse(null);
    }

    static List<Fault> warnings(@Nullable PipelineProgress progress) {
        return progress == null ? List.of() : progress.warnings();
    }

    static List<TargetProgress> targets(@Nullable PipelineProgress progress) {

        return progress == null ? List.of() : progress.targets();
    }

    static Optional<LoadProgress> load(@Nullable PipelineProgress progress) {
        return taking(progress)
                .flatMap(target -> Stream.ofNullable(target.load()))
                .min(Comparator.comparingInt(LoadProgress::percent));
    }

    static Optional<String> lag(@Nullable PipelineProgress progress) {
        return taking(progress)
                .flatMap(target -> Stream.ofNullable(target.lagMillis()))
                .max(Comparator.naturalOrder())
                .map(millis -> Figures.duration(Duration.ofMillis(millis)));
    }

    private static long changesPerSecond(@Nullable PipelineProgress progress) {
        return taking(progress)
                .mapToLong(TargetProgress::changesPerSecond)
                .min()
                .orElse(0);
    }

    private static Stream<TargetProgress> taking(@Nullable PipelineProgress progress) {
        return targets(progress).stream().filter(target -> !target.paused());
    }
}
