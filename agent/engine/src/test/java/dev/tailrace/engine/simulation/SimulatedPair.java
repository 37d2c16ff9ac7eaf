package dev.tailrace.engine.simulation;

import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pairs.Pairing;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Timeline;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The appliance's part in a pair: it hears heartbeats, counts the primary's silence, and hands its pipelines to the standby. */
public final class SimulatedPair {
    public static final int TAKEOVER_SECONDS = PairRequest.MIN_TAKEOVER_SECONDS;

    static final Pairing PAIRING = new Pairing(PairRequest.leaseMillis(TAKEOVER_SECONDS), List.of());

    /** A standby whose heartbeats are further apart was not there all the time. */
    private static final long GAP_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final World world;
    private final Timeline timeline;
    private final Set<SimulatedAgent> cutOff = new HashSet<>();
    private SimulatedAgent primary;
    private SimulatedAgent standby;
    private Runnable beforeTakeover = () -> {};
    private boolean away;
    private int run;
    private int takeovers;
    private long standbyHeardAt = -GAP_NANOS;

    /** From when the appliance has been up, and has heard the standby and not the primary. */
    private long silentSince;

    SimulatedPair(World world, SimulatedAgent primary, SimulatedAgent standby) {
        this.world = world;
        this.primary = primary;
        this.standby = standby;
        timeline = world.timeline();
    }

    public SimulatedAgent primary() {
        return primary;
    }

    public SimulatedAgent standby() {
        return standby;
    }

    public int takeovers() {
        return takeovers;
    }

    public void beforeTakeover(Runnable listener) {
        beforeTakeover = listener;
    }

    /** Its databases stay within its reach. */
    public void cutOff(SimulatedAgent agent) {
        timeline.log(agent.name() + " loses the appliance");
        cutOff.add(agent);
    }

    public void reconnect(SimulatedAgent agent) {
        if (cutOff.remove(agent)) {
            timeline.log(agent.name() + " reaches the appliance again");
        }
    }

    public void stopAppliance() {
        timeline.log("the appliance stops");
        away = true;
    }

    /** It comes back as another run, whose revisions match none of the last. */
    public void startAppliance() {
        if (away) {
            timeline.log("the appliance starts");
            timeline.met(Hazard.APPLIANCE_RESTART);
            away = false;
            run++;
            silentSince = timeline.nanos();
        }
    }

    /** At once, as at an operator's word. Goals stay, and the two swap roles. */
    public void takeOver() {
        timeline.log(standby.name() + " takes over from " + primary.name());
        timeline.met(++takeovers == 1 ? Hazard.TAKEOVER : Hazard.TAKEN_BACK);
        beforeTakeover.run();
        SimulatedAgent former = primary;
        primary = standby;
        standby = former;
        silentSince = timeline.nanos();
        for (SimulatedPipeline pipeline : world.pipelinesOf(former)) {
            former.giveUp(pipeline);
            pipeline.takenOverBy(primary);
        }
    }

    boolean reaches(SimulatedAgent agent) {
        return !away && !cutOff.contains(agent);
    }

    int run() {
        return run;
    }

    void hear(SimulatedAgent agent) {
        long now = timeline.nanos();
        if (agent.equals(primary) || now - standbyHeardAt >= GAP_NANOS) {
            silentSince = now;
        }
        if (agent.equals(standby)) {
            standbyHeardAt = now;
            if (now - silentSince >= TimeUnit.SECONDS.toNanos(TAKEOVER_SECONDS)) {
                takeOver();
            }
        }
    }
}
