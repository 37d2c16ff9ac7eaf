package dev.tailrace.engine.standby;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.engine.simulation.SimulatedAgent;
import dev.tailrace.engine.simulation.SimulatedPair;
import dev.tailrace.engine.simulation.SimulatedPipeline;
import dev.tailrace.engine.simulation.World;
import dev.tailrace.engine.simulation.databases.SimulatedSource;
import dev.tailrace.engine.simulation.databases.SimulatedTarget;
import dev.tailrace.engine.simulation.time.CrashPoint;
import dev.tailrace.engine.simulation.time.Hazard;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The world fails any of these in which an agent is at a database without its lease, or the source is let off too much. */
class TakeoverTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final World world = new World(1);
    private final SimulatedSource source = world.source("shop");
    private final SimulatedTarget near = world.target("near");
    private final SimulatedTarget far = world.target("far");
    private final SimulatedPipeline pipeline = world.pipeline("orders", source, near, far);
    private final SimulatedAgent first = world.agent("a");
    private final SimulatedAgent second = world.agent("b");
    private final SimulatedPair pair = world.pair(first, second);

    @BeforeEach
    void bootStandby() {
        source.insert(100);
        second.boot();
    }

    @AfterEach
    void close() {
        world.close();
    }

    private void stream() {
        first.start(pipeline);
        until(pipeline::isCaughtUp);
    }

    private void until(BooleanSupplier condition) {
        world.passUntil(condition, MINUTE);
    }

    private List<String> logged(String words) {
        return pipeline.log().stream()
                .map(LogEntry::message)
                .filter(message -> message.contains(words))
                .toList();
    }

    @Test
    void withoutTheApplianceAPipelineHaltsAndThenResumesByItself() {
        stream();
        pair.stopAppliance();
        world.pass(MINUTE);
        source.insert(100);
        long inspections = source.inspections();
        world.pass(MINUTE);
        assertThat(pipeline.report().fault().is(StandbyFault.LEASE_ENDED)).isTrue();
        assertThat(pipeline.isEqual(near)).isFalse();
        assertThat(source.inspections()).isEqualTo(inspections);

        pair.startAppliance();

        until(pipeline::isCaughtUp);
        assertThat(pair.takeovers()).isZero();
        assertThat(logged("LEASE_ENDED")).hasSize(1);
    }

    @Test
    void aPairedAgentThatStartsAloneRunsNothing() {
        stream();
        first.kill();
        pair.stopAppliance();
        source.insert(100);

        first.boot();
        world.pass(MINUTE);

        assertThat(pipeline.isEqual(near)).isFalse();
        pair.startAppliance();
        until(pipeline::isCaughtUp);
    }

    @Test
    void aStopThatTheLeaseCutShortIsFinishedLater() {
        stream();
        source.goAway();
        pipeline.stop();
        world.pass(Duration.ofSeconds(2));
        pair.stopAppliance();
        world.pass(Duration.ofSeconds(5));
        source.comeBack();
        world.pass(MINUTE);
        assertThat(source.slots()).hasSize(1);

        pair.startAppliance();

        until(() -> source.slots().isEmpty());
    }

    @Test
    void theStandbyServesTheOtherTargetsWhileOneIsAway() {
        stream();
        far.goAway();
        source.insert(100);
        until(() -> pipeline.isEqual(near));
        long needed = far.position(pipeline.id(), pipeline.load()).orElseThrow();

        first.kill();
        source.insert(100);
        until(() -> pipeline.isEqual(near));
        world.pass(MINUTE);
        assertThat(pipeline.report().state()).isEqualTo(PipelineState.DEGRADED);
        assertThat(pipeline.slot().orElseThrow().confirmed()).isLessThanOrEqualTo(needed);

        far.comeBack();
        until(() -> pipeline.isCaughtUp() && pipeline.slot().orElseThrow().confirmed() == source.end());
        assertThat(logged("Copied")).as("the first load of each").hasSize(2);
    }

    @Test
    void theStandbyWaitsOutTargetsThatRefuseIt() {
        stream();
        near.deny();
        far.deny();
        first.kill();
        source.insert(100);
        world.pass(MINUTE);
        assertThat(pipeline.is(PipelineState.RESTARTING)).isTrue();

        near.comeBack();
        far.comeBack();

        until(pipeline::isCaughtUp);
    }

    @Test
    void theStandbyWatchesTheHoldOfAPausedPipeline() {
        stream();
        pipeline.pause();
        until(() -> pipeline.is(PipelineState.PAUSED));
        first.kill();
        source.insert(5000);

        until(() -> pair.takeovers() == 1);
        world.pass(MINUTE);

        assertThat(pipeline.is(PipelineState.PAUSED)).isTrue();
        assertThat(pipeline.report().progress().log().bytes()).isGreaterThan(5000);
        assertThat(pipeline.isEqual(near)).isFalse();
        pipeline.start();
        until(pipeline::isCaughtUp);
    }

    @Test
    void anAgentThatSleptThroughItsFirstStepLeavesItsSuccessorsHoldAlone() {
        first.at(CrashPoint.HOLD_TAKEN.before(), () -> {
            first.freeze();
            first.stopClock();
        });
        stream();
        pipeline.pause();
        until(() -> pipeline.is(PipelineState.PAUSED));
        source.insert(100);

        pair.cutOff(first);
        first.thaw();
        world.pass(MINUTE);

        assertThat(world.timeline().trace().hazards()).contains(Hazard.ZOMBIE_KEPT_FROM_HOLD);
        pipeline.start();
        until(pipeline::isCaughtUp);
    }
}
