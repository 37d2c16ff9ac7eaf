package dev.tailrace.engine.twoway;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.reverse.Partner;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An applier's waits for the two scribes. While it holds no lock, it waits as long as it takes, and says why. While the target's users
 * may be waiting for its rows, it soon gives up, with more patience each time. It belongs to one thread, and any may ask why it waits.
 */
public final class Oncoming {
    private static final long GLANCE_MILLIS = 100;

    /** A scribe that was abreast so recently is taken to be near, and is not asked before rows are locked. */
    private static final long NEAR_MILLIS = 1000;

    private static final long FIRST_PATIENCE_MILLIS = 3000;
    private static final int MOST_DOUBLINGS = 3;
    private static final long UNREMARKED_MILLIS = 3000;

    /** A deadlock or two in a row is what two busy writers must expect. */
    private static final int UNREMARKED_RETRIES = 3;

    private final String pipelineId;
    private final Partner partner;
    private final Scribes scribes;
    private final Crew crew;
    private final Scheduler scheduler;
    private @Nullable Scribe scribe;
    private long abreastAt;
    private int retries;
    private int timeouts;
    private volatile @Nullable Fault waitingFor;
    private volatile @Nullable Fault retrying;

    public Oncoming(String pipelineId, Partner partner, Scribes scribes, Crew crew) {
        this.pipelineId = pipelineId;
        this.partner = partner;
        this.scribes = scribes;
        this.crew = crew;
        scheduler = crew.scheduler();
    }

    public @Nullable Fault waitingFor() {
        Fault now = waitingFor;
        return now == null ? retrying : now;
    }

    /** Waits, with no lock, until the partner's scribe is near the end of the target's log. */
    Scribe approach() {
        crew.rest(retries < UNREMARKED_RETRIES ? 0 : GLANCE_MILLIS << Math.min(retries - UNREMARKED_RETRIES, 6));
        long began = scheduler.nanos();
        try {
            // The first round reads any backlog, and the second what has come meanwhile.
            for (int rounds = 0; scribe == null || scribe.hasEnded() || (rounds < 2 && !isNear()); ) {
                scribe = scribes.ofPartner(pipelineId, partner, GLANCE_MILLIS).orElse(null);
                if (scribe != null && drawLevel(scribe, began)) {
                    rounds++;
                } else {
                    scribe = null;
                    crew.rest(GLANCE_MILLIS);
                    goOnWaiting(began, () -> away("is not running"));
                }
            }
            return scribe;
        } finally {
            waitingFor = null;
        }
    }

    /** In place of an approach, for one who would rather not wait. */
    Scribe present() {
        scribe = scribes.ofPartner(pipelineId, partner, patience()).orElseThrow(RetryException::new);
        return scribe;
    }

    /** Returns, or soon gives up, once the scribe that was approached has read all that the target has committed by now. */
    void overtake() {
        Scribe near = requireNonNull(scribe);
        long lit = scheduler.nanos();
        if (!near.awaitBeacon(near.lightBeacon(patience()), patience() - scheduler.millisSince(lit))) {
            throw outOfPatience();
        }
        abreastAt = lit;
    }

    /** Returns once the pipeline's own scribe has passed a position. With rows locked, it gives up when that stands still. */
    void follow(Scribe own, Position position, boolean locked) {
        long began = scheduler.nanos();
        try {
            while (!own.await(position, GLANCE_MILLIS)) {
                if (locked && Math.min(scheduler.millisSince(began), own.stillMillis()) > patience()) {
                    throw outOfPatience();
                }
                goOnWaiting(
                        began,
                        () -> ReverseFault.BOTH_WAYS_HELD_UP.fault(
                                "Changes wait for their versions to be stored in the source."));
            }
        } finally {
            waitingFor = null;
        }
    }

    /** How long one wait may keep the target's users from some rows. */
    long patience() {
        return FIRST_PATIENCE_MILLIS << Math.min(timeouts, MOST_DOUBLINGS);
    }

    /** Says that the batch is rolled back for another try. */
    void retried() {
        if (++retries > UNREMARKED_RETRIES) {
            retrying = ReverseFault.BOTH_WAYS_HELD_UP.fault(
                    "A batch has been rolled back several times, so as not to keep the target's users from its rows.");
        }
    }

    /** Says that a batch is committed, by which the source had had the target's writes up to a position. */
    void committed(@Nullable Position seen) {
        retries = 0;
        timeouts = 0;
        retrying = null;
        if (seen != null) {
            scribes.ofPartner(pipelineId, partner, 0).ifPresent(found -> found.seenThrough(seen));
        }
    }

    private boolean isNear() {
        return scheduler.millisSince(abreastAt) <= NEAR_MILLIS;
    }

    /** Returns false when the scribe cannot be asked just now. */
    private boolean drawLevel(Scribe found, long began) {
        try {
            long lit = scheduler.nanos();
            long beacon = found.lightBeacon(UNREMARKED_MILLIS);
            while (!found.awaitBeacon(beacon, GLANCE_MILLIS)) {
                goOnWaiting(began, () -> away("has yet to read them all"));
            }
            abreastAt = lit;
            return true;
        } catch (RetryException e) {
            return false;
        }
    }

    private RetryException outOfPatience() {
        timeouts++;
        return new RetryException();
    }

    private void goOnWaiting(long began, Supplier<Fault> why) {
        if (crew.isStopping()) {
            throw new CancellationException();
        }
        if (waitingFor == null && scheduler.millisSince(began) > UNREMARKED_MILLIS) {
            waitingFor = why.get();
        }
    }

    private Fault away(String why) {
        return ReverseFault.PARTNER_AWAY.fault("Changes wait for the target's own writes to be known, and pipeline "
                + partner.name() + " " + why + ".");
    }
}
