package dev.tailrace.appliance.agents;

import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Lets requests wait for something about an agent, without a thread each. Whoever changes an agent's standing, work or
 * pipelines' states says so here, after the transaction has ended.
 */
public final class AgentWatch {
    /** What brokers wait under. No agent can have this name. */
    public static final String BROKERS = "*";

    private final Function<String, Set<String>> ties;
    private final InstantSource clock;
    private final Map<String, Set<Wait<?>>> waits = new ConcurrentHashMap<>();
    private final Map<String, Long> revisions = new ConcurrentHashMap<>();
    private final AtomicLong brokerRevision = new AtomicLong();

    /** Keeps a revision from before a restart from matching one after it. */
    private final String run = HexFormat.of().toHexDigits(new SecureRandom().nextLong());

    /** {@code ties} gives the others whose work follows from an agent's. */
    public AgentWatch(Function<String, Set<String>> ties, InstantSource clock) {
        this.ties = ties;
        this.clock = clock;
    }

    /**
     * Ends with the probe's first result or exception.
     *
     * @param probe called now and at each {@link #wake}, one call at a time
     * @param atLimit gives the result, or throws, when the probe still has none at the limit
     */
    public <T> CompletableFuture<T> await(
            String agent, Duration limit, Supplier<Optional<T>> probe, Supplier<T> atLimit) {
        var wait = new Wait<T>(clock.instant().plus(limit), probe, atLimit);
        Set<Wait<?>> ofAgent = waits.computeIfAbsent(agent, name -> ConcurrentHashMap.newKeySet());
        // Added before the first look, so that no wake falls between the two.
        ofAgent.add(wait);
        wait.look(false);
        return wait.result.whenComplete((result, failure) -> ofAgent.remove(wait));
    }

    public void wake(String agent) {
        waits.getOrDefault(agent, Set.of()).forEach(wait -> wait.look(false));
    }

    /** Also tells the far ends of the agent's relays, and the standbys of all these. */
    public void assignmentsChanged(String agent) {
        Set<String> told = new HashSet<>(ties.apply(agent));
        told.add(agent);
        told.forEach(each -> revisions.merge(each, 1L, Long::sum));
        told.forEach(this::wake);
    }

    /** Any agent's assignments may name a broker. */
    public void brokersChanged() {
        brokerRevision.incrementAndGet();
        waits.keySet().forEach(this::wake);
    }

    /** Read it before the assignments: a change between the two then costs one more poll, and is not missed. */
    public String revision(String agent) {
        return run + "-" + revisions.getOrDefault(agent, 0L) + "-" + brokerRevision.get();
    }

    /** Ends the waits whose limit has passed. */
    public void expire() {
        Instant now = clock.instant();
        waits.values().stream()
                .flatMap(Set::stream)
                .filter(wait -> !now.isBefore(wait.limit))
                .forEach(wait -> wait.look(true));
    }

    private static final class Wait<T> {
        private final Instant limit;
        private final Supplier<Optional<T>> probe;
        private final Supplier<T> atLimit;
        private final CompletableFuture<T> result = new CompletableFuture<>();
        private boolean over;

        Wait(Instant limit, Supplier<Optional<T>> probe, Supplier<T> atLimit) {
            this.limit = limit;
            this.probe = probe;
            this.atLimit = atLimit;
        }

        /** Completes outside the lock, because what follows may wake other waits. */
        void look(boolean last) {
            try {
                decide(last).ifPresent(result::complete);
            } catch (RuntimeException e) {
                result.completeExceptionally(e);
            }
        }

        private synchronized Optional<T> decide(boolean last) {
            if (over) {
                return Optional.empty();
            }
            // Stays set if the probe throws.
            over = true;
            Optional<T> found = probe.get().or(() -> last ? Optional.of(atLimit.get()) : Optional.empty());
            over = found.isPresent();
            return found;
        }
    }
}
