package dev.tailrace.relay.apply;

import static java.util.Objects.requireNonNull;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.relay.calls.Call;
import dev.tailrace.relay.calls.Exchange;
import dev.tailrace.relay.calls.Shipment;
import dev.tailrace.relay.calls.SourceCall;
import dev.tailrace.relay.link.LinkDown;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.ChangeStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replays the frames of a capture agent's spool. A cut between transactions is thrown, and the engine opens another stream. Within
 * one, that would take back all that has come of it, so this goes on at the frame where it broke, and throws after the commit.
 */
final class RelayedStream implements ChangeStream {
    private static final long POLL_MILLIS = 1000;
    private static final long PATIENCE_MILLIS = 120_000;

    private final Supplier<Session> sessions;
    private final Buffers buffers;
    private final SourceCall.Follow call;
    private final Session first;
    private volatile Session session;
    private volatile @Nullable Exchange exchange;
    private volatile boolean closed;
    private volatile @Nullable Position confirmed;

    /** The source's clock less this machine's steady one. */
    private volatile long offsetMicros;

    private volatile long delayMicros;

    // The polling thread's own.
    private final Frame frame = new Frame();
    private FrameReader reader = new FrameReader();
    private long opening;
    private Position reached;
    private long place;
    private boolean inTransaction;
    private @Nullable LinkDown cut;
    private long heardAt;

    /** {@code sessions} gives one to go on in, after the first has died. */
    RelayedStream(Session first, Supplier<Session> sessions, Buffers buffers, SourceCall.Follow call) {
        this.first = first;
        this.sessions = sessions;
        this.buffers = buffers;
        this.call = call;
        session = first;
        reached = call.from();

        offsetMicros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()) - steadyMicros();
    }

    void open() {
        follow(call);
    }

    @Override
    public boolean poll(ChangeSink sink) {
        if (cut != null && !inTransaction) {
            throw cut;
        }
        try {
            Exchange current = exchange == null ? resume() : requireNonNull(exchange);
            boolean waiting = current.channel().await(0);
            if (!waiting && !current.channel().await(POLL_MILLIS)) {
                return false;
            }
            Shipment shipment = current.shipment(frame);
            heardAt = System.nanoTime();
            keepTime(shipment, waiting);
            boolean more = shipment.hasFrame() && frame.more();
            if (more) {
                current.channel().widen(buffers);
            } else {
                current.channel().narrow();
            }
            if (shipment.hasFrame()) {
                replay(shipment, sink);
            }
            return more;
        } catch (LinkDown e) {
            if (!inTransaction || closed || Scheduler.SYSTEM.millisSince(heardAt) > PATIENCE_MILLIS) {
                throw e;
            }
            cut = e;
            hangUp();
            return false;
        }
    }

    @Override
    public void spooled(Position position) {
        send(new SourceCall.Receipt(position, confirmed));
    }

    @Override
    public void confirm(Position position) {
        confirmed = position;
    }

    @Override
    public void askPosition() {
        send(null);
    }

    @Override
    public long sourceMicros() {
        return steadyMicros() + offsetMicros;
    }

    @Override
    public long delayMicros() {
        return delayMicros;
    }

    @Override
    public byte[] lastRecord() {
        Exchange current = exchange;
        return current == null ? new byte[0] : current.unread();
    }

    @Override
    public void takeTurns(Allowance allowance) {
        reader = new FrameReader(allowance);
    }

    @Override
    public void close() {
        closed = true;
        hangUp();
    }

    private Exchange follow(Call<Call.Done> request) {
        Session current = session;
        Exchange begun = current.begin(request, null);
        try {
            opening = begun.answer(SourceCall.Following.class).opening();
            exchange = begun;
            return begun;
        } catch (RuntimeException | Error e) {
            current.end(begun);
            throw e;
        }
    }

    private Exchange resume() {
        session = sessions.get();
        if (closed) {
            session.close();
        }
        return follow(new SourceCall.Resume(call.tenure(), opening, reached, place));
    }

    private void hangUp() {
        Exchange current = exchange;
        Session its = session;
        exchange = null;
        if (current != null) {
            its.end(current);
        }
        if (!its.equals(first)) {
            its.close();
        }
    }

    private void replay(Shipment shipment, ChangeSink sink) {
        reader.replay(frame, sink);
        Position end = frame.end();
        place = shipment.place();
        // Of a long transaction before the start only the layouts come, in open frames that no commit follows.
        inTransaction = end == null && (inTransaction || FrameReader.firstCommitMicros(frame) != 0);
        if (end != null && reached.isBefore(end)) {
            reached = end;
        }
    }

    /** A shipment that had been waiting shows the source's clock as it was a while ago, and that while is part of its delay. */
    private void keepTime(Shipment shipment, boolean waited) {
        long shown = shipment.sourceMicros() + session.transitMicros() - steadyMicros();
        offsetMicros = waited && place > 0 ? Math.max(offsetMicros, shown) : shown;
        delayMicros = shipment.delayMicros() + offsetMicros - shown;
    }

    private synchronized void send(SourceCall.@Nullable Receipt receipt) {
        Exchange current = exchange;
        try {
            if (current != null) {
                current.sendReceipt(receipt);
            }
        } catch (LinkDown e) {
            // The next poll meets the same.
        }
    }

    private static long steadyMicros() {
        return System.nanoTime() / 1000;
    }
}
