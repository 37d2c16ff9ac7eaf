package dev.tailrace.relay.apply;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.engine.threads.Turnstile;
import dev.tailrace.relay.calls.Call;
import dev.tailrace.relay.calls.Exchange;
import dev.tailrace.relay.calls.Introduction;
import dev.tailrace.relay.calls.ReadCall;
import dev.tailrace.relay.link.Link;
import dev.tailrace.relay.link.LinkDown;
import dev.tailrace.relay.link.Listener;
import dev.tailrace.spi.changes.Rows;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The way to one source on the capture agent. It begins with its first call, and dies with its link, because what the source
 * has verified and opened is gone then. It is safe for use by many threads.
 */
final class Session implements AutoCloseable {
    /** A plan may follow the pipeline's creation at once, and a capture agent that was cut off dials again within this. */
    private static final long LINK_MILLIS = 6000;

    private record Anchor(Link link, int id) {}

    private final Listener listener;
    private final ResolvedPipeline pipeline;
    private final LongConsumer onStatements;
    private final Turnstile beginning = new Turnstile(Scheduler.SYSTEM);
    private final Set<Exchange> exchanges = ConcurrentHashMap.newKeySet();
    private final AtomicInteger lastHandle = new AtomicInteger();
    private final AtomicLong fastestNanos = new AtomicLong(Long.MAX_VALUE);
    private volatile @Nullable Anchor anchor;
    private volatile boolean closed;

    /** Why it could not begin. */
    private @Nullable FaultException refusal;

    Session(Listener listener, ResolvedPipeline pipeline, LongConsumer onStatements) {
        this.listener = listener;
        this.pipeline = pipeline;
        this.onStatements = onStatements;
    }

    int newHandle() {
        return lastHandle.incrementAndGet();
    }

    boolean hasBegun() {
        return anchor != null;
    }

    /** Half of the shortest round trip so far. */
    long transitMicros() {
        return hasBegun() ? fastestNanos.get() / 2000 : 0;
    }

    <R extends Record> R call(Call<R> call) {
        return call(call, null, exchange -> exchange.answerTo(call));
    }

    <T> T call(Call<?> call, @Nullable Rows keys, Function<Exchange, T> reading) {
        Exchange exchange = begin(call, keys);
        try {
            return timed(() -> reading.apply(exchange));
        } finally {
            end(exchange);
        }
    }

    /** Sends a call, whose exchange lasts until it or the session is ended. */
    Exchange begin(Call<?> call, @Nullable Rows keys) {
        Anchor known = anchor;
        Anchor at = known == null ? beginning.get(this::introduce) : known;
        Exchange exchange = open(at.link);
        try {
            exchange.call(at.id, call, keys);
            return exchange;
        } catch (RuntimeException | Error e) {
            end(exchange);
            throw e;
        }
    }

    void end(Exchange exchange) {
        exchanges.remove(exchange);
        exchange.close();
    }

    /** Has the capture agent close a snapshot or a reader, and does not wait for that. */
    void drop(int handle) {
        try {
            if (hasBegun()) {
                end(begin(new ReadCall.Drop(handle), null));
            }
        } catch (LinkDown e) {
            // It went with the session.
        }
    }

    @Override
    public void close() {
        closed = true;
        exchanges.forEach(this::end);
        listener.wake();
    }

    private Anchor introduce() {
        Anchor known = anchor;
        if (known != null) {
            return known;
        }
        if (refusal != null) {
            throw refusal;
        }
        try {
            Link link = listener.await(requireNonNull(pipeline.capturer()), LINK_MILLIS, () -> closed)
                    .orElseThrow(this::noLink);
            Exchange exchange = open(link);
            exchange.introduce(Introduction.of(pipeline));
            timed(() -> exchange.answer(Call.Done.class));
            known = new Anchor(link, exchange.channel().id());
            anchor = known;
            return known;
        } catch (FaultException e) {
            refusal = e;
            throw e;
        }
    }

    private Exchange open(Link link) {
        Exchange exchange = new Exchange(link.open(), onStatements);
        exchanges.add(exchange);
        if (closed) {
            end(exchange);
        }
        return exchange;
    }

    private <T> T timed(Supplier<T> roundTrip) {
        long start = System.nanoTime();
        T result = roundTrip.get();
        fastestNanos.accumulateAndGet(System.nanoTime() - start, Math::min);
        return result;
    }

    private LinkDown noLink() {
        Fault deaf = listener.fault();
        String why = deaf != null
                ? " " + deaf.message()
                : listener.port().isEmpty()
                        ? " This agent has no relay address."
                        : requireNonNull(pipeline.capturer()).isEmpty() ? " It is not approved." : "";
        return new LinkDown("Capture agent " + pipeline.spec().captureAgent() + " has no link to agent "
                + pipeline.spec().agent() + "." + why);
    }
}
