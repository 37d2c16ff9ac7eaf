package dev.tailrace.engine.threads;

import java.util.function.Supplier;

/** Lets one thread through at a time, to work that waits for a disk or a database and so may hold no monitor. It is not reentrant. */
public final class Turnstile {
    private final Scheduler scheduler;
    private boolean taken;

    public Turnstile(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public void run(Runnable work) {
        enter();
        try {
            work.run();
        } finally {
            leave();
        }
    }

    public <T> T get(Supplier<T> work) {
        enter();
        try {
            return work.get();
        } finally {
            leave();
        }
    }

    private synchronized void enter() {
        scheduler.waitUntil(this, () -> !taken, Long.MAX_VALUE);
        taken = true;
    }

    private synchronized void leave() {
        taken = false;
        notifyAll();
    }
}
