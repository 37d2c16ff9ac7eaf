package dev.tailrace.engine.capture;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameRing;
import dev.tailrace.engine.frames.FrameWriter;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.ChangeStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.NavigableSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a source's log into frames on one thread, and seals them into the spool on the capture ring's. It outlives its streams. */
public final class Capture {
    /** While there is a backlog, a frame waits at most this long to fill. */
    private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /**
     * How often a position with no change behind it is passed on. Recording one writes to the target's log, which may be
     * the source's too, so passing on each would never come to rest.
     */
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final long HURRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Spool spool;
    private final Scheduler scheduler;
    private final Buffers buffers;
    private final Runnable onMove;
    private final NavigableSet<Position> wanted = new ConcurrentSkipListSet<>();

    private volatile @Nullable ChangeStream stream;
    private volatile Position reached;
    private volatile Position quietSince;
    private volatile long movedAt;
    private volatile long hurriedAt;
    private byte[] unreadRecord = new byte[0];
    private @Nullable String address;
    private int unsynced;
    private long lastChangeMicros;
    private volatile @Nullable Instant lastChangeAt;
    private volatile @Nullable Fault stoppedBy;

    /** The source's clock less the scheduler's nanos, in microseconds.  */
    private volatile long clockOffset;

    /**
     * Until a stream says, the source's clock is taken to be {@code skewSeconds} ahead of the agent's.
     *
     * @param onMove is told whenever anything has come, and takes no time
     */
    public Capture(Spool spool, Scheduler scheduler, Buffers buffers, long skewSeconds, Runnable onMove) {
        this.onMove = onMove;
        this.buffers = buffers;
        this.spool = spool;
        this.scheduler = scheduler;
        reached = spool.end();
        quietSince = reached;
        movedAt = scheduler.nanos();
        hurriedAt = movedAt - HURRY_NANOS;
        clockOffset =
                ChronoUnit.MICROS.between(Instant.EPOCH, scheduler.now().plusSeconds(skewSeconds)) - movedAt / 1000;
    }

    /** As {@link FrameWriter#addressedAs}. It is called before anything is read. */
    public Capture addressedAs(String prefix) {
        address = prefix;
        return this;
    }

    /**
     * Reads from the spool's end until the crew stops. When it throws, every whole transaction that it read is in the spool.
     * While the spool is full there is no stream, because a server that cannot send cannot shut down either.
     *
     * @param onReady is told whenever a stream has opened, or is not wanted
     * @param outdated says when the open stream is to give way to a new one
     */
    public void run(
            Function<Position, ChangeStream> streams,
            Allowance allowance,
            Crew crew,
            Runnable onReady,
            BooleanSupplier outdated) {
        while (!crew.isStopping()) {
            if (spool.isFull()) {
                onReady.run();
                spool.await(() -> !spool.isFull() || crew.isStopping(), 1000);
                continue;
            }
            spool.endSegment();
            movedAt = scheduler.nanos();
            try (ChangeStream opened = streams.apply(spool.end())) {
                opened.takeTurns(allowance);
                stream = opened;
                movedAt = scheduler.nanos();
                onReady.run();
                fill(opened, crew, outdated);
            } finally {
                stream = null;
                allowance.hold(0);
            }
        }
    }

    /** Says that nothing more will come, for a reason that needs an operator. */
    public void stop(Fault fault) {
        stoppedBy = fault;
        spool.wake();
    }

    public @Nullable Fault stoppedBy() {
        return stoppedBy;
    }

    /** For the thread that ran it: the record that could not be read, or no bytes. */
    public byte[] unreadRecord() {
        return unreadRecord;
    }

    public boolean isReading() {
        return stream != null;
    }

    /** As {@link ChangeStream#confirm}, when there is a stream. */
    public void confirm(Position position) {
        ChangeStream open = stream;
        if (open != null) {
            open.confirm(position);
        }
    }

    /** As {@link ChangeStream#spooled}, when there is a stream. */
    public void tellSpooled() {
        ChangeStream open = stream;
        if (open != null) {
            open.spooled(spool.end());
        }
    }

    public void askPosition() {
        ChangeStream open = stream;
        if (open != null) {
            open.askPosition();
        }
    }

    /** Has whatever position the source says next passed on at once, for a reader that does not know which to want. */
    public void hurry() {
        hurriedAt = scheduler.nanos();
        askPosition();
    }

    /** Has this position, or a later one, passed on as soon as the source gets there. */
    public void want(Position position) {
        if (spool.end().isBefore(position)) {
            wanted.add(position);
            askPosition();
        }
    }

