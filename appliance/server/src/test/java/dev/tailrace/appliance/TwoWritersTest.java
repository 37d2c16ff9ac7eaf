package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.pipelines.StartResult.Outcome;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.JobOrder;
import dev.tailrace.api.work.JobResult;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The pipelines "copy" and "second" reach one target table through two connections. */
class TwoWritersTest extends RunningAppliance {
    private static final Fault BROKEN = TableFault.ROW_REJECTED.fault("Rejected.");

    private ScriptedAgent other;

    @BeforeEach
    void defineSecond() {
        other = agent("other");
        apply(Samples.shop());
        apply(new Configuration(
                List.of(Samples.connection("alias")),
                List.of(new PipelineSpec(
                        "second",
                        "other",
                        new PipelineSpec.SourceSpec("shop", null),
                        List.of("public.*"),
                        List.of(new PipelineSpec.TargetSpec("alias", null)),
                        null,
                        null))));
    }

    @Test
    void aTableThatAnActivePipelineWritesIsRefusedByNameAndAnyOtherIsNot() {
        streaming();
        restart();

        StartResult refusal = startSecond(true, Samples.cleanPlan());
        assertThat(refusal.outcome()).isEqualTo(Outcome.REFUSED);
        assertThat(refusal.plan().problems().get(0).fault().toString())
                .contains("Pipeline copy", "public.orders", "[TARGET_TABLE_IN_USE]");
        assertThat(other.assignments()).isEmpty();

        assertThat(startSecond(false, Samples.planWriting("another database", Samples.ORDERS, false))
                        .outcome())
                .isEqualTo(Outcome.STARTED);
        admin.call(Routes.STOP_PIPELINE, "second", new HaltRequest(true));
        assertThat(startSecond(false, Samples.planWriting(Samples.TARGET, new TableName("public", "Orders"), false))
                        .outcome())
                .isEqualTo(Outcome.STARTED);
    }

    @Test
    void ofTwoThatStartAtTheSameMomentOneIsRefused() {
        ScriptedAgent edge = agent("edge");
        var one = admin.begin(Routes.START_PIPELINE, "copy", new StartRequest(true));
        var two = admin.begin(Routes.START_PIPELINE, "second", new StartRequest(true));
        JobOrder first = edge.awaitJob();
        JobOrder second = other.awaitJob();

        var finishing = CompletableFuture.runAsync(() -> edge.finish(first, Samples.cleanPlan()));
        other.finish(second, Samples.cleanPlan());
        finishing.join();

        assertThat(List.of(Client.result(one).outcome(), Client.result(two).outcome()))
                .containsExactlyInAnyOrder(Outcome.STARTED, Outcome.REFUSED);
    }

    @Test
    void aPauseThatItsAgentHasNotAnsweredFreesNoTable() {
        ScriptedAgent edge = streaming();
        var pause = admin.begin(Routes.PAUSE_PIPELINE, "copy", new HaltRequest(false));
        Assignment pausing = edge.awaitGoal(Assignment.Goal.PAUSE);

        assertThat(startSecond(true, Samples.cleanPlan()).outcome()).isEqualTo(Outcome.REFUSED);

        edge.report(pausing, PipelineState.PAUSED);
        Client.result(pause);
        assertThat(startSecond(true, Samples.cleanPlan()).outcome()).isEqualTo(Outcome.STARTED);
    }

    @Test
    void takingAPausedPipelinesTableIsSaidFirstAndLeavesThatOneOnlyAReload() {
        ScriptedAgent edge = streaming();
        admin.call(Routes.PAUSE_PIPELINE, "copy", new HaltRequest(true));

        StartResult asked = startSecond(false, Samples.cleanPlan());
        assertThat(asked.outcome()).isEqualTo(Outcome.NEEDS_CONFIRMATION);
        assertThat(asked.plan().consequences().toString())
                .contains("public.orders from pipeline copy", "[TARGET_TABLE_HELD]");

        startSecond(true, Samples.cleanPlan());
        refused(TableFault.TARGET_TABLE_IN_USE, this::resume);
        other.report(other.assignment(), PipelineState.LOADING);
        admin.call(Routes.DELETE_PIPELINE, "second", new HaltRequest(true));
        restart();

        assertThat(refused(TableFault.TARGET_TABLE_TAKEN, this::resume)).isEqualTo(status().fault());
        assertThat(start(Routes.RELOAD_PIPELINE, false, edge, Samples.cleanPlan())
                        .outcome())
                .isEqualTo(Outcome.STARTED);
        assertThat(status().fault()).isNull();
    }

    @Test
    void aFailedPipelineIsPausedSoThatNothingSetsItGoingBesideTheOther() {
        ScriptedAgent edge = streaming();
        edge.report(edge.assignment(), PipelineState.FAILED, BROKEN);
        var told = edge.beginPoll();

        startSecond(true, Samples.cleanPlan());

        assertThat(Client.result(told).assignments().get(0).goal()).isEqualTo(Assignment.Goal.PAUSE);
        apply(Samples.pipeline("edge", List.of("public.*"), 8));
        assertThat(edge.assignment().goal()).isEqualTo(Assignment.Goal.PAUSE);
    }

    @Test
    void aStartThatFailsBeforeItWritesCostsThePausedPipelineNothing() {
        streaming();
        admin.call(Routes.PAUSE_PIPELINE, "copy", new HaltRequest(true));
        startSecond(true, Samples.cleanPlan());
        other.report(other.assignment(), PipelineState.FAILED, BROKEN);

        assertThat(resume().outcome()).isEqualTo(Outcome.RESUMED);
        assertThat(other.assignment().goal()).isEqualTo(Assignment.Goal.PAUSE);
    }

    private StartResult startSecond(boolean confirmed, JobResult plan) {
        var start = admin.begin(Routes.START_PIPELINE, "second", new StartRequest(confirmed));
        other.answer(plan);
        return Client.result(start);
    }

    private StartResult resume() {
        return admin.call(Routes.START_PIPELINE, "copy", new StartRequest(true));
    }
}
