package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.pipelines.CatchUp;
import dev.tailrace.api.pipelines.CatchUpRequest;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.cli.User.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitingTest extends ScriptedCommands {
    @Test
    void waitKeepsItsMarkThroughRestartsAndAnAbsentAppliance() {
        appliance.on(
                Routes.AWAIT_CATCH_UP,
                new CatchUp(false, null, status(PipelineState.QUEUED)),
                new CatchUp(false, "0/10", LOADING),
                AWAY,
                new CatchUp(false, null, status(PipelineState.RESTARTING)),
                new CatchUp(true, "0/10", STREAMING));

        Outcome outcome = user.run("pipeline", "wait", "copy", "--caught-up", "--timeout", "1m30s");

        assertThat(outcome)
                .isEqualTo(new Outcome(0, "Pipeline copy has caught up.\n", "It is stopping. Trying again.\n"));
        assertThat(appliance.requests(Routes.AWAIT_CATCH_UP))
                .map(request -> ((CatchUpRequest) request).mark())
                .containsExactly(null, null, "0/10", "0/10", "0/10");
    }

    @ParameterizedTest
    @CsvSource({
        "FAILED,error: Pipeline copy has failed. It broke. Mend it. [LATER_CODE]",
        "PAUSED,error: Pipeline copy is paused.",
        "CREATED,error: Pipeline copy has not been started."
    })
    void waitFailsAtOnceWhenThePipelineWillNotGoOn(PipelineState state, String error) {
        appliance.on(Routes.AWAIT_CATCH_UP, new CatchUp(false, null, status(state)));

        Outcome outcome = user.run("pipeline", "wait", "copy", "--caught-up");

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).startsWith(error);
        assertThat(appliance.requests(Routes.AWAIT_CATCH_UP)).hasSize(1);
    }

    @Test
    void waitGoesOnWhileATargetIsAway() {
        PipelineStatus degraded = new PipelineStatus(
                "copy",
                PipelineState.DEGRADED,
                BROKEN,
                null,
                LOADING.spec(),
                AgentView.Presence.ONLINE,
                null,
                null,
                List.of());
        appliance.on(Routes.AWAIT_CATCH_UP, new CatchUp(false, "0/10", degraded), new CatchUp(true, "0/10", LOADING));

        assertThat(user.run("pipeline", "wait", "copy", "--caught-up").exit()).isZero();
        assertThat(appliance.requests(Routes.AWAIT_CATCH_UP)).hasSize(2);
    }

    @Test
    void waitExitsWithFourWhenTheTimeRunsOut() {
        appliance.on(Routes.AWAIT_CATCH_UP, new CatchUp(false, "0/10", LOADING));

        Outcome outcome = user.run("pipeline", "wait", "copy", "--caught-up", "--timeout", "300ms");

        assertThat(outcome.exit()).isEqualTo(4);
        assertThat(outcome.err()).startsWith("error: Pipeline copy has not caught up after 300ms. It is loading 42%");
    }
}
