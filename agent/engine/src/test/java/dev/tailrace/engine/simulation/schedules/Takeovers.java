package dev.tailrace.engine.simulation.schedules;

import dev.tailrace.engine.simulation.SimulatedAgent;
import dev.tailrace.engine.simulation.SimulatedPair;
import dev.tailrace.engine.simulation.World;
import dev.tailrace.engine.simulation.time.Timeline;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * What may befall a pair. Each trouble lasts for about the takeover time before the schedule goes on, so it may end before the lease
 * does, between that and the takeover, or long after.
 *
 * @param cures takes what ends a trouble
 */
record Takeovers(World world, SimulatedPair pair, Consumer<Runnable> cures) {
    void strike() {
        Timeline timeline = world.timeline();
        SimulatedAgent primary = pair.primary();
        if (!pair.standby().isUp()) {
            pair.standby().boot();
        }
        timeline.oneOf(List.<Runnable>of(
                        primary::kill,
                        () -> freeze(primary, false),
                        () -> freeze(primary, true),
                        () -> cutOff(primary),
                        this::stopAppliance,
                        pair::takeOver))
                .run();
        world.pass(Duration.ofMillis(timeline.random().nextInt(2000 * SimulatedPair.TAKEOVER_SECONDS)));
    }

    private void freeze(SimulatedAgent agent, boolean clockToo) {
        if (agent.isUp() && !agent.isFrozen()) {
            Mischief.freezeAtAnyPoint(world.timeline(), agent);
            if (clockToo) {
                agent.stopClock();
            }
            cures.accept(agent::thaw);
        }
    }

    private void cutOff(SimulatedAgent agent) {
        pair.cutOff(agent);
        cures.accept(() -> pair.reconnect(agent));
    }

    private void stopAppliance() {
        pair.stopAppliance();
        cures.accept(pair::startAppliance);
    }
}
