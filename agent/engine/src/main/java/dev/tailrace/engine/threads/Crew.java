package dev.tailrace.engine.threads;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Threads that stand or fall together: the first fault stops them all. None is ever interrupted. A thread that waits
 * checks {@link #isStopping}, and the crew's owner ends other waits by closing what they wait on.
 */
public final class Crew {
    private static final Logger LOG = LoggerFactory.getLogger(Crew.class);

    private final String name;
    private final Scheduler scheduler;

    // Written under this, which is notified whenever they change.
    private volatile boolean stopping;
    private boolean nudged;
    private int running;
    private @Nullable Throwable failure;

    public Crew(String name, Scheduler scheduler) {
        this.name = name;
        this.scheduler = scheduler;
    }

    /** What the user is told of anything thrown. The text of an unforeseen exception may quote a row, so it is left out. */
    public static Fault faultOf(Throwable thrown) {
        if (thrown instanceof FaultException known) {
            return known.fault();
        }
        if (thrown instanceof OutOfMemoryError) {
            return PipelineFault.OUT_OF_MEMORY.fault(
                    "The agent's heap of " + (Runtime.getRuntime().maxMemory() >> 20) + " MiB is used up.");
        }
        String kind = thrown.getClass().getName();
        LOG.error("Unforeseen {}", kind);
        Arrays.stream(thrown.getStackTrace()).forEach(frame -> LOG.error("    at {}", frame));
        return PipelineFault.INTERNAL_ERROR.fault("The agent met a " + kind + ".");
    }

    public String name(String role) {
        return name + "/" + role;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public void start(String role, Runnable work) {
        count(1);
        try {
            scheduler.start(name(role), () -> {
                try {
                    run(work);
                } finally {
                    count(-1);
                }
            });
        } catch (RuntimeException | Error e) {
            count(-1);
            throw e;
        }
    }

    /** Does work on the calling thread as a member of the crew. */
    public void run(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    public synchronized void stop() {
        stopping = true;
        notifyAll();
    }

    public boolean isStopping() {
        return stopping;
    }

    /** Sleeps, and returns false as soon as the crew is stopping. */
    public synchronized boolean rest(long millis) {
        return !scheduler.waitUntil(this, () -> stopping, millis);
    }

    /** The rest of the one member that oversees the others, which a {@link #nudge} cuts short. */
    public synchronized boolean doze(long millis) {
        scheduler.waitUntil(this, () -> stopping || nudged, millis);
        nudged = false;
        return !stopping;
    }

    public synchronized void nudge() {
        nudged = true;
        notifyAll();
    }

    /** Waits for every thread, and returns the fault that stopped them, unless {@link #stop} did. */
    public synchronized @Nullable Fault join() {
        scheduler.waitUntil(this, () -> running == 0, Long.MAX_VALUE);
        return failure == null ? null : faultOf(failure);
    }

    private synchronized void count(int threads) {
        running += threads;
        notifyAll();
    }

    /** What is thrown once the crew is stopping is an effect of that, and is dropped. It takes no memory, which may have run out. */
    public synchronized void fail(Throwable thrown) {
        if (!stopping) {
            failure = thrown;
            stop();
        }
    }
}
