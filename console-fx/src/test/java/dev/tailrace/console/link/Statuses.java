package dev.tailrace.console.link;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.configuration.TargetChange;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.api.reverse.Counterpart;
import dev.tailrace.api.schemas.SchemaReview;
import dev.tailrace.api.tables.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What an appliance says of the pipeline shop, whose one target is reporting. */
public final class Statuses {
    public static final String PIPELINE = "shop";
    public static final String TARGET = "reporting";
    public static final PipelineSpec SPEC = spec(null);

    private Statuses() {}

    public static PipelineSpec spec(CompareSettings compare) {
        return new PipelineSpec(
                PIPELINE,
                "edge-1",
                new PipelineSpec.SourceSpec("store", null),
                List.of("public.*"),
                List.of(new PipelineSpec.TargetSpec(TARGET, null)),
                null,
                null,
                compare,
                null,
                null);
    }

    public static TableName table(String name) {
        return new TableName("public", name);
    }

    public static TableProgress progress(String table, TableProgress.State state) {
        return new TableProgress(table(table), state, 100, 0);
    }

    public static TableProgress waiting(String table, SchemaReview review) {
        return new TableProgress(
                table(table),
                TableProgress.State.HELD,
                100,
                0,
                SchemaFault.DECISION_NEEDED.fault("Table " + table + " waits."),
                review);
    }

    public static PipelineStatus status(
            PipelineState state,
            PipelineSpec spec,
            List<String> paused,
            Instant dryRunUntil,
            TargetProgress... targets) {
        var progress = new PipelineProgress(null, null, 0, 0, null, List.of(targets), 0, List.of());
        return new PipelineStatus(
                PIPELINE,
                state,
                null,
                null,
                spec,
                AgentView.Presence.ONLINE,
                null,
                progress,
                List.of(),
                null,
                paused,
                dryRunUntil,
                null,
                null);
    }

    /** Streaming, through a relay or beside a pipeline that runs the other way. */
    public static PipelineStatus beside(RelayStatus relay, Counterpart other) {
        return new PipelineStatus(
                PIPELINE,
                PipelineState.STREAMING,
                null,
                null,
                SPEC,
                AgentView.Presence.ONLINE,
                null,
                null,
                List.of(),
                null,
                List.of(),
                null,
                relay,
                other);
    }

    /** From the agent near-1. */
    public static RelayStatus relay(AgentView.Presence presence, Fault linkFault) {
        return new RelayStatus(
                "near-1", presence, "far:7420", new RelayProgress(linkFault, 0, 0, 0, 0, 0, null, List.of(), null));
    }

    /** The answer to an apply that does this to single targets. */
    public static ApplyResult applied(TargetChange... changes) {
        var item = new ApplyResult.Item(
                ApplyResult.Kind.PIPELINE,
                PIPELINE,
                ApplyResult.Action.UPDATED,
                List.of(),
                null,
                List.of(changes),
                List.of());
        return new ApplyResult(List.of(item), List.of(), List.of());
    }

    /** Its fault is that of the first table that has one. */
    public static PipelineStatus status(PipelineState state, TableProgress... tables) {
        Fault fault = Stream.of(tables)
                .map(TableProgress::fault)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        PipelineProgress progress = new PipelineProgress(
                null,
                null,
                0,
                0,
                null,
                List.of(new TargetProgress(TARGET, null, 0L, 0, 0, null, List.of(tables))),
                0,
                List.of());
        return new PipelineStatus(
                PIPELINE, state, fault, null, SPEC, AgentView.Presence.ONLINE, null, progress, List.of());
    }
}
