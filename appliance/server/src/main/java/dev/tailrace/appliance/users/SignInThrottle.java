package dev.tailrace.appliance.users;

import dev.tailrace.api.faults.ApplianceFault;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Allows each address 10 attempts in any minute. An attempt that it refuses does not count. */
final class SignInThrottle {
    private static final int ATTEMPTS = 10;
    private static final Duration WINDOW = Duration.ofMinutes(1);

    private record Attempt(String address, Instant at) {}

    private final InstantSource clock;
    private final Deque<Attempt> recent = new ArrayDeque<>();
    private final Map<String, Integer> counts = new HashMap<>();

    SignInThrottle(InstantSource clock) {
        this.clock = clock;
    }

    synchronized void count(String address) {
        Instant now = clock.instant();
        // By distance, so that setting the clock back locks nobody out.
        while (!recent.isEmpty()
                && Duration.between(recent.getFirst().at(), now).abs().compareTo(WINDOW) >= 0) {
            counts.computeIfPresent(recent.removeFirst().address(), (key, count) -> count == 1 ? null : count - 1);
        }
        if (counts.getOrDefault(address, 0) >= ATTEMPTS) {
            throw ApplianceFault.TOO_MANY_SIGN_INS.exception(
                    "More than " + ATTEMPTS + " attempts to sign in came from " + address + " within a minute.");
        }
        recent.addLast(new Attempt(address, now));
        counts.merge(address, 1, Integer::sum);
    }
}
