package dev.tailrace.relay.link;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Counts what some channels send, without what TLS and TCP add. It is safe for use by many threads. */
public final class Meter {
    private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private record Reading(long nanos, long bytes) {}

    private final Deque<Reading> readings = new ArrayDeque<>(List.of(new Reading(System.nanoTime(), 0)));
    private long wireBytes;
    private long plainBytes;

    synchronized void count(Packet packet) {
        wireBytes += packet.wireBytes();
        plainBytes += packet.plainBytes();
    }

    public synchronized long wireBytes() {
        return wireBytes;
    }

    public synchronized long plainBytes() {
        return plainBytes;
    }

    /** Over the last few seconds. Each call is also a reading. */
    public synchronized long wireBytesPerSecond() {
        long now = System.nanoTime();
        while (readings.size() > 1 && now - readings.getFirst().nanos > WINDOW_NANOS) {
            readings.removeFirst();
        }
        Reading base = readings.getFirst();
        if (now - readings.getLast().nanos >= STEP_NANOS) {
            readings.add(new Reading(now, wireBytes));
        }
        return Math.round((wireBytes - base.bytes) * 1e9 / Math.max(STEP_NANOS, now - base.nanos));
    }
}
