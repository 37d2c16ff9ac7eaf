package dev.tailrace.cli;

import dev.tailrace.api.agents.AgentView.Presence;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.LoadProgress;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.tables.TableName;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Commands against an appliance that gives scripted answers. */
@Timeout(120)
abstract class ScriptedCommands {
    static final TableName ORDERS = new TableName("public", "orders");
    static final Fault BROKEN = new Fault("LATER_CODE", "It broke.", "Mend it.");
    static final Fault AWAY = ClientFault.APPLIANCE_UNREACHABLE.fault("It is stopping.");
    static final PipelineStatus STREAMING = status(PipelineState.STREAMING);
    static final PipelineStatus LOADING = new PipelineStatus(
            "copy",
            PipelineState.LOADING,
            null,
            null,
            STREAMING.spec(),
            Presence.ONLINE,
            null,
            progress(new TargetProgress(
                    "reporting",
                    null,
                    null,
                    0,
                    0,
                    new LoadProgress(42, 3, 10, 5000, 120_000, 80L),
                    List.of(new TableProgress(ORDERS, TableProgress.State.LOADING, 42, 5000)))),
            List.of(90_000L, 120_000L));

    static StandIn appliance;
    User user;

    @BeforeAll
    static void listen(@TempDir Path folder) throws Exception {
        appliance = new StandIn(folder);
    }

    @AfterAll
    static void close() {
        appliance.close();
    }

    @BeforeEach
    void signIn(@TempDir Path folder) {
        user = appliance.newUser(folder);
    }

    static StartResult start(StartResult.Outcome outcome) {
        PipelinePlan.TargetPlan target =
                new PipelinePlan.TargetPlan("reporting", List.of(), List.of(), List.of(ORDERS), 0, null);
        return new StartResult(outcome, new PipelinePlan(List.of(ORDERS), List.of(), List.of(target)), LOADING);
    }

    static PipelineStatus status(PipelineState state) {
        PipelineSpec spec = new PipelineSpec(
                "copy",
                "edge-1",
                new PipelineSpec.SourceSpec("shop", null),
                List.of("public.*"),
                List.of(new PipelineSpec.TargetSpec("reporting", null)),
                null,
                90);
        return new PipelineStatus(
                "copy",
                state,
                state == PipelineState.FAILED ? BROKEN : null,
                null,
                spec,
                Presence.ONLINE,
                null,
                progress(new TargetProgress("reporting", "0/8", 1500L, 7, 20, null, List.of())),
                List.of());
    }

    static PipelineProgress progress(TargetProgress target) {
        return new PipelineProgress("0/8", null, 0, 0, null, List.of(target), 1.5, List.of());
    }
}
