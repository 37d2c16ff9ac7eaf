package dev.tailrace.console.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.connections.TestRequest;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.link.Fleets;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.link.ScriptedAppliance;
import dev.tailrace.console.link.Statuses;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CaptureAgentModelTest {
    private static final PipelineSpec RELAYED =
            Statuses.SPEC.withSource(Statuses.SPEC.source().on("near-1"));

    private final ScriptedAppliance appliance = new ScriptedAppliance();
    private final CaptureAgentModel model;

    CaptureAgentModelTest() {
        Link link = appliance.link();
        FleetModel fleet = Fleets.of(appliance, link);
        fleet.agents.value.set(Stream.of("edge-1", "near-1", "near-2", "spare")
                .map(name -> Fleets.agent(name, null))
                .toList());
        fleet.pairs.value.set(List.of(Fleets.pair("near-2", "spare")));
        appliance.on(Routes.PIPELINE_STATUS, none -> Statuses.status(PipelineState.PAUSED, RELAYED, List.of(), null));
        appliance.on(Routes.APPLY, request -> Statuses.applied());
        model = new CaptureAgentModel(link, fleet, RELAYED);
    }

    @Test
    void neitherAStandbyNorThePipelinesOwnAgentIsOffered() {
        assertThat(model.choices).containsExactly(CaptureAgentModel.NONE, "near-1", "near-2");
        assertThat(model.preview.get()).isNull();
    }

    @Test
    void theSourceIsTestedFromTheAgentThatWouldReadIt() {
        model.chosen.set("near-2");
        model.testSource();
        model.chosen.set(CaptureAgentModel.NONE);
        assertThat(model.sourceTest.get()).isNull();
        model.testSource();

        assertThat(appliance.sent(Routes.TEST_CONNECTION))
                .extracting(TestRequest::agent)
                .containsExactly("near-2", "edge-1");
    }

    @Test
    void aChoiceMadeWhileAnotherIsForeseenIsForeseenToo() {
        List<Runnable> late = appliance.hold(() -> model.chosen.set("near-2"));
        model.chosen.set(CaptureAgentModel.NONE);

        late.forEach(Runnable::run);

        assertThat(appliance.sent(Routes.APPLY))
                .extracting(
                        request -> request.configuration().pipelines().get(0).captureAgent())
                .containsExactly("near-2", "edge-1");
    }

    @Test
    void choosingNoneTakesTheRelayAwayAndNothingElse() {
        model.chosen.set(CaptureAgentModel.NONE);
        model.save(() -> {});

        assertThat(appliance.sent(Routes.APPLY))
                .filteredOn(request -> !request.dryRun())
                .singleElement()
                .satisfies(request ->
                        assertThat(request.configuration().pipelines()).containsExactly(Statuses.SPEC));
    }
}
