package dev.tailrace.relay.capture;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.pipelines.Surroundings;
import dev.tailrace.relay.calls.Desk;
import dev.tailrace.relay.calls.Exchange;
import dev.tailrace.relay.calls.ReadCall;
import dev.tailrace.relay.calls.SourceCall;
import dev.tailrace.relay.link.Channel;
import dev.tailrace.relay.link.Meter;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.TableLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One source that an apply agent uses, with all that it has opened on it. It is safe for use by many threads. */
final class ServedSession implements Desk, AutoCloseable {
    private final Outpost outpost;
    private final Surroundings surroundings;
    private final String pipelineId;
    private final BooleanSupplier wanted;
    private final Consumer<ServedSession> onClose;
    private final Source source;
    private final Map<Tenure, LogHold> holds = new ConcurrentHashMap<>();
    private final Map<Integer, Snapshot> snapshots = new ConcurrentHashMap<>();
    private final Map<Integer, Lent> readers = new ConcurrentHashMap<>();
    private final Map<Integer, BooleanSupplier> settling = new ConcurrentHashMap<>();
    private final AtomicReference<List<Position>> expected = new AtomicReference<>(List.of());
    private final Set<Channel> channels = ConcurrentHashMap.newKeySet();
    private final AtomicLong toldStatements = new AtomicLong();
    private volatile @Nullable String identity;

    /** Of its stream, once it has asked for one. */
    private volatile @Nullable Tenure following;

    private volatile boolean closed;

    ServedSession(
            Outpost outpost,
            Surroundings surroundings,
            ResolvedPipeline pipeline,
            BooleanSupplier wanted,
            Consumer<ServedSession> onClose) {
        this.outpost = outpost;
        this.surroundings = surroundings;
        this.wanted = wanted;
        this.onClose = onClose;
        pipelineId = pipeline.id();
        source = surroundings.databases().source(pipeline);
    }

    Meter meter() {
        return outpost.meter();
    }

    boolean isWanted() {
        return !closed && wanted.getAsBoolean();
    }

    /** Has a channel end with the session. */
    void track(Channel channel) {
        channels.add(channel);
        if (closed) {
            channel.close();
        }
    }

    void untrack(Channel channel) {
        channels.remove(channel);
    }

    /** How many it has sent to the source since this was last asked. */
    long takeStatements() {
        long sent = source.statementsSent();
        return Math.max(0, sent - toldStatements.getAndAccumulate(sent, Math::max));
    }

    @Override
    public Source source() {
        return source;
    }

    @Override
    public boolean succeeds(String loadedFrom) {
        boolean succeeds = source.catalog().succeeds(loadedFrom);
        if (succeeds) {
            identity = loadedFrom;
        }
        return succeeds;
    }

    @Override
    public void expect(Position held) {
        source.expect(held);
        expected.updateAndGet(known -> Store.with(known, held));
        Tenure tenure = following;
        if (tenure != null) {
            outpost.store().amend(tenure.load(), note -> note.expecting(Store.with(note.expected(), held)));
            tellCapture(List.of(held));
        }
    }

    @Override
    public LogHold hold(Tenure tenure) {
        outpost.requireEpoch(tenure);
        return holds.computeIfAbsent(
                tenure, its -> new OutpostHold(source.hold(its), its, outpost.store(), outpost.guard()));
    }

    @Override
    public boolean isSettled(int handle, List<TableLayout> tables, boolean openToo) {
        BooleanSupplier writers = settling.remove(handle);
        writers = writers == null ? source.settling(tables, openToo) : writers;
        boolean settled = writers.getAsBoolean();
        if (!settled) {
            settling.put(handle, writers);
        }
        return settled;
    }

    @Override
    public void stream(SourceCall.Follow call, Exchange exchange) {
        outpost.requireEpoch(call.tenure());
        String loadedFrom = identity;
        List<Position> before = requireNonNull(expected.get());
        Feed feed = outpost.store()
                .follow(call, loadedFrom == null ? source.catalog().identity() : loadedFrom, before, exchange);
        following = call.tenure();
        // More may have come in the meantime.
        List<Position> all = requireNonNull(expected.get());
        outpost.store().amend(call.tenure().load(), note -> note.expecting(requireNonNull(expected.get())));
        tellCapture(all);
        feed.run(outpost::nudge);
    }

    @Override
    public void resume(SourceCall.Resume call, Exchange exchange) {
        outpost.requireEpoch(call.tenure());
        outpost.store().resume(call, exchange).run(outpost::nudge);
    }

    @Override
    public void keep(int handle, Snapshot snapshot) {
        snapshots.put(handle, snapshot);
        if (closed) {
            drop(handle);
        }
    }

    @Override
    public Snapshot snapshot(int handle) {
        Snapshot snapshot = snapshots.get(handle);
        if (snapshot == null) {
            throw ended();
        }
        return snapshot;
    }

    @Override
    public <R> R reading(ReadCall.Reader reader, Function<Reading, R> work) {
        Lent lent = readers.computeIfAbsent(reader.handle(), handle -> new Lent(reader.maxRowBytes()));
        if (closed) {
            drop(reader.handle());
        }
        return lent.use(work);
    }

    @Override
    public void drop(int handle) {
        Snapshot snapshot = snapshots.remove(handle);
        if (snapshot != null) {
            snapshot.close();
        }
        Lent lent = readers.remove(handle);
        if (lent != null) {
            lent.close();
        }
    }

    @Override
    public void close() {
        closed = true;
        onClose.accept(this);
        channels.forEach(Channel::close);
        source.close();
        // A reader is closed once its call has ended, which the two cuts see to.
        Stream.concat(readers.keySet().stream(), snapshots.keySet().stream())
                .toList()
                .forEach(this::drop);
    }

    static FaultException ended() {
        return RelayFault.RELAY_LINK_DOWN.exception(
                "The capture agent has ended its connections to the source for this agent.");
    }

    private void tellCapture(List<Position> positions) {
        Shift shift = outpost.store().shift();
        if (shift != null) {
            positions.forEach(shift::expect);
        }
    }

    /** A reader belongs to one thread, and a call that was given up may still be running when the next comes. */
    private final class Lent {
        private final Reading reading;
        private final LargeRows.Turn turn;
        private boolean dropped;

        Lent(int maxRowBytes) {
            reading = new Reading(
                    source.reader(Math.min(maxRowBytes, surroundings.limits().maxRowBytes())), new HashMap<>());
            turn = surroundings
                    .memory()
                    .largeRows()
                    .turn(
                            pipelineId + "/relay",
                            () -> closed,
                            fault -> surroundings.scheduler().start("relay-close", ServedSession.this::close));
            reading.reader().takeTurns(turn);
        }

        synchronized <R> R use(Function<Reading, R> work) {
            if (dropped) {
                throw ended();
            }
            return work.apply(reading);
        }

        synchronized void close() {
            dropped = true;
            try (turn) {
                reading.reader().close();
            }
        }
    }
}
