package dev.tailrace.appliance.alerts;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.Durations;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.alerts.Alert.Kind;
import dev.tailrace.api.alerts.Alert.Severity;
import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.OperationsFault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.PipelineWarning;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.appliance.agents.Fleet;
import dev.tailrace.appliance.agents.Pair;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Everything that is amiss at one moment. */
public final class Conditions {
    /** How long a trouble that may pass by itself is given to do so. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final Duration SILENCE = Duration.ofMinutes(1);
    private static final Duration EXPIRY_WARNING = Duration.ofDays(30);
    private static final Duration EXPIRY_CRITICAL = Duration.ofDays(7);
    private static final int SPOOL_PERCENT = 80;

    /** A takeover is over at once, and must stay in sight for a while. */
    private static final Duration TAKEOVER_SHOWN = Duration.ofMinutes(10);

    private static final Map<Kind, List<FaultCode>> KINDS = Map.of(
            Kind.LAG,
                    List.of(
                            PipelineWarning.APPLY_BEHIND,
                            PipelineWarning.NOTHING_LANDS,
                            PipelineWarning.CAPTURE_STALLED),
            Kind.DRIFT, List.of(CompareFault.DRIFT_FOUND, CompareFault.REPAIR_SKIPPED, CompareFault.REPAIR_FAILED),
            Kind.LOG_HOLD,
                    List.of(
                            PipelineWarning.LOG_UNGUARDED,
                            PipelineWarning.LOG_LIMIT_NEAR,
                            PipelineWarning.LOG_RELEASED),
            Kind.SPOOL, List.of(PipelineFault.SPOOL_FULL, OperationsFault.SPOOL_FILLING));

    /** With these the copy is wrong or at risk, although the pipeline may be running. */
    private static final List<FaultCode> GRAVE =
            List.of(CompareFault.DRIFT_FOUND, PipelineWarning.LOG_RELEASED, PipelineFault.SPOOL_FULL);

    private final Instant now;
    private final Instant listeningSince;
    private final Map<Condition.Key, Condition> found = new LinkedHashMap<>();

    /** What only a member that is not reporting could tell, and the silence of one that has had no time to call. */
    private final Set<Condition.Key> unheard = new HashSet<>();

    /** {@code certificates} gives when each that is no member's ends, by its subject. */
    Conditions(Fleet fleet, Map<String, Instant> certificates, Instant now, Instant listeningSince) {
        this.now = now;
        this.listeningSince = listeningSince;
        fleet.pipelines().forEach(this::look);
        for (AgentView agent : fleet.agents()) {
            if (agent.standing() == AgentView.Standing.APPROVED) {
                String subject = "agent " + agent.name();
                listen(subject, requireNonNull(agent.lastSeenAt()), agent.pipelines());
                expiry(subject, agent.certificateExpiresAt());
            }
        }
        for (BrokerView broker : fleet.brokers()) {
            if (broker.isApproved()) {
                String subject = "broker " + broker.name();
                listen(subject, broker.lastSeenAt(), broker.pipelines());
                expiry(subject, broker.certificateExpiresAt());
                if (!broker.reporting()) {
                    unheard.add(new Condition.Key(Kind.FAULT, subject));
                } else if (broker.fault() != null) {
                    add(Kind.FAULT, subject, Severity.WARNING, broker.fault(), PATIENCE);
                }
            }
        }
        fleet.pairs().forEach(this::look);
        certificates.forEach(this::expiry);
    }

    Map<Condition.Key, Condition> found() {
        return found;
    }

    /** Whether the absence of a condition means that it has gone. */
    boolean canTell(Condition.Key key) {
        return !unheard.contains(key);
    }

    private void look(Fleet.Paired paired) {
        Pair pair = paired.pair();
        paired.obstacles().stream()
                .findFirst()
                .ifPresent(obstacle -> add(
                        Kind.STANDBY, "agent " + pair.primary(), Severity.WARNING, pair.notReady(obstacle), PATIENCE));
        PairView.Takeover last = pair.lastTakeover();
        if (last != null && pair.unplanned() && now.isBefore(last.at().plus(TAKEOVER_SHOWN))) {
            Fault fault = StandbyFault.TAKEN_OVER.fault(
                    "Agent " + last.to() + " took over from agent " + last.from() + ". " + last.why());
            add(Kind.TAKEOVER, "agent " + last.from(), Severity.WARNING, fault, Duration.ZERO);
        }
    }

