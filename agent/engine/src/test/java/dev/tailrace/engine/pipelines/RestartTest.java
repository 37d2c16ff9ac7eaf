package dev.tailrace.engine.pipelines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.engine.simulation.databases.SimulatedSource;
import dev.tailrace.engine.simulation.databases.Stock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartTest extends Scene {
    @Test
    void theFifthRetryInHalfAnHourParksThePipelineWithItsFirstFaultOnShow() {
        stream();
        spoilTheSpool();
        for (int restart = 2; restart <= 4; restart++) {
            failTheDisk();
            await(PipelineState.RESTARTING, PipelineFault.AGENT_DISK_FAILED);
            catchUp();
        }

        failTheDisk();

        assertThat(await(PipelineState.FAILED, PipelineFault.RESTARTS_EXHAUSTED).message())
                .contains("AGENT_DISK_FAILED");
        passSeconds(3600);
        assertThat(pipeline.is(PipelineState.FAILED)).isTrue();
        assertThat(pipeline.report().firstFault().code()).isEqualTo("SPOOL_DAMAGED");
        pipeline.start();
        catchUp();
        assertThat(pipeline.report().firstFault()).isNull();
    }

    @Test
    void faultsFurtherApartThanThatNeverDo() {
        stream();
        for (int restart = 1; restart <= 6; restart++) {
            failTheDisk();
            await(PipelineState.RESTARTING, PipelineFault.AGENT_DISK_FAILED);
            catchUp();
            passSeconds(8 * 60);
        }
    }

    @Test
    void eachRestartWaitsLonger() {
        stream();
        List<Long> seconds = new ArrayList<>();
        for (int restart = 1; restart <= 4; restart++) {
            failTheDisk();
            await(PipelineState.RESTARTING, PipelineFault.AGENT_DISK_FAILED);
            seconds.add(Math.round(world.passUntil(pipeline::isCaughtUp, MINUTE.multipliedBy(2))
                            .toMillis()
                    / 1000.0));
        }
        assertThat(seconds).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void anAgentsOwnRestartsDoNotCount() {
        stream();
        for (int restart = 1; restart <= 8; restart++) {
            agent.kill();
            source.insert(10);
            agent.boot();
            catchUp();
        }
        assertThat(logged("Now restarting")).isEmpty();
    }

    @Test
    void aSourceThatIsAwayIsTriedForEverAndTheTargetGetsWhatIsSpooled() {
        stream();
        target.goAway();
        insertOneByOne(3, 10);
        source.goAway();
        target.comeBack();

        passSeconds(2 * 3600);

        assertThat(pipeline.isEqual(target)).isTrue();
        await(PipelineState.RESTARTING, ConnectionFault.CONNECTION_REFUSED);
        assertThat(lagMillis()).as("nobody knows what the source has done").isNull();
        source.comeBack();
        source.insert(10);
        catchUp();
    }

    @Test
    void aSourceThatKeepsCuttingUsOffParksNothing() {
        stream();
        for (int cut = 1; cut <= 10; cut++) {
            source.cut();
            source.insert(10);
            catchUp();
        }
    }

    @Test
    void aPermanentErrorParksAtOnce() {
        stream();
        source.deny();
        await(PipelineState.FAILED, ConnectionFault.PRIVILEGE_MISSING);
        assertThat(logged("Now restarting")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void captureGoesOnWhileATargetIsAwayOrDeniesUsAlsoAcrossTheAgentsRestart(boolean away) {
        stream();
        if (away) {
            target.goAway();
        } else {
            target.deny();
        }
        source.insert(10);
        passSeconds(3600);
        agent.kill();
        agent.boot();
        long last = source.insert(10);
        passSeconds(60);

        await(PipelineState.DEGRADED, away ? ConnectionFault.CONNECTION_REFUSED : ConnectionFault.PRIVILEGE_MISSING);
        assertThat(progress().capturedPosition()).isEqualTo(Long.toString(last));
        assertThat(lagMillis()).isBetween(3_655_000L, 3_661_000L);
        assertThat(logged("Now restarting")).isEmpty();
        target.comeBack();
        catchUp();
    }

    @Test
    void aTargetRestoredToBeforeWhatAnyoneStillHasAsksForAReload() {
        agent.limits(4000L, null);
        stream();
        Stock backup = target.backUp();
        insertOneByOne(10, 1000);
        catchUp();

        target.restore(backup);
        source.insert(10);

        await(PipelineState.FAILED, PipelineFault.TARGET_RESTORED);
        pipeline.start();
        assertThat(await(PipelineState.FAILED, PipelineFault.TARGET_RESTORED).remedy())
                .isEqualTo("Reload the pipeline.");
        assertThat(pipeline.rows(target, SimulatedSource.ACCOUNTS)).hasSize(1);
        pipeline.reload();
        catchUp();
    }

    private void failTheDisk() {
        passSeconds(3);
        agent.disk().failOnce();
        source.insert(10);
    }

    private void spoilTheSpool() {
        target.goAway();
        insertOneByOne(2, 10);
        agent.disk().segments().forEach(agent.disk()::erase);
        target.comeBack();
        await(PipelineState.RESTARTING, PipelineFault.SPOOL_DAMAGED);
        catchUp();
    }
}
