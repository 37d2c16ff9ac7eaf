package dev.tailrace.appliance.metrics;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.alerts.ChannelView;
import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.api.reverse.ConflictCounts;
import dev.tailrace.appliance.agents.Fleet;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The value of every series at one moment. A figure that is unknown or out of date has none. */
public final class Readings {
    private final Map<Series, List<MultiGauge.Row<?>>> rows = new EnumMap<>(Series.class);

    public Readings(Fleet fleet, Map<String, Instant> certificates, List<Alert> open, List<ChannelView> channels) {
        fleet.pipelines().forEach(this::read);
        for (AgentView agent : fleet.agents()) {
            if (agent.standing() == AgentView.Standing.APPROVED) {
                add(
                        Series.AGENT_UP,
                        Tags.of("agent", agent.name()),
                        agent.presence() == AgentView.Presence.ONLINE ? 1 : 0);
                expiry("agent " + agent.name(), agent.certificateExpiresAt());
            }
        }
        for (BrokerView broker : fleet.brokers()) {
            if (broker.isApproved()) {
                add(
                        Series.BROKER_UP,
                        Tags.of("broker", broker.name()),
                        broker.state() == BrokerView.State.LISTENING ? 1 : 0);
                expiry("broker " + broker.name(), broker.certificateExpiresAt());
            }
        }
        for (Fleet.Paired paired : fleet.pairs()) {
            Tags tags = Tags.of(
                    "primary", paired.pair().primary(), "standby", paired.pair().standby());
            add(Series.PAIR_READY, tags, paired.obstacles().isEmpty() ? 1 : 0);
            add(Series.PAIR_TAKEOVERS, tags, paired.pair().takeovers());
        }
        certificates.forEach(this::expiry);
        for (Alert.Kind kind : Alert.Kind.values()) {
            for (Alert.Severity severity : Alert.Severity.values()) {
                add(
                        Series.ALERTS_OPEN,
                        Tags.of("kind", word(kind), "severity", word(severity)),
                        open.stream()
                                .filter(alert -> alert.kind() == kind && alert.severity() == severity)
                                .count());
            }
        }
        channels.forEach(
                channel -> add(Series.CHANNEL_NOTICES_WAITING, Tags.of("channel", channel.name()), channel.waiting()));
    }

    List<MultiGauge.Row<?>> of(Series series) {
        return rows.getOrDefault(series, List.of());
    }

    private void read(PipelineSummary pipeline) {
        Tags tags = Tags.of("pipeline", pipeline.name());
        add(Series.PIPELINE_STATE, tags.and("agent", pipeline.agent(), "state", word(pipeline.state())), 1);
        add(Series.PIPELINE_LAG_GOAL_SECONDS, tags, pipeline.lagGoalMillis() / 1000.0);
        add(Series.PIPELINE_DRY_RUN, tags, pipeline.dryRunUntil() == null ? 0 : 1);
        pipeline.targets()
                .forEach(target -> add(
                        Series.TARGET_PAUSED,
                        tags.and("target", target),
                        pipeline.pausedTargets().contains(target) ? 1 : 0));
        if (pipeline.relay() != null) {
            read(tags, pipeline.relay());
        }
        PipelineProgress progress = pipeline.progress();
        if (progress == null || pipeline.agentPresence() != AgentView.Presence.ONLINE) {
            return;
        }
        add(Series.PIPELINE_SPOOL_BYTES, tags, progress.spoolBytes());
        add(
                Series.PIPELINE_SPOOL_LIMIT_BYTES,
                tags,
                progress.spoolLimitBytes() == 0 ? null : progress.spoolLimitBytes());
        add(Series.PIPELINE_BACKLOG_BYTES, tags, progress.backlogBytes());
        ConflictCounts conflicts = progress.conflicts();
        if (conflicts != null) {
            add(Series.PIPELINE_CONFLICTS, tags.and("kind", "both_inserted"), conflicts.bothInserted());
            add(Series.PIPELINE_CONFLICTS, tags.and("kind", "both_updated"), conflicts.bothUpdated());
            add(Series.PIPELINE_CONFLICTS, tags.and("kind", "update_against_delete"), conflicts.updateAgainstDelete());
            add(Series.PIPELINE_CONFLICTS_DISCARDED, tags, conflicts.discarded());
        }
        SourceLog log = progress.log();
        if (log != null) {
            add(Series.PIPELINE_SOURCE_LOG_BYTES, tags, log.bytes());
            add(Series.PIPELINE_SOURCE_LOG_LIMIT_BYTES, tags, log.limitBytes());
        }
        for (TargetProgress target : progress.targets()) {
            Tags each = tags.and("target", target.connection());
            add(Series.TARGET_LAG_SECONDS, each, target.lagMillis() == null ? null : target.lagMillis() / 1000.0);
            add(Series.TARGET_CHANGES_PER_SECOND, each, target.changesPerSecond());
            add(Series.TARGET_CHANGES_APPLIED, each, target.changesApplied());
            add(
                    Series.TARGET_LOAD_RATIO,
                    each,
                    target.load() == null ? null : target.load().percent() / 100.0);
        }
    }

    private void read(Tags tags, RelayStatus relay) {
        RelayProgress progress = relay.progress();
        if (progress == null || relay.presence() != AgentView.Presence.ONLINE) {
            return;
        }
        add(Series.RELAY_LINK_UP, tags, progress.linkFault() == null ? 1 : 0);
        add(Series.RELAY_SPOOL_BYTES, tags, progress.spoolBytes());
        add(Series.RELAY_SPOOL_LIMIT_BYTES, tags, progress.spoolLimitBytes() == 0 ? null : progress.spoolLimitBytes());
        add(Series.RELAY_WIRE_BYTES_PER_SECOND, tags, progress.wireBytesPerSecond());
        add(Series.RELAY_WIRE_BYTES, tags, progress.wireBytes());
        add(Series.RELAY_PLAIN_BYTES, tags, progress.plainBytes());
    }

    private void expiry(String subject, Instant end) {
        add(Series.CERTIFICATE_EXPIRY_TIMESTAMP_SECONDS, Tags.of("subject", subject), end.getEpochSecond());
    }

    private void add(Series series, Tags tags, @Nullable Number value) {
        if (value != null) {
            rows.computeIfAbsent(series, any -> new ArrayList<>()).add(MultiGauge.Row.of(tags, value));
        }
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
