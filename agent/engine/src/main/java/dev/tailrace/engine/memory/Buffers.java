package dev.tailrace.engine.memory;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The memory that busy pipelines share, to go faster than their own few buffers allow. Nobody waits for it: one who finds none
 * left goes on in smaller steps. It is safe for use by many threads.
 */
public final class Buffers {
    private final AtomicLong left;

    public Buffers(long bytes) {
        left = new AtomicLong(bytes);
    }

    /** Takes all of it or nothing. */
    public boolean take(long bytes) {
        return left.getAndUpdate(had -> had >= bytes ? had - bytes : had) >= bytes;
    }

    public void giveBack(long bytes) {
        left.addAndGet(bytes);
    }

    public long left() {
        return left.get();
    }
}
