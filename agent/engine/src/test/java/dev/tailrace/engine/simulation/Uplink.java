package dev.tailrace.engine.simulation;

import dev.tailrace.api.work.Receipt;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Invariant;
import dev.tailrace.engine.simulation.time.SimulatedProcess;
import dev.tailrace.engine.simulation.time.Timeline;
import dev.tailrace.engine.standby.Lease;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** What the daemon does in one life of a paired agent: it polls for work and sends heartbeats, and gives both to the real lease. */
final class Uplink {
    /** Now and then a call takes two hundred times this. */
    private static final Duration LATENCY = Duration.ofMillis(5);

    private final Timeline timeline;
    private final SimulatedPair pair;
    private final SimulatedAgent agent;
    private final SimulatedProcess process;
    private final Lease lease;
    private String revision;

    /** When the appliance last heard this life, on the agent's clock. No lease may be counted from later. */
    private Long heardAt;

    Uplink(Timeline timeline, SimulatedPair pair, SimulatedAgent agent, SimulatedProcess process, Lease lease) {
        this.timeline = timeline;
        this.pair = pair;
        this.agent = agent;
        this.process = process;
        this.lease = lease;
    }

    void start() {
        process.onWork(this::requireLease);
        lease.follow(() -> {
            timeline.log(agent.name() + (lease.isHeld() ? " has its lease" : " has no lease"));
            if (heardAt != null && !lease.isHeld()) {
                timeline.met(Hazard.LEASE_ENDED);
            }
        });
        process.start("poll", () -> {
            lease.takeUp(null, SimulatedPair.PAIRING, agent::handOver);
            process.start("heartbeats", this::beat);
            poll();
        });
    }

    private void poll() {
        while (timeline.await(() -> pair.reaches(agent) && !latest().equals(revision), Timeline.FOREVER)) {
            String fetched = latest();
            SimulatedAgent.Orders orders = agent.orders();
            process.spend(LATENCY);
            if (pair.reaches(agent)) {
                agent.store(orders);
                lease.takeUp(fetched, SimulatedPair.PAIRING, agent::handOver);
                revision = fetched;
            }
        }
    }

    private void beat() {
        while (true) {
            long sent = lease.nanos();
            process.spend(LATENCY);
            if (pair.reaches(agent)) {
                heardAt = process.nanos();
                pair.hear(agent);
                Receipt receipt = new Receipt(latest());
                process.spend(LATENCY);
                if (pair.reaches(agent)) {
                    lease.heard(receipt, sent);
                }
            }
            timeline.sleep(TimeUnit.SECONDS.toNanos(1));
        }
    }

    private String latest() {
        return pair.run() + "-" + agent.revision();
    }

    /** At the instant of a thaw each thread may finish its step, which is what the epoch is for. */
    private void requireLease() {
        boolean leased = heardAt != null && process.millisSince(heardAt) <= SimulatedPair.PAIRING.leaseMillis();
        if (!leased && !process.hasJustThawed()) {
            throw timeline.violated(
                    Invariant.LEASE_KEPT,
                    agent.name() + " is at a database, and was "
                            + (heardAt == null
                                    ? "never heard"
                                    : "last heard " + process.millisSince(heardAt) + " ms ago"));
        }
    }
}
