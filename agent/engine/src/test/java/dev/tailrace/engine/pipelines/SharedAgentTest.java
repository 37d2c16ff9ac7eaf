package dev.tailrace.engine.pipelines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.engine.simulation.SimulatedPipeline;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedAgentTest extends Scene {
    private final SimulatedPipeline second = world.pipeline("second", world.source("two"), world.target("copy-2"));
    private final SimulatedPipeline third = world.pipeline("third", world.source("three"), world.target("copy-3"));

    @BeforeEach
    void oneLoadAtATime() {
        agent.limits(new Limits(1 << 20, null, null, 1, 1L << 30));
    }

    @Test
    void loadsQueueInOrderAndVisiblyAndHoldNoLogMeanwhile() {
        target.latency(Duration.ofMillis(300));
        source.insert(10);
        agent.start(pipeline);
        world.passUntil(() -> pipeline.is(PipelineState.LOADING), MINUTE);
        agent.start(second);
        passSeconds(1);
        agent.start(third);
        passSeconds(1);

        assertThat(third.is(PipelineState.QUEUED)).isTrue();
        assertThat(third.report().fault().message())
                .isEqualTo("Its load is number 2 in the queue, while the agent loads orders.");
        assertThat(second.report().fault().message()).contains("number 1");
        assertThat(second.slot()).isEmpty();
        catchUp();
        world.passUntil(() -> second.isCaughtUp() && third.isCaughtUp(), Duration.ofSeconds(5));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLoadWhoseTargetHasGoneOrHangsHoldsUpNoOther(boolean hangs) {
        target.latency(Duration.ofMillis(300));
        agent.start(pipeline);
        world.passUntil(() -> pipeline.is(PipelineState.LOADING), MINUTE);
        agent.start(second);
        if (hangs) {
            target.hang();
        } else {
            target.goAway();
        }

        world.passUntil(second::isCaughtUp, Duration.ofSeconds(hangs ? 65 : 5));

        target.comeBack();
        catchUp();
    }

    @Test
    void onePipelinesFailureLeavesTheOthersStreaming() {
        stream();
        agent.start(second);
        world.passUntil(second::isCaughtUp, MINUTE);

        source.deny();
        await(PipelineState.FAILED, ConnectionFault.PRIVILEGE_MISSING);
        second.source().insert(10);

        world.passUntil(second::isCaughtUp, Duration.ofSeconds(1));
        assertThat(second.log()).allMatch(entry -> entry.level() == LogEntry.Level.INFO);
    }

    @Test
    void aPipelineThatComesBackToAnAgentWithOldFilesGoesOnFromItsTargets() {
        stream();
        agent.kill();
        world.agent("b").start(pipeline);
        insertOneByOne(5, 10);
        catchUp();
        world.agent("b").kill();

        agent.start(pipeline);
        source.insert(10);

        catchUp();
    }
}
