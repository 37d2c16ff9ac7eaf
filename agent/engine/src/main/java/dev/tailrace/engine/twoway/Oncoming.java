package dev.tailrace.engine.twoway;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.reverse.Partner;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The writes of a target's own users, as the partner's scribe knows them. It belongs to one thread, and any may ask why it waits. */
public final class Oncoming {
    private static final long GLANCE_MILLIS = 100;

    /** A scribe that was abreast so recently is taken to be near, and is not asked before rows are locked. */
    private static final long NEAR_MILLIS = 1000;

    /** How long the target's users may be kept from some rows, before the batch gives them up. */
    private static final long LOCKED_MILLIS = 3000;

    private static final long UNREMARKED_MILLIS = 3000;

    private final String pipelineId;
    private final Partner partner;
    private final Scribes scribes;
    private final Crew crew;
    private final Scheduler scheduler;
    private @Nullable Scribe scribe;
    private long abreastAt;
    private volatile @Nullable Fault waitingFor;

    public Oncoming(String pipelineId, Partner partner, Scribes scribes, Crew crew) {
        this.pipelineId = pipelineId;
        this.partner = partner;
        this.scribes = scribes;
        this.crew = crew;
        scheduler = crew.scheduler();
    }

    public @Nullable Fault waitingFor() {
        return waitingFor;
    }

    /** Waits, for as long as it takes, until the scribe is near the end of the target's log. The caller holds no lock there. */
    Scribe approach() {
        long began = scheduler.nanos();
        try {
            while (scribe == null || scribe.hasEnded() || scheduler.millisSince(abreastAt) > NEAR_MILLIS) {
                scribe = scribes.ofPartner(pipelineId, partner, GLANCE_MILLIS).orElse(null);
                if (scribe == null) {
                    goOnWaiting(began, "is not running");
                    continue;
                }
                try {
                    long lit = scheduler.nanos();
                    long beacon = scribe.lightBeacon();
                    while (!scribe.awaitBeacon(beacon, GLANCE_MILLIS)) {
                        goOnWaiting(began, "has yet to read them all");
                    }
                    // However long that took, a scribe that never gets nearer must not keep the applier from trying.
                    abreastAt = scheduler.millisSince(began) > 10 * NEAR_MILLIS ? scheduler.nanos() : lit;
                } catch (SetbackException e) {
                    scribe = null;
                    crew.rest(GLANCE_MILLIS);
                    goOnWaiting(began, "is not running");
                }
            }
            return scribe;
        } finally {
            waitingFor = null;
        }
    }

    /** In place of an approach, for one who would rather not wait. */
    Scribe present() {
        scribe = scribes.ofPartner(pipelineId, partner, LOCKED_MILLIS).orElseThrow(SetbackException::new);
        return scribe;
    }

    /**
     * Returns once the scribe that was approached has read all that the target has committed by now.
     *
     * @throws SetbackException when it does not do so soon
     */
    void overtake() {
        Scribe near = requireNonNull(scribe);
        long lit = scheduler.nanos();
        if (!near.awaitBeacon(near.lightBeacon(), LOCKED_MILLIS)) {
            throw new SetbackException();
        }
        abreastAt = lit;
    }

    /** As {@link Scribe#seenThrough}, if there is one just now. */
    void seenThrough(Position seen) {
        scribes.ofPartner(pipelineId, partner, 0).ifPresent(found -> found.seenThrough(seen));
    }

    private void goOnWaiting(long began, String why) {
        if (crew.isStopping()) {
            throw new CancellationException();
        }
        if (waitingFor == null && scheduler.millisSince(began) > UNREMARKED_MILLIS) {
            waitingFor = ReverseFault.PARTNER_AWAY.fault(
                    "Changes wait for the target's own writes to be known, and pipeline " + partner.name() + " " + why
                            + ".");
        }
    }
}
