package dev.tailrace.console.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.console.link.ScriptedAppliance;
import dev.tailrace.console.link.Statuses;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TablesModelTest {
    private final ScriptedAppliance appliance = new ScriptedAppliance();
    private final TablesModel model = new TablesModel(appliance.link());

    @BeforeEach
    void matchOneTable() {
        appliance.on(
                Routes.PLAN_PIPELINE, none -> new PipelinePlan(List.of(Statuses.table("a")), List.of(), List.of()));
    }

    @Test
    void beforeAStartTheSourceIsAskedOnceWhatThePatternsMatch() {
        model.show(Statuses.status(PipelineState.CREATED));
        model.show(Statuses.status(PipelineState.CREATED));

        assertThat(model.rows.shown())
                .extracting(TableOnTarget::standing)
                .containsExactly(TableOnTarget.Standing.UNREPORTED);
        assertThat(appliance.sent(Routes.PLAN_PIPELINE)).hasSize(1);
    }

    @Test
    void whatTheAgentReportsOutranksALateListAndPutsWhatWaitsFirst() {
        List<Runnable> late = appliance.hold(() -> model.show(Statuses.status(PipelineState.QUEUED)));
        model.show(Statuses.status(
                PipelineState.DEGRADED,
                Statuses.progress("a", TableProgress.State.IN_STEP),
                Statuses.progress("b", TableProgress.State.DOUBTED)));

        late.forEach(Runnable::run);

        assertThat(model.rows.shown())
                .extracting(TableOnTarget::standing)
                .containsExactly(TableOnTarget.Standing.DOUBTED, TableOnTarget.Standing.IN_STEP);
    }
}
