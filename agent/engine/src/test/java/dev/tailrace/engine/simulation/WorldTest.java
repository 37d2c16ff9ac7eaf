package dev.tailrace.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.engine.simulation.databases.SimulatedSource;
import dev.tailrace.engine.simulation.databases.SimulatedTarget;
import dev.tailrace.engine.simulation.databases.Tuple;
import dev.tailrace.engine.simulation.time.Timeline;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorldTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final World world = new World(1);
    private final SimulatedSource source = world.source("shop");
    private final SimulatedTarget target = world.target("copy");
    private final SimulatedPipeline pipeline = world.pipeline("orders", source, target);

    @AfterEach
    void end() {
        world.close();
    }

    @Test
    void aScriptLoadsStreamsAndOutlivesALossOfPower() {
        world.timeline().checkMonitors();
        source.insert(10);
        world.agent().start(pipeline);
        world.passUntil(pipeline::isCaughtUp, MINUTE);

        target.goAway();
        source.insert(20);
        world.passUntil(() -> pipeline.is(PipelineState.DEGRADED), MINUTE);
        world.agent().losePower();
        target.comeBack();
        world.agent().boot();
        world.passUntil(pipeline::isCaughtUp, MINUTE);

        assertThat(pipeline.rows(target, SimulatedSource.ACCOUNTS))
                .containsExactly(new Tuple(1, 1, 10), new Tuple(2, 2, 20));
    }

    @Test
    void threadsThatWaitForEachOtherAreADeadlock() {
        Timeline timeline = world.timeline();
        timeline.start("other", () -> timeline.await(() -> false, Timeline.FOREVER));

        assertThatThrownBy(() -> timeline.await(() -> false, Timeline.FOREVER))
                .hasMessage("PROGRESS: deadlock of [script, other]");
    }

    @Test
    void aThreadThatNeverLetsTimePassIsStopped() {
        world.timeline().start("spinner", () -> {
            while (true) {
                world.timeline().giveWay();
            }
        });

        assertThatThrownBy(() -> world.pass(MINUTE)).hasMessageContaining("spinner spins");
    }

    @Test
    void aWaitUnderAnotherMonitorIsFound() {
        world.timeline().checkMonitors();
        world.timeline().start("holder", () -> {
            synchronized (this) {
                world.pass(Duration.ofSeconds(1));
            }
        });

        assertThatThrownBy(() -> world.pass(MINUTE)).hasMessageContaining("holder waits while it holds");
    }
}
