package dev.tailrace.engine.apply;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.engine.schemas.Blame;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.target.TargetSession;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What other threads ask an applier to do between two of its transactions. It is safe for use by many threads. */
public final class Errands implements AutoCloseable {
    private static final class Errand {
        final Consumer<TargetSession> work;
        boolean begun;
        boolean done;

        @Nullable
        RuntimeException failure;

        Errand(Consumer<TargetSession> work) {
            this.work = work;
        }
    }

    private final Scheduler scheduler;
    private final Runnable wake;

    // Guarded by this, which is notified whenever they change.
    private final Deque<Errand> waiting = new ArrayDeque<>();
    private boolean closed;

    private volatile boolean pending;
    private volatile boolean unannounced;

    /** {@code wake} rouses a feed that waits for the spool. */
    public Errands(Scheduler scheduler, Runnable wake) {
        this.scheduler = scheduler;
        this.wake = wake;
    }

    /**
     * Returns once the work is done. Work that writes commits too, and work that throws is rolled back.
     *
     * @throws CancellationException when the applier has ended first
     */
    public void run(Consumer<TargetSession> work) {
        Errand errand = new Errand(work);
        synchronized (this) {
            waiting.add(errand);
            pending = true;
            unannounced = true;
        }
        wake.run();
        synchronized (this) {
            scheduler.waitUntil(this, () -> errand.done || (closed && !errand.begun), Long.MAX_VALUE);
            if (!errand.done) {
                throw new CancellationException();
            }
            if (errand.failure != null) {
                throw errand.failure;
            }
        }
    }

    /** It is called when the applier ends. An errand that has begun is still waited for, since it may use what its sender has. */
    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }

    boolean isPending() {
        return pending;
    }

    /** Whether one has come since the applier was last given a frame, and so may wait for ever unless it gets another. */
    boolean isUnannounced() {
        return unannounced;
    }

    void announce() {
        unannounced = false;
    }

    /** Does those that wait now. A failure that leaves the session, or the outcome of a commit, in doubt ends the applier too. */
    void serve(TargetSession session) {
        for (int left = count(); left > 0; left--) {
            Errand errand = take();
            if (errand == null) {
                return;
            }
            try {
                errand.work.accept(session);
                finish(errand, null);
            } catch (Error e) {
                finish(errand, new FaultException(Crew.faultOf(e)));
                throw e;
            } catch (RuntimeException e) {
                finish(errand, e);
                if (!(e instanceof CancellationException
                        || (e instanceof FaultException known && Blame.isOnTable(known.fault())))) {
                    throw e;
                }
            }
            // Even one that only read may have begun a transaction.
            session.rollback();
        }
    }

    private synchronized int count() {
        return waiting.size();
    }

    private synchronized @Nullable Errand take() {
        if (closed) {
            return null;
        }
        Errand errand = waiting.removeFirst();
        errand.begun = true;
        pending = !waiting.isEmpty();
        return errand;
    }

    private synchronized void finish(Errand errand, @Nullable RuntimeException failure) {
        errand.done = true;
        errand.failure = failure;
        notifyAll();
    }
}
