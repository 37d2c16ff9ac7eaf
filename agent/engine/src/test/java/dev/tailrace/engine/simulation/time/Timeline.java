package dev.tailrace.engine.simulation.time;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * The threads and the clock of one world. The threads are real, and exactly one has the turn. When it waits, the seed picks
 * the next among those whose condition holds or whose time is up; when there is none, the clock jumps. So a thread sees all
 * that the one before it did, and nothing here or in the fakes needs a lock.
 *
 * <p>The thread that creates a timeline is its script. That is where a violation is thrown, whichever thread found it.
 */
public final class Timeline implements AutoCloseable {
    public static final long FOREVER = Long.MAX_VALUE;

    private static final int STEPS_IN_AN_INSTANT = 200_000;
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "simulated");
        thread.setDaemon(true);
        return thread;
    });

    private static final class Task {
        final String name;
        final SimulatedProcess process;
        Runnable work;
        volatile Thread thread;
        Object monitor;
        BooleanSupplier condition = () -> true;
        long deadline = FOREVER;

        Task(String name, SimulatedProcess process, Runnable work) {
            this.name = name;
            this.process = process;
            this.work = work;
        }
    }

    private final SplittableRandom random;
    private final Trace trace = new Trace();
    private final List<Task> tasks = new ArrayList<>();
    private final List<Task> ready = new ArrayList<>();
    private final Task script = new Task("script", new SimulatedProcess(this, "world"), null);
    private volatile Task current = script;
    private volatile long steps;
    private long stepsAtLastTick;
    private long nanos;
    private boolean checksMonitors;
    private boolean over;
    private boolean wedged;
    private AssertionError failure;

    public Timeline(long seed) {
        random = new SplittableRandom(seed);
        script.thread = Thread.currentThread();
        tasks.add(script);
    }

    /** The only source of chance in a world. */
    public SplittableRandom random() {
        return random;
    }

    public boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    public <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    public long nanos() {
        return nanos;
    }

    public Instant now() {
        return Instant.parse("2030-01-01T00:00:00Z").plusNanos(nanos);
    }

    public long steps() {
        return steps;
    }

    public Trace trace() {
        return trace;
    }

    public void log(String text) {
        if (!over) {
            trace.add(nanos, current.name, text);
        }
    }

    public void met(Hazard hazard) {
        trace.hazards().add(hazard);
    }

    /** Has every wait prove that it holds no other monitor, which is too slow to do always. */
    public void checkMonitors() {
        checksMonitors = true;
    }

    /** Ends the world. The caller throws what this returns. */
    public Error violated(Invariant invariant, String what) {
        fail(new Violation(invariant, what));
        return onScript() ? failure : new Killed();
    }

    /** Runs work beside the script, as part of no agent. */
    public void start(String name, Runnable work) {
        start(name, script.process, work);
    }

    public void sleep(long duration) {
        await(() -> false, duration);
    }

    /** Waits for a condition that changes nothing, and returns whether it holds. */
    public boolean await(BooleanSupplier condition, long timeoutNanos) {
        return await(null, condition, timeoutNanos);
    }

    /** Lets any thread that could run do so. */
    public void giveWay() {
        suspend(null, () -> true, FOREVER);
    }

    /** Unwinds every thread. */
    @Override
    public void close() {
        over = true;
        if (!wedged) {
            script.condition = () -> tasks.size() == 1;
            script.deadline = FOREVER;
            switchFrom(script);
        }
    }

    void start(String name, SimulatedProcess process, Runnable work) {
        tasks.add(new Task(name, process, work));
    }

    boolean await(Object monitor, BooleanSupplier condition, long timeoutNanos) {
        if (condition.getAsBoolean() || timeoutNanos <= 0) {
            step();
            checkAlive();
        } else {
            suspend(monitor, condition, timeoutNanos >= FOREVER - nanos ? FOREVER : nanos + timeoutNanos);
        }
        return condition.getAsBoolean();
    }

    boolean onScript() {
        return current.equals(script);
    }

    void checkAlive() {
        if (onScript()) {
            if (failure != null) {
                throw failure;
            }
        } else if (isDoomed(current)) {
            throw new Killed();
        }
    }

    private void suspend(Object monitor, BooleanSupplier condition, long deadline) {
        Task task = current;
        if (!Thread.currentThread().equals(task.thread)) {
            throw new IllegalStateException(Thread.currentThread() + " was not started through the scheduler");
        }
        checkAlive();
        String held = checksMonitors && !onScript() ? RealThreads.monitorHeldBesides(monitor) : null;
        if (held != null) {
            throw violated(Invariant.PROGRESS, task.name + " waits while it holds " + held);
        }
        task.monitor = monitor;
        task.condition = condition;
        task.deadline = deadline;
        switchFrom(task);
        checkAlive();
    }

    private void switchFrom(Task task) {
        Task next = pick();
        if (!next.equals(task)) {
            handTo(next);
            awaitTurn(task);
        }
    }

    private Task pick() {
        step();
        while (true) {
            long soonest = FOREVER;
            ready.clear();
            for (Task task : tasks) {
                if (!task.equals(script) && isDoomed(task)) {
                    return task;
                }
            }
            if (over) {
                return script;
            }
            for (Task task : tasks) {
                if (!task.process.isFrozen()) {
                    soonest = Math.min(soonest, task.deadline);
                    if (task.deadline <= nanos || task.condition.getAsBoolean()) {
                        ready.add(task);
                    }
                }
            }
            if (!ready.isEmpty()) {
                Task next = oneOf(ready);
                trace.mix(nanos, next.name);
                return next;
            }
            if (soonest == FOREVER) {
                fail(new Violation(
                        Invariant.PROGRESS,
                        "deadlock of " + tasks.stream().map(task -> task.name).toList()));
            } else {
                nanos = soonest;
                stepsAtLastTick = steps;
            }
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the thread that has the turn writes it.
    private void step() {
        if (++steps - stepsAtLastTick > STEPS_IN_AN_INSTANT && !over) {
            fail(new Violation(Invariant.PROGRESS, current.name + " spins, and the clock stands still"));
        }
    }

    private void handTo(Task next) {
        if (next.thread == null) {
            current = next;
            THREADS.execute(() -> run(next));
        } else if (next.monitor == null) {
            current = next;
            LockSupport.unpark(next.thread);
        } else {
            Object monitor = next.monitor;
            synchronized (monitor) {
                current = next;
                monitor.notifyAll();
            }
        }
    }

    private void awaitTurn(Task task) {
        if (task.equals(script)) {
            watchOthers();
            return;
        }
        try {
            while (!current.equals(task)) {
                if (task.monitor == null) {
                    LockSupport.park(this);
                } else {
                    task.monitor.wait();
                }
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("Nothing interrupts a simulated thread", e);
        }
    }

    /** A thread that blocks other than through the scheduler keeps the turn for good. */
    private void watchOthers() {
        long seen = -1;
        for (int stillFor = 0; !onScript(); stillFor = steps == seen ? stillFor + 1 : 0) {
            Task task = current;
            if (stillFor >= RealThreads.PATIENCE_SECONDS && task.thread != null) {
                wedged = true;
                throw new Violation(
                        Invariant.PROGRESS, task.name + " never gave up its turn:\n" + RealThreads.stack(task.thread));
            }
            seen = steps;
            LockSupport.parkNanos(this, TimeUnit.SECONDS.toNanos(1));
        }
    }

    private void run(Task task) {
        task.thread = Thread.currentThread();
        try {
            checkAlive();
            task.work.run();
        } catch (RuntimeException | Error e) {
            if (!isDoomed(task)) {
                Violation escaped = new Violation(Invariant.NO_INTERNAL_ERROR, task.name + " ended with " + e);
                escaped.initCause(e);
                fail(escaped);
            }
        }
        tasks.remove(task);
        handTo(pick());
    }

    private boolean isDoomed(Task task) {
        return over || task.process.isDead();
    }

    private void fail(AssertionError first) {
        if (failure == null) {
            log(first.getMessage());
            failure = first;
            over = true;
        }
    }
}
