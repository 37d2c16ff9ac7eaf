package dev.tailrace.engine.threads;

import java.util.Optional;
import java.util.function.Supplier;

/** Lets one thread through at a time, to work that waits for a disk or a database and so may hold no monitor. It is not reentrant. */
public final class Turnstile {
    private final Scheduler scheduler;
    private boolean taken;
    private int waiting;

    public Turnstile(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public void run(Runnable work) {
        enter(Long.MAX_VALUE);
        try {
            work.run();
        } finally {
            leave();
        }
    }

    public <T> T get(Supplier<T> work) {
        enter(Long.MAX_VALUE);
        try {
            return work.get();
        } finally {
            leave();
        }
    }

    /** Empty when its turn has not come in time. */
    public <T> Optional<T> within(long millis, Supplier<T> work) {
        if (!enter(millis)) {
            return Optional.empty();
        }
        try {
            return Optional.of(work.get());
        } finally {
            leave();
        }
    }

    /** Turns are in no order, so a thread that takes many in a row lets those that wait go first, for a while. */
    public synchronized void makeWay(long millis) {
        scheduler.waitUntil(this, () -> waiting == 0, millis);
    }

    private synchronized boolean enter(long millis) {
        waiting++;
        try {
            boolean free = scheduler.waitUntil(this, () -> !taken, millis);
            taken |= free;
            return free;
        } finally {
            waiting--;
        }
    }

    private synchronized void leave() {
        taken = false;
        notifyAll();
    }
}
