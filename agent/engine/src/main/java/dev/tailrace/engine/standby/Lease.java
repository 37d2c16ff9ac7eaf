package dev.tailrace.engine.standby;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.pairs.Pairing;
import dev.tailrace.api.work.Receipt;
import dev.tailrace.engine.threads.Scheduler;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An agent's leave to work. One that is in no pair always has it. A paired one has it for a while from the sending of each report
 * that the appliance took while the agent knew its latest work. The appliance counts from the arrival, and for longer, so a lease has
 * ended before the standby begins, as long as the agent's clock runs. Where it does not, the epoch keeps the agent out.
 *
 * <p>It is safe for use by many threads, and calls nothing while it holds its monitor.
 */
public final class Lease implements AutoCloseable {
    /** The {@link #term} of a lease that is not held. */
    public static final long NONE = 0;

    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);

    /** Longer than a poll for work can hang. */
    private static final long STALLED_MILLIS = 40_000;

    private record Heartbeat(String revision, long sentNanos) {}

    private final Scheduler scheduler;
    private final List<Runnable> followers = new CopyOnWriteArrayList<>();

    // Guarded by this, which is notified whenever they change.
    private @Nullable Pairing pairing;
    private @Nullable String revision;
    private @Nullable Heartbeat lastTaken;
    private @Nullable Heartbeat renewal;

    /** The first of the reports that have been taken since it ended, and did not bring it back. */
    private @Nullable Heartbeat firstInVain;

    /** Rises when the lease ends, and when it returns: it is odd while the lease is held. */
    private long phase = 1;

    private long renewals;
    private boolean watched;
    private boolean closed;

    public Lease(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /**
     * Calls a follower whenever the {@link #term} may have changed, on the lease's own thread. It must return at once, having
     * begun to halt whatever it started in another term.
     */
    public void follow(Runnable follower) {
        followers.add(follower);
    }

    /** Tells one unbroken stretch of the lease from the next, or is {@link #NONE}. It asks the clock, so it is right after a freeze too. */
    public synchronized long term() {
        review();
        return wasHeld() ? phase : NONE;
    }

    public boolean isHeld() {
        return term() != NONE;
    }

    /** Whether the appliance has long been hearing an agent that cannot take up its work, as on a disk that hangs. */
    public synchronized boolean isStalled() {
        return firstInVain != null
                && lastTaken != null
                && TimeUnit.NANOSECONDS.toMillis(lastTaken.sentNanos() - firstInVain.sentNanos()) >= STALLED_MILLIS;
    }

    /** Returns whether it is held, once it is or the time is up. */
    public synchronized boolean await(long millis) {
        review();
        return scheduler.waitUntil(this, this::wasHeld, millis);
    }

    /** How long a heartbeat lasts; empty for an agent that is in no pair. */
    public synchronized OptionalLong millis() {
        return pairing == null ? OptionalLong.empty() : OptionalLong.of(pairing.leaseMillis());
    }

    /** Why the agent does not work, while it is not held. */
    public synchronized Fault lack() {
        return StandbyFault.LEASE_ENDED.fault(
                renewal == null || pairing == null
                        ? "The agent is paired, and works only once the appliance has heard it."
                        : String.format(
                                Locale.ROOT,
                                "The appliance has not heard the agent for the %.1f s of its lease, so the agent has halted its work.",
                                pairing.leaseMillis() / 1000.0));
    }

    /**
     * Has the agent take up its work. A first pairing binds before that, and whatever lengthens the lease counts only after it: so
     * nothing starts without a lease, and nothing resumes that this work takes away.
     *
     * @param revision absent for work that was stored, which renews nothing
     * @param handOver gives the work to those who follow the lease
     */
    public void takeUp(@Nullable String revision, @Nullable Pairing pairing, Runnable handOver) {
        if (pairing != null && bind(pairing)) {
            scheduler.start("lease", this::watch);
        }
        handOver.run();
        synchronized (this) {
            review();
            this.pairing = pairing;
            this.revision = revision;
            // The receipt may have come before the work that it names.
            renew();
        }
    }

    /** Notes that the appliance took a report, which was sent no sooner than {@code sentNanos} on the scheduler's clock. */
    public synchronized void heard(Receipt receipt, long sentNanos) {
        review();
        lastTaken = new Heartbeat(receipt.revision(), sentNanos);
        renew();
    }

    /** The time to give {@link #heard}. */
    public long nanos() {
        return scheduler.nanos();
    }

    /** Tells the followers no more. */
    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }

    /** Returns whether the lease has yet to be watched. */
    private synchronized boolean bind(Pairing first) {
        if (pairing == null) {
            pairing = first;
            review();
        }
        boolean unwatched = !watched;
        watched = true;
        return unwatched;
    }

    private void renew() {
        if (lastTaken != null && lastTaken.revision().equals(revision)) {
            renewal = lastTaken;
        }
        review();
        if (wasHeld()) {
            firstInVain = null;
        } else if (firstInVain == null) {
            firstInVain = lastTaken;
        }
        renewals++;
        notifyAll();
    }

    private void review() {
        if ((millisLeft() > 0) != wasHeld()) {
            phase++;
            notifyAll();
        }
    }

    /** At the last review. */
    private boolean wasHeld() {
        return phase % 2 == 1;
    }

    private long millisLeft() {
        if (pairing == null) {
            return Long.MAX_VALUE;
        }
        return renewal == null ? 0 : pairing.leaseMillis() - scheduler.millisSince(renewal.sentNanos());
    }

    private void watch() {
        long told = 1;
        for (long now = awaitPhaseAfter(told); now > told; now = awaitPhaseAfter(told)) {
            try {
                followers.forEach(Runnable::run);
                if (isHeld()) {
                    LOG.info("The agent has its lease.");
                } else {
                    LOG.warn("{}", lack());
                }
                told = now;
            } catch (OutOfMemoryError e) {
                // Whatever took the heap fails by itself, and nobody would start this thread again.
                rest();
            }
        }
    }

    /** Returns the same phase once the lease is closed. */
    private synchronized long awaitPhaseAfter(long told) {
        for (review(); !closed && phase == told; review()) {
            long seen = renewals;
            scheduler.waitUntil(
                    this, () -> closed || phase != told || renewals != seen, wasHeld() ? millisLeft() : Long.MAX_VALUE);
        }
        return closed ? told : phase;
    }

    private synchronized void rest() {
        scheduler.waitUntil(this, () -> closed, 100);
    }
}
