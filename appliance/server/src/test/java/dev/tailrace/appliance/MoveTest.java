package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.MoveRequest;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.pipelines.StartResult.Outcome;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.api.work.Work;
import java.util.List;
import org.junit.jupiter.api.Test;

class MoveTest extends RunningAppliance {
    private static final HaltRequest FORCE = new HaltRequest(true);

    @Test
    void aPausedPipelineResumesItsLoadOnAnotherAgentAndTheFormerIsToldThatItMoved() {
        ScriptedAgent edge = streaming();
        ScriptedAgent spare = agent("spare");
        Assignment before = edge.assignment();
        refused(ApplianceFault.PIPELINE_NOT_PAUSED, () -> move("spare", false, null));
        admin.call(Routes.PAUSE_PIPELINE, "copy", FORCE);
        refused(ApplianceFault.AGENT_NOT_JOINED, () -> move("sprae", false, null));

        assertThat(apply(Samples.pipeline("spare", List.of("public.*"), null)).consequences())
                .isEmpty();
        spare.report(spare.assignment(), PipelineState.QUEUED);
        assertThat(status().state()).isEqualTo(PipelineState.PAUSED);
        assertThat(admin.call(Routes.START_PIPELINE, "copy", new StartRequest(false))
                        .outcome())
                .isEqualTo(Outcome.RESUMED);
        restart();

        assertThat(spare.assignment().load()).isEqualTo(before.load());
        assertThat(spare.assignment().epoch()).isGreaterThan(before.epoch());
        Work former = edge.poll();
        assertThat(former.assignments()).isEmpty();
        assertThat(former.moved()).containsExactly(before.pipeline().id());
        edge.report(spare.assignment(), PipelineState.PAUSED);
        assertThat(status().state()).isEqualTo(PipelineState.QUEUED);
    }

    @Test
    void revokingAnAgentPausesItsPipelinesAndItCanBeRemovedOnceTheyHaveMoved() {
        streaming();
        agent("spare");

        admin.on(Routes.REVOKE_AGENT, "edge");

        assertThat(status().state()).isEqualTo(PipelineState.PAUSED);
        assertThat(refused(ApplianceFault.STILL_IN_USE, () -> admin.on(Routes.REMOVE_AGENT, "edge"))
                        .remedy())
                .contains("pipeline move");
        move("spare", false, null);
        admin.on(Routes.REMOVE_AGENT, "edge");
    }

    @Test
    void aStopThatARevokedAgentLeftUndoneIsFinishedByTheNext() {
        ScriptedAgent edge = streaming();
        ScriptedAgent spare = agent("spare");
        var stop = admin.begin(Routes.STOP_PIPELINE, "copy", new HaltRequest(false));
        edge.awaitGoal(Assignment.Goal.STOP);

        admin.on(Routes.REVOKE_AGENT, "edge");
        refused(ApplianceFault.AGENT_REVOKED, stop);
        move("spare", false, null);

        assertThat(spare.assignment().goal()).isEqualTo(Assignment.Goal.STOP);
    }

    @Test
    void aMoveAfterTheLogWasReleasedIsSaidToNeedANewLoadAlsoAfterARestart() {
        ScriptedAgent edge = streaming();
        ScriptedAgent spare = agent("spare");
        Assignment before = edge.assignment();
        reportLog(edge, true);
        edge.report(before, PipelineState.DEGRADED);
        restart();
        admin.on(Routes.REVOKE_AGENT, "edge");

        assertThat(move("spare", true, null).consequences()).map(Fault::code).containsExactly("MOVED_WITHOUT_SPOOL");
        refused(ApplianceFault.CHANGE_NOT_CONFIRMED, () -> move("spare", false, null));
        assertThat(status().spec().agent()).isEqualTo("edge");
        move("spare", false, true);

        JobResult sameSource = Samples.planWriting(Samples.TARGET, Samples.ORDERS, true);
        StartResult asked = start(Routes.START_PIPELINE, false, spare, sameSource);
        assertThat(asked.outcome()).isEqualTo(Outcome.NEEDS_CONFIRMATION);
        assertThat(asked.plan().consequences()).containsExactly(status().fault());
        start(Routes.START_PIPELINE, true, spare, sameSource);
        assertThat(spare.assignment().load()).isGreaterThan(before.load());
    }

    @Test
    void aPipelineWhoseTargetsHaveCaughtUpWithTheReleaseMovesFreely() {
        ScriptedAgent edge = streaming();
        agent("spare");
        reportLog(edge, true);
        reportLog(edge, false);
        admin.call(Routes.PAUSE_PIPELINE, "copy", FORCE);

        assertThat(move("spare", false, null).consequences()).isEmpty();
    }

    private static void reportLog(ScriptedAgent agent, boolean released) {
        Assignment assignment = agent.assignment();
        var progress = new PipelineProgress(
                null, null, 0, 0, new SourceLog(1, true, null, null, released), List.of(), 0, List.of());
        agent.report(new PipelineReport(
                assignment.pipeline().id(),
                assignment.command(),
                PipelineState.STREAMING,
                null,
                null,
                progress,
                List.of()));
    }

    private ApplyResult move(String agent, boolean dryRun, Boolean confirmed) {
        return admin.call(Routes.MOVE_PIPELINE, "copy", new MoveRequest(agent, dryRun, confirmed));
    }
}
