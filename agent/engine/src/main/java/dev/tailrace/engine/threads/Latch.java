package dev.tailrace.engine.threads;

/** Something that happens once, and can be waited for. */
public final class Latch {
    private final Scheduler scheduler;
    private volatile boolean open;

    public Latch(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public synchronized void open() {
        open = true;
        notifyAll();
    }

    public boolean isOpen() {
        return open;
    }

    public synchronized void await() {
        scheduler.waitUntil(this, () -> open, Long.MAX_VALUE);
    }
}
