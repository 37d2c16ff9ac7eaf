package dev.tailrace.appliance.diagnostics;

import dev.tailrace.api.Durations;
import dev.tailrace.api.faults.OperationsFault;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Allows something so many times in any stretch of a given length. It is for one thread at a time. */
final class Quota {
    private final int times;
    private final Duration window;
    private final String rule;
    private final Map<String, Deque<Instant>> uses = new HashMap<>();

    /** {@code rule} is the limit as a sentence. */
    Quota(int times, Duration window, String rule) {
        this.times = times;
        this.window = window;
        this.rule = rule;
    }

    void check(String key, Instant now) {
        // By distance, so that setting the clock back locks nobody out.
        uses.values()
                .forEach(past ->
                        past.removeIf(at -> Duration.between(at, now).abs().compareTo(window) >= 0));
        uses.values().removeIf(Deque::isEmpty);
        Deque<Instant> past = uses.get(key);
        if (past != null && past.size() >= times) {
            long seconds = Duration.between(now, past.getFirst().plus(window))
                    .plusMillis(999)
                    .toSeconds();
            throw OperationsFault.TOO_SOON.exception(rule, "Try again in " + Durations.ofSeconds(seconds) + ".");
        }
    }

    void use(String key, Instant now) {
        uses.computeIfAbsent(key, any -> new ArrayDeque<>()).add(now);
    }

    void giveBack(String key, Instant used) {
        uses.getOrDefault(key, new ArrayDeque<>()).remove(used);
    }
}
