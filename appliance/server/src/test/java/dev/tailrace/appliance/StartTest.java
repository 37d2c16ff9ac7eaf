package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.pipelines.StartResult.Outcome;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.JobOrder;
import dev.tailrace.api.work.JobResult;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class StartTest extends RunningAppliance {
    private static final Fault NO_KEY = TableFault.TABLE_WITHOUT_IDENTITY.fault("No key.");

    @Test
    void aStartSaysWhatItsAgentLacks() {
        apply(Samples.shop());
        refused(ApplianceFault.AGENT_NOT_JOINED, () -> resume(false));
        pendingAgent("edge");
        assertThat(refused(ApplianceFault.AGENT_NOT_APPROVED, () -> resume(false))
                        .remedy())
                .contains("tailrace agent approve edge");
        assertThat(status().state()).isEqualTo(PipelineState.CREATED);
    }

    @Test
    void aLoadBeginsOnlyWithoutBlockingProblemsAndWithConfirmation() {
        ScriptedAgent edge = agent("edge");
        apply(Samples.shop());
        JobResult blocked = Samples.plan(List.of(Check.failed("Keys", NO_KEY)), List.of(Samples.ORDERS), 41);
        JobResult holdsRows = Samples.plan(List.of(Check.warning("Keys", NO_KEY)), List.of(Samples.ORDERS), 41);

        assertThat(start(Routes.START_PIPELINE, true, edge, blocked).outcome()).isEqualTo(Outcome.REFUSED);
        assertThat(start(Routes.START_PIPELINE, false, edge, holdsRows).outcome())
                .isEqualTo(Outcome.NEEDS_CONFIRMATION);
        assertThat(edge.assignments()).isEmpty();

        StartResult started = start(Routes.START_PIPELINE, true, edge, holdsRows);
        assertThat(started.outcome()).isEqualTo(Outcome.STARTED);
        assertThat(started.status().state()).isEqualTo(PipelineState.QUEUED);
        Assignment assignment = edge.poll().assignments().get(0);
        assertThat(assignment)
                .isEqualTo(new Assignment(
                        assignment.pipeline(), Assignment.Goal.RUN, 1, 42, 42, List.of(Samples.ORDERS), true));
        assertThat(assignment.pipeline().id()).matches("[0-9a-f]{16}");
        assertThat(resume(false).outcome()).isEqualTo(Outcome.ALREADY_RUNNING);
    }

    @Test
    void aFailedOrPausedPipelineResumesItsLoadUnderAHigherEpoch() {
        ScriptedAgent edge = streaming();
        Assignment first = edge.assignment();
        edge.report(first, PipelineState.FAILED, NO_KEY);

        StartResult resumed = resume(true);
        assertThat(resumed.outcome()).isEqualTo(Outcome.RESUMED);
        assertThat(resumed.plan()).isNull();
        assertThat(resumed.status().fault()).isNull();
        assertThat(edge.assignment())
                .isEqualTo(new Assignment(first.pipeline(), Assignment.Goal.RUN, 2, 2, 1, first.tables(), true));

        edge.report(first, PipelineState.FAILED, NO_KEY);
        assertThat(status().state()).isEqualTo(PipelineState.QUEUED);

        admin.call(Routes.PAUSE_PIPELINE, "copy", new HaltRequest(true));
        assertThat(resume(false).outcome()).isEqualTo(Outcome.RESUMED);
        assertThat(edge.assignment())
                .isEqualTo(new Assignment(first.pipeline(), Assignment.Goal.RUN, 4, 3, 1, first.tables(), true));
    }

    @Test
    void aReloadBeginsANewLoadAndNeedsItsOwnConfirmation() {
        ScriptedAgent edge = streaming();
        JobResult holdsRows = Samples.plan(List.of(), List.of(Samples.ORDERS), 0);

        assertThat(start(Routes.RELOAD_PIPELINE, false, edge, holdsRows)
                        .status()
                        .state())
                .isEqualTo(PipelineState.STREAMING);
        assertThat(start(Routes.RELOAD_PIPELINE, true, edge, holdsRows).outcome())
                .isEqualTo(Outcome.STARTED);
        assertThat(edge.assignment().load()).isEqualTo(2);
        start(Routes.RELOAD_PIPELINE, false, edge, Samples.cleanPlan());
        assertThat(edge.assignment().emptyTargets()).isFalse();
    }

    @Test
    void aConfirmationIsSpentOnceTheLoadHasBegun() {
        ScriptedAgent edge = streaming();
        start(Routes.RELOAD_PIPELINE, true, edge, Samples.plan(List.of(), List.of(Samples.ORDERS), 0));
        Assignment confirmed = edge.assignment();
        assertThat(confirmed.emptyTargets()).isTrue();

        edge.report(confirmed, PipelineState.LOADING);
        assertThat(edge.assignment().emptyTargets()).isFalse();
        assertThat(edge.assignment().command()).isEqualTo(confirmed.command());
    }

    @Test
    void twoStartsAtOnceMakeOneLoad() {
        ScriptedAgent edge = agent("edge");
        apply(Samples.shop());
        CompletableFuture<StartResult> one = admin.begin(Routes.START_PIPELINE, "copy", new StartRequest(false));
        CompletableFuture<StartResult> two = admin.begin(Routes.START_PIPELINE, "copy", new StartRequest(false));

        edge.answer(Samples.cleanPlan());
        assertThat(List.of(Client.result(one).outcome(), Client.result(two).outcome()))
                .containsExactlyInAnyOrder(Outcome.STARTED, Outcome.ALREADY_RUNNING);
    }

    @Test
    void aConfirmationDoesNotCarryOverToATargetThatWasSwappedMeanwhile() {
        ScriptedAgent edge = agent("edge");
        apply(Samples.shop());
        CompletableFuture<StartResult> start = admin.begin(Routes.START_PIPELINE, "copy", new StartRequest(true));
        JobOrder planning = edge.awaitJob();

        apply(Samples.connection("reporting", Map.of("host", "production"), Samples.PASSWORD));
        edge.finish(planning, Samples.cleanPlan());
        refused(ApplianceFault.PIPELINE_CHANGED, start);
        assertThat(edge.assignments()).isEmpty();
    }

    private StartResult resume(boolean emptyTargets) {
        return admin.call(Routes.START_PIPELINE, "copy", new StartRequest(emptyTargets));
    }
}
