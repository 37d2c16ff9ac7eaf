package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.pipelines.StartResult.Outcome;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChangedSourceTest extends RunningAppliance {
    private static final Configuration ELSEWHERE = new Configuration(
            List.of(Samples.connection("shop", Map.of("host", "elsewhere"), Samples.PASSWORD)), List.of());

    @Test
    void anotherSourceMeansANewLoadWhichIsSaidAtEveryStep() {
        ScriptedAgent edge = streaming();
        Assignment before = edge.assignment();

        List<Fault> said =
                admin.call(Routes.APPLY, new ApplyRequest(ELSEWHERE, true)).consequences();
        assertThat(said).map(Fault::code).containsExactly("SOURCE_CHANGED", "SOURCE_HOLD_LEFT");
        assertThat(said.get(1).message())
                .contains(
                        "host shop.example.com, port 5432",
                        "tailrace_" + before.pipeline().id());
        assertThat(refused(ApplianceFault.CHANGE_NOT_CONFIRMED, () -> apply(ELSEWHERE))
                        .message())
                .contains("new load");
        assertThat(edge.assignment()).isEqualTo(before);

        confirm(ELSEWHERE);
        assertThat(edge.assignment().goal()).isEqualTo(Assignment.Goal.PAUSE);
        assertThat(admin.on(Routes.PIPELINE_LOG, "copy").entries().toString()).contains("[SOURCE_HOLD_LEFT]");
        restart();
        assertThat(status().fault()).isEqualTo(said.get(0));

        StartResult asked = start(Routes.START_PIPELINE, false, edge, Samples.cleanPlan());
        assertThat(asked.outcome()).isEqualTo(Outcome.NEEDS_CONFIRMATION);
        assertThat(asked.plan().consequences()).isEqualTo(said);
        start(Routes.START_PIPELINE, true, edge, Samples.cleanPlan());
        assertThat(edge.assignment().load()).isGreaterThan(before.load());
        assertThat(status().fault()).isNull();
    }

    @Test
    void aSourceThatTookOverFromTheLoadedOneIsResumed() {
        ScriptedAgent edge = streaming();
        long load = edge.assignment().load();
        confirm(ELSEWHERE);

        var start = admin.begin(Routes.START_PIPELINE, "copy", new StartRequest(true));
        Job.Plan job = (Job.Plan) edge.answer(Samples.planWriting(Samples.TARGET, Samples.ORDERS, true));

        assertThat(job.loadedFrom()).isEqualTo(Samples.SOURCE);
        assertThat(Client.result(start).outcome()).isEqualTo(Outcome.RESUMED);
        assertThat(edge.assignment().load()).isEqualTo(load);
        assertThat(status().fault()).isNull();
    }

    @Test
    void onlyAStopThatWasCompletedLeavesNothingToSay() {
        ScriptedAgent edge = streaming();
        admin.call(Routes.STOP_PIPELINE, "copy", new HaltRequest(true));
        assertThat(admin.call(Routes.APPLY, new ApplyRequest(ELSEWHERE, true)).consequences())
                .map(Fault::code)
                .containsExactly("SOURCE_HOLD_LEFT");

        edge.report(edge.assignment(), PipelineState.STOPPED);

        assertThat(apply(ELSEWHERE).consequences()).isEmpty();
    }

    @Test
    void namingAnotherConnectionIsAChangeOfSourceToo() {
        streaming();
        PipelineSpec usual = Samples.shop().pipelines().get(0);
        var other = new PipelineSpec(
                "copy",
                "edge",
                new PipelineSpec.SourceSpec("standby", null),
                usual.tables(),
                usual.targets(),
                null,
                null);

        assertThat(confirm(new Configuration(List.of(Samples.connection("standby")), List.of(other)))
                        .consequences())
                .map(Fault::code)
                .contains("SOURCE_CHANGED");
    }

    private ApplyResult confirm(Configuration configuration) {
        return admin.call(Routes.APPLY, new ApplyRequest(configuration, false, true));
    }
}
