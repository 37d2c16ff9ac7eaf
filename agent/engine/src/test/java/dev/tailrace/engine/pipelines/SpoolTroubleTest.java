package dev.tailrace.engine.pipelines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.engine.simulation.databases.SimulatedSource;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTroubleTest extends Scene {
    @Test
    void theLimitIsAQuarterOfTheVolumeAndATinyVolumeIsRefused() {
        agent.disk().resize(500 * MIB);
        agent.start(pipeline);
        await(PipelineState.FAILED, PipelineFault.SPOOL_VOLUME_TOO_SMALL);
        assertThat(source.slots()).isEmpty();

        agent.disk().resize(2048 * MIB);
        stream();

        assertThat(progress().spoolLimitBytes()).isEqualTo(512 * MIB);
    }

    @Test
    void atItsLimitCaptureWaitsAndGoesOnByItself() {
        agent.limits(8000L, null);
        stream();
        target.goAway();

        insertOneByOne(50, 1000);

        await(PipelineState.DEGRADED, PipelineFault.SPOOL_FULL);
        assertThat(pipeline.report().firstFault().code()).startsWith("CONNECTION_");
        assertThat(warnings()).contains("CONNECTION_REFUSED");
        assertThat(agent.disk().usedBytes()).isLessThan(14_000);
        target.comeBack();
        catchUp();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 255 * MIB})
    void soItDoesOnAVolumeThatOthersHaveFilled(long freeBytes) {
        stream();
        agent.disk().leaveFree(freeBytes);
        source.insert(10);
        passSeconds(5);
        source.insert(10);

        passSeconds(3600);

        await(PipelineState.DEGRADED, PipelineFault.SPOOL_FULL);
        assertThat(pipeline.isEqual(target)).isFalse();
        agent.disk().freeUp();
        catchUp();
    }

    @Test
    void aLostFileIsReadAgainEvenWhenTheSourceHasLetGoOfEarlierOnes() {
        List<Path> later = releaseAndSpoolMore();

        agent.disk().erase(later.get(1));
        target.comeBack();

        catchUp();
        assertThat(logged("SPOOL_DAMAGED")).isNotEmpty();
    }

    @Test
    void oneThatTheSourceHasLetGoOfAsksForAReloadOnceTheTargetHasAllBeforeIt() {
        releaseAndSpoolMore();

        agent.disk().erase(agent.disk().segments().get(2));
        target.comeBack();

        assertThat(await(PipelineState.FAILED, PipelineFault.SPOOL_LOST).remedy())
                .isEqualTo("Reload the pipeline.");
        assertThat(pipeline.rows(target, SimulatedSource.ACCOUNTS)).hasSize(3);
        agent.kill();
        agent.boot();
        await(PipelineState.FAILED, PipelineFault.SPOOL_LOST);
        pipeline.reload();
        catchUp();
    }

    /** Returns the files that came after the release. Each row has its own. */
    private List<Path> releaseAndSpoolMore() {
        agent.limits(400_000L, null);
        source.limitLog(100 * MIB);
        stream();
        target.goAway();
        insertOneByOne(1, 100_000);
        for (int row = 0; row < 3; row++) {
            source.cut();
            passSeconds(10);
            insertOneByOne(1, 10);
        }
        source.writeElsewhere(90 * MIB);
        world.passUntil(() -> pipeline.slot().orElseThrow().confirmed() > 90 * MIB, MINUTE);
        List<Path> before = agent.disk().segments();
        for (int row = 0; row < 3; row++) {
            source.cut();
            passSeconds(10);
            insertOneByOne(1, 10);
        }
        return agent.disk().segments().stream()
                .filter(file -> !before.contains(file))
                .toList();
    }
}
