package dev.tailrace.console.pipelines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.PipelineWarning;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.console.link.Statuses;
import dev.tailrace.console.parts.Tone;
import java.util.List;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverviewModelTest {
    @Test
    void aRelayWhoseLinkIsDownNeedsAttention() {
        PipelineSummary relayed = PipelineSummary.of(Statuses.beside(
                Statuses.relay(AgentView.Presence.ONLINE, RelayFault.RELAY_UNREACHABLE.fault("far:7420 refused.")),
                null));

        assertThat(Health.concern(relayed)).contains("far:7420 refused.");
        assertThat(Health.agents(relayed)).isEqualTo("near-1 → edge-1");
    }

    @Test
    void whatNeedsAttentionComesFirst() {
        Fault fault = PipelineFault.ROW_MISSING.fault("A row is missing.");
        OverviewModel model = new OverviewModel(new SimpleObjectProperty<>(List.of(
                status("a-archived", PipelineState.ARCHIVED, null, AgentView.Presence.OFFLINE, null),
                status("b-paused", PipelineState.PAUSED, null, AgentView.Presence.OFFLINE, null),
                status("c-fine", PipelineState.STREAMING, null, AgentView.Presence.ONLINE, 5L),
                status("d-behind", PipelineState.STREAMING, null, AgentView.Presence.ONLINE, 2001L),
                status("e-unheard", PipelineState.STREAMING, null, AgentView.Presence.STALE, 0L),
                status("f-failed", PipelineState.FAILED, fault, AgentView.Presence.ONLINE, null))));

        assertThat(model.rows.shown())
                .extracting(PipelineSummary::name)
                .containsExactly("f-failed", "d-behind", "e-unheard", "c-fine", "b-paused", "a-archived");
        assertThat(model.summary.get()).isEqualTo("6 pipelines · 3 streaming · 3 need attention");
    }

    @Test
    void aWarningNeedsAttentionEvenOnAPausedPipeline() {
        Fault warning = PipelineWarning.LOG_LIMIT_NEAR.fault("It holds much.");
        PipelineSummary paused = status("p", PipelineState.PAUSED, null, AgentView.Presence.ONLINE, null, warning);

        assertThat(Health.concern(paused)).contains("It holds much.");
        assertThat(Health.tone(paused)).isEqualTo(Tone.WARNING);
    }

    @Test
    void decisionsAndDriftAreCountedAndCanBeSearchedFor() {
        OverviewModel model = new OverviewModel(new SimpleObjectProperty<>(List.of(
                status(
                        "a",
                        PipelineState.DEGRADED,
                        SchemaFault.DECISION_NEEDED.fault("It waits."),
                        AgentView.Presence.ONLINE,
                        0L),
                status(
                        "b",
                        PipelineState.STREAMING,
                        null,
                        AgentView.Presence.ONLINE,
                        0L,
                        CompareFault.DRIFT_FOUND.fault("Rows differ.")))));
        model.rows.search.set("drift");

        assertThat(model.summary.get()).endsWith("2 need attention · 1 waiting for a decision · 1 with drift");
        assertThat(model.rows.shown()).extracting(PipelineSummary::name).containsExactly("b");
    }

    @ParameterizedTest
    @CsvSource({"2000,ONLINE,SUCCESS", "2001,ONLINE,WARNING", "6001,ONLINE,DANGER", "0,STALE,NEUTRAL"})
    void lagIsJudgedAgainstThePipelinesOwnGoalAndNotWhenItIsOld(long lag, AgentView.Presence presence, Tone tone) {
        assertThat(Health.lagTone(status("p", PipelineState.STREAMING, null, presence, lag)))
                .isEqualTo(tone);
    }

    private static PipelineSummary status(
            String name, PipelineState state, Fault fault, AgentView.Presence presence, Long lag, Fault... warnings) {
        PipelineSpec spec = new PipelineSpec(
                name,
                "edge",
                new PipelineSpec.SourceSpec("s", null),
                List.of("*"),
                List.of(new PipelineSpec.TargetSpec("t", null)),
                null,
                2);
        PipelineProgress progress = new PipelineProgress(
                null,
                null,
                0,
                0,
                null,
                List.of(new TargetProgress("t", null, lag, 0, 0, null, List.of())),
                0,
                List.of(warnings));
        return PipelineSummary.of(
                new PipelineStatus(name, state, fault, null, spec, presence, null, progress, List.of()));
    }
}