    private void look(PipelineSummary pipeline) {
        if (pipeline.state() == PipelineState.ARCHIVED) {
            return;
        }
        String subject = "pipeline " + pipeline.name();
        Fault fault = pipeline.fault();
        if (fault != null) {
            boolean halted = pipeline.state() == PipelineState.FAILED
                    || (pipeline.state() == PipelineState.DEGRADED && fault.recovery() == Recovery.OPERATOR);
            add(subject, fault, halted);
        }
        if (pipeline.state() == PipelineState.CREATED || pipeline.state() == PipelineState.STOPPED) {
            return;
        }
        PipelineProgress progress = pipeline.progress();
        if (pipeline.agentPresence() != AgentView.Presence.ONLINE) {
            Stream.of(Kind.values()).forEach(kind -> unheard.add(new Condition.Key(kind, subject)));
        } else if (progress != null) {
            progress.warnings().stream()
                    // Judged below, since an agent is not told when only the goal changes.
                    .filter(warning -> !warning.is(PipelineWarning.APPLY_BEHIND))
                    .forEach(warning -> add(subject, warning, false));
            measure(subject, pipeline, progress);
        }
        if (pipeline.relay() != null) {
            look(subject, pipeline.relay(), pipeline.state());
        }
    }

    /** The capture agent speaks for itself, so this holds while the link or the apply agent is down. */
    private void look(String subject, RelayStatus relay, PipelineState state) {
        RelayProgress progress = relay.progress();
        if (relay.presence() != AgentView.Presence.ONLINE || progress == null) {
            Stream.of(Kind.LOG_HOLD, Kind.SPOOL).forEach(kind -> unheard.add(new Condition.Key(kind, subject)));
            return;
        }
        progress.warnings().forEach(warning -> add(subject, warning, false));
        measure(subject, "The capture agent's spool", progress.spoolBytes(), progress.spoolLimitBytes());
        if (progress.linkFault() != null && state != PipelineState.PAUSED) {
            add(subject, progress.linkFault(), false);
        }
    }

    private void measure(String subject, String spool, long bytes, long limitBytes) {
        if (limitBytes > 0 && bytes >= limitBytes / 100 * SPOOL_PERCENT) {
            long percent = Math.round(100.0 * bytes / limitBytes);
            add(subject, OperationsFault.SPOOL_FILLING.fault(spool + " is at " + percent + " % of its limit."), false);
        }
    }

    private void measure(String subject, PipelineSummary pipeline, PipelineProgress progress) {
        measure(subject, "The spool", progress.spoolBytes(), progress.spoolLimitBytes());
        if (pipeline.state() == PipelineState.PAUSED
                || pipeline.state() == PipelineState.FAILED
                || pipeline.dryRunUntil() != null) {
            return;
        }
        List<String> behind = new ArrayList<>();
        for (TargetProgress target : progress.targets()) {
            Long lag = target.lagMillis();
            boolean paused = target.paused() || pipeline.pausedTargets().contains(target.connection());
            if (lag != null && lag > pipeline.lagGoalMillis() && !paused) {
                behind.add(target.connection() + " is " + Durations.ofSeconds(lag / 1000) + " behind");
            }
        }
        if (!behind.isEmpty()) {
            add(
                    subject,
                    PipelineWarning.APPLY_BEHIND.fault("Target " + String.join(", ", behind) + ", and the goal is "
                            + Durations.ofSeconds(pipeline.lagGoalMillis() / 1000) + "."),
                    false);
        }
    }

    private void listen(String subject, Instant lastSeen, List<String> pipelines) {
        if (now.isBefore(lastSeen.plus(SILENCE))) {
            return;
        }
        if (now.isBefore(listeningSince.plus(SILENCE))) {
            unheard.add(new Condition.Key(Kind.SILENCE, subject));
            return;
        }
        Fault fault = OperationsFault.MEMBER_SILENT.fault(
                "Nothing has been heard of " + subject + " since " + lastSeen.truncatedTo(ChronoUnit.SECONDS) + ".");
        add(Kind.SILENCE, subject, pipelines.isEmpty() ? Severity.WARNING : Severity.CRITICAL, fault, Duration.ZERO);
    }

    private void expiry(String subject, Instant end) {
        if (now.isAfter(end.minus(EXPIRY_WARNING))) {
            Fault fault = OperationsFault.CERTIFICATE_EXPIRING.fault(
                    "The certificate of " + subject + " is valid until " + end + ".");
            add(
                    Kind.CERTIFICATE,
                    subject,
                    now.isAfter(end.minus(EXPIRY_CRITICAL)) ? Severity.CRITICAL : Severity.WARNING,
                    fault,
                    Duration.ZERO);
        }
    }

    private void add(String subject, Fault fault, boolean halted) {
        if (fault.is(PipelineWarning.LOAD_QUEUED)) {
            return;
        }
        Kind kind = KINDS.entrySet().stream()
                .filter(entry -> entry.getValue().stream().anyMatch(fault::is))
                .map(Map.Entry::getKey)
                .findAny()
                .orElse(Kind.FAULT);
        Severity severity = halted || GRAVE.stream().anyMatch(fault::is) ? Severity.CRITICAL : Severity.WARNING;
        add(kind, subject, severity, fault, halted || fault.recovery() == Recovery.OPERATOR ? Duration.ZERO : PATIENCE);
    }

    private void add(Kind kind, String subject, Severity severity, Fault fault, Duration patience) {
        var key = new Condition.Key(kind, subject);
        found.merge(
                key,
                new Condition(key, severity, fault, patience),
                (first, next) -> next.severity().compareTo(first.severity()) > 0 ? next : first);
    }
}
