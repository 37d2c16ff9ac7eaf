package dev.tailrace.console.reverse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.reverse.Counterpart;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.reverse.ReverseRequest;
import dev.tailrace.console.link.Outputs;
import dev.tailrace.console.link.ScriptedAppliance;
import dev.tailrace.console.link.Statuses;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReverseModelTest {
    private static final PipelinePlan READY = new PipelinePlan(List.of(), List.of(), List.of());
    private static final PipelinePlan KEYLESS = new PipelinePlan(
            List.of(), List.of(Check.failed("Keys", ReverseFault.BOTH_WAYS_UNSUPPORTED.fault("No key."))), List.of());
    private static final PipelineStatus STREAMING = Statuses.status(PipelineState.STREAMING);

    private final ScriptedAppliance appliance = new ScriptedAppliance();
    private final ReverseModel model = new ReverseModel(appliance.link(), STREAMING);
    private final AtomicBoolean started = new AtomicBoolean();

    ReverseModelTest() {
        appliance.on(
                TopologyRoutes.REVERSE,
                request -> new PipelineSpec(
                        request.name(), "edge-1", Statuses.SPEC.source(), List.of(), List.of(), null, null));
        appliance.on(Routes.PLAN_PIPELINE, none -> READY);
        appliance.on(Routes.START_PIPELINE, request -> new StartResult(StartResult.Outcome.STARTED, READY, STREAMING));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            ONE_WAY,       ,
            LATEST_COMMIT, LATEST_COMMIT,
            PREFER_SOURCE, PREFERRED_SIDE, store
            PREFER_TARGET, PREFERRED_SIDE, reporting
            """)
    void eachWayIsAskedForAndOfferedAgain(ReverseModel.Way way, Reverse.Conflicts conflicts, String prefer) {
        model.way.set(way);
        next();

        assertThat(appliance.sent(TopologyRoutes.REVERSE))
                .containsExactly(new ReverseRequest("shop-back", conflicts, prefer, false));
        ReverseModel again = new ReverseModel(
                appliance.link(),
                Statuses.beside(
                        null,
                        new Counterpart(
                                "home", PipelineState.CREATED, new Reverse("shop", conflicts, prefer), false, null)));
        assertThat(again.way.get()).isEqualTo(way);
        assertThat(again.name.get()).isEqualTo("home");
    }

    @Test
    void itStartsOnlyOnceItsPlanHasNoObstacle() {
        appliance.on(Routes.PLAN_PIPELINE, none -> KEYLESS);
        next();
        next();
        assertThat(model.action()).isEqualTo("Check again");

        appliance.on(Routes.PLAN_PIPELINE, none -> READY);
        next();
        assertThat(appliance.sent(Routes.START_PIPELINE)).isEmpty();
        next();

        assertThat(started).isTrue();
    }

    @Test
    void anotherWayIsCheckedBeforeItIsStarted() {
        next();
        model.way.set(ReverseModel.Way.PREFER_SOURCE);
        next();

        assertThat(appliance.sent(TopologyRoutes.REVERSE)).hasSize(2);
        assertThat(appliance.sent(Routes.START_PIPELINE)).isEmpty();
    }

    @Test
    void aRefusedStartShowsItsPlan() {
        appliance.on(
                Routes.START_PIPELINE, request -> new StartResult(StartResult.Outcome.REFUSED, KEYLESS, STREAMING));
        next();
        next();

        assertThat(started).isFalse();
        assertThat(model.plan.get()).isEqualTo(KEYLESS);
    }

    @Test
    void whatAStartTakesForGrantedIsShownBeforeItIsConfirmed() {
        PipelinePlan assuming = new PipelinePlan(
                List.of(),
                List.of(),
                List.of(),
                null,
                List.of(ReverseFault.SIDES_TAKEN_AS_EQUAL.fault("Nothing kept them in step.")));
        appliance.on(
                Routes.START_PIPELINE,
                request -> new StartResult(
                        request.equals(new StartRequest(true))
                                ? StartResult.Outcome.STARTED
                                : StartResult.Outcome.NEEDS_CONFIRMATION,
                        assuming,
                        STREAMING));
        next();
        next();
        assertThat(started).isFalse();
        assertThat(model.action()).isEqualTo("Confirm and start");

        next();

        assertThat(started).isTrue();
    }

    @Test
    void oneWayWarnsWhileThePipelineHasALoad() {
        assertThat(model.caution(ReverseModel.Way.ONE_WAY).title())
                .isEqualTo("It can start only once shop is stopped.");
        assertThat(new ReverseModel(appliance.link(), Statuses.status(PipelineState.STOPPED)).way.get())
                .isEqualTo(ReverseModel.Way.ONE_WAY);
    }

    @Test
    void aPipelineThatHasWrittenNothingHasNoWayBack() {
        Outputs tables = new Outputs(Map.of());

        assertThat(ReverseModel.objection(Statuses.status(PipelineState.CREATED), tables))
                .contains("it has not been started");
        assertThat(ReverseModel.objection(STREAMING, tables)).isEmpty();
    }

    private void next() {
        model.next(() -> started.set(true));
    }
}