    /**
     * Waits for the spool to reach a position, and returns false if it fills up first.
     *
     * @throws FaultException when capture has ended before it
     */
    public boolean awaitSpooled(Position position, Crew crew) {
        while (spool.end().isBefore(position)) {
            Fault fault = stoppedBy;
            if (fault != null && spool.end().isBefore(position)) {
                throw new FaultException(fault);
            }
            if (crew.isStopping()) {
                throw new CancellationException();
            }
            if (spool.isFull()) {
                return false;
            }
            want(position);
            spool.await(() -> !spool.end().isBefore(position) || crew.isStopping(), 1000);
        }
        return true;
    }

    /** The last position that the source has passed, which may be past the spool's end. */
    public Position reached() {
        return reached;
    }

    /** Where the last transaction with a change ended, or else where this capture began. */
    public Position quietSince() {
        return quietSince;
    }

    /** How long it is since anything came. */
    public long stillMillis() {
        return scheduler.millisSince(movedAt);
    }

    /** How long the latest transaction had been committed when the source sent it. */
    public long delayMillis() {
        ChangeStream open = stream;
        return open == null ? 0 : open.delayMicros() / 1000;
    }

    /** The source's clock. */
    public long sourceMicros() {
        return scheduler.nanos() / 1000 + clockOffset;
    }

    /** How long ago a time of the source's own clock was, whatever the agent's says. */
    public long millisSince(long sourceMicros) {
        return Math.max(0, sourceMicros() - sourceMicros) / 1000;
    }

    /** How far the source's clock is ahead of the agent's. */
    public long skewSeconds() {
        long agentMicros = ChronoUnit.MICROS.between(Instant.EPOCH, scheduler.now());
        return Math.round((sourceMicros() - agentMicros) / 1e6);
    }

    /** By the agent's clock. */
    public @Nullable Instant lastChangeAt() {
        return lastChangeAt;
    }

    /** Reads until the spool is full, the stream is outdated or the crew stops. */
    private void fill(ChangeStream from, Crew crew, BooleanSupplier outdated) {
        FrameRing ring = new FrameRing(crew.name("seal"), scheduler, buffers, this::seal, from::askPosition);
        FaultException ended = null;
        try (ring) {
            FrameWriter writer = new FrameWriter(
                            spool.end(), spool.segmentBytes(), ring::publish, position -> quietSince = position)
                    .addressedAs(address);
            try {
                read(from, writer, ring, crew, outdated);
            } catch (FaultException e) {
                ended = e;
                if (e.fault().is(PipelineFault.LOG_RECORD_UNKNOWN) || e.fault().is(PipelineFault.LOG_DAMAGED)) {
                    unreadRecord = from.lastRecord();
                }
            }
            writer.flush(false);
        }
        ring.check();
        if (ended != null) {
            throw ended;
        }
    }

    private void read(ChangeStream from, FrameWriter writer, FrameRing ring, Crew crew, BooleanSupplier outdated) {
        long flushedAt = scheduler.nanos();
        long quietAt = flushedAt;
        // A transaction that has begun to reach the spool is read to its end.
        while (!crew.isStopping() && (writer.spansFrames() || !(spool.isFull() || outdated.getAsBoolean()))) {
            boolean more = from.poll(writer);
            long now = scheduler.nanos();
            if (!writer.reached().equals(reached)) {
                reached = writer.reached();
                movedAt = now;
                onMove.run();
            }
            Position due = wanted.floor(writer.reached());
            if (due != null || now - quietAt >= QUIET_NANOS || (!more && now - hurriedAt < HURRY_NANOS)) {
                writer.writeReached();
                wanted.headSet(writer.written(), true).clear();
                quietAt = now;
            }
            if (!more || due != null || now - flushedAt >= GATHER_NANOS) {
                writer.flush(more && due == null);
                flushedAt = now;
                clockOffset = from.sourceMicros() - scheduler.nanos() / 1000;
                if (writer.lastChangeMicros() != 0 && writer.lastChangeMicros() != lastChangeMicros) {
                    lastChangeMicros = writer.lastChangeMicros();
                    lastChangeAt = scheduler.now().minusMillis(millisSince(lastChangeMicros));
                }
            }
            ring.check();
        }
    }

    private void seal(Frame frame, boolean last) {
        spool.append(frame);
        movedAt = scheduler.nanos();
        onMove.run();
        // A ring whose reader is ahead never empties.
        if (last || ++unsynced == Spool.GROUP_FRAMES) {
            unsynced = 0;
            spool.sync();
        }
    }
}
