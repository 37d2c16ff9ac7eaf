package dev.tailrace.appliance.http;

import dev.tailrace.api.faults.RequestFault;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Gives each caller a store of requests that refills at a steady rate. All that is kept of a caller is the time at which its
 * store will be full again. A request that is refused does not count.
 */
final class RateLimit {
    static final int BURST = 10_000;
    static final int PER_SECOND = 1_000;

    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long COST = SECOND / PER_SECOND;

    private final LongSupplier nanos;
    private final Map<String, Long> fullAt = new HashMap<>();
    private long sweptAt;

    /** The clock is one that nobody can set. */
    RateLimit(LongSupplier nanos) {
        this.nanos = nanos;
        sweptAt = nanos.getAsLong();
    }

    /** A sign-in or a certificate has a store of its own, wherever it calls from. Strangers share that of their address. */
    synchronized void count(Caller caller, String address) {
        long now = nanos.getAsLong();
        if (now - sweptAt >= SECOND) {
            fullAt.values().removeIf(time -> time - now <= 0);
            sweptAt = now;
        }
        boolean stranger = caller.equals(Caller.ANONYMOUS);
        String key = stranger ? address : caller.credential();
        long owed = Math.max(0, fullAt.getOrDefault(key, now) - now) + COST;
        if (owed > BURST * COST) {
            throw RequestFault.TOO_MANY_REQUESTS.exception("More than " + PER_SECOND + " requests a second come from "
                    + (stranger ? address : caller.name()) + ".");
        }
        fullAt.put(key, now + owed);
    }

    synchronized int callersKept() {
        return fullAt.size();
    }
}
