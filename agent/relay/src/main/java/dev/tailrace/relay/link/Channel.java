package dev.tailrace.relay.link;

import static java.util.Objects.requireNonNull;

import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Bytes;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A stream of bytes each way on a link. One thread may write while another reads, and any may close it. Once it has ended, writing
 * throws {@link LinkDown}, and so does reading past what had arrived.
 *
 * <p>An end sends only what the other has room for, so a reader that stands still holds up no other channel.
 */
public final class Channel implements AutoCloseable {
    /** What each end may send before it hears anything. */
    private static final int WINDOW_BYTES = 2 * Packet.BLOCK_BYTES;

    /** At 80 ms of round trip, this carries 50 MB of compressed bytes a second. */
    private static final int MOST_BORROWED_BYTES = 4 << 20;

    private static final int IDLE_BYTES = 16 * 1024;
    private static final byte[] NONE = {};

    private final Link link;
    private final int id;
    private volatile @Nullable Meter meter;

    // The writer's own.
    private final Bytes output = new Bytes(IDLE_BYTES);

    // The reader's own.
    private byte[] block = NONE;
    private int offset;

    // Guarded by this, which is notified whenever they change.
    private final Deque<Packet> arrived = new ArrayDeque<>();
    private long credit = WINDOW_BYTES;
    private long granted = WINDOW_BYTES;
    private boolean queued;
    private @Nullable String ended;

    /** Read, and not yet granted again. */
    private int owed;

    private @Nullable Buffers lender;
    private int borrowed;
    private boolean narrowing;

    Channel(Link link, int id) {
        this.link = link;
        this.id = id;
    }

    /** The same at both ends, and no other channel of the link has it. */
    public int id() {
        return id;
    }

    public void countIn(Meter sent) {
        meter = sent;
    }

    public void writeByte(int value) {
        makeRoom(1);
        output.putByte(value);
    }

    public void writeInt(int value) {
        makeRoom(Integer.BYTES);
        output.putInt(value);
    }

    public void writeLong(long value) {
        makeRoom(Long.BYTES);
        output.putLong(value);
    }

    public void write(byte[] bytes, int from, int length) {
        for (int done = 0; done < length; ) {
            makeRoom(1);
            int count = Math.min(length - done, Packet.BLOCK_BYTES - output.size());
            output.put(bytes, from + done, count);
            done += count;
        }
    }

    public void flush() {
        if (output.size() > 0) {
            sendBlock();
        }
        output.clear();
    }

    /** Waits until reading would not, and returns whether that is so. */
    public boolean await(long millis) {
        if (offset < block.length) {
            return true;
        }
        synchronized (this) {
            return Scheduler.SYSTEM.waitUntil(this, () -> !arrived.isEmpty() || ended != null, millis);
        }
    }

    public byte readByte() {
        if (offset == block.length) {
            nextBlock();
        }
        return block[offset++];
    }

    public int readInt() {
        int value = 0;
        for (int index = 0; index < Integer.BYTES; index++) {
            value = value << Byte.SIZE | Byte.toUnsignedInt(readByte());
        }
        return value;
    }

    public long readLong() {
        return (long) readInt() << Integer.SIZE | Integer.toUnsignedLong(readInt());
    }

    /** Takes memory only as the bytes come, whatever length was announced. */
    public void read(Bytes into, int length) {
        for (int done = 0; done < length; ) {
            if (offset == block.length) {
                nextBlock();
            }
            int count = Math.min(length - done, block.length - offset);
            into.put(block, offset, count);
            offset += count;
            done += count;
        }
    }

    /** Lets enough be on its way to fill a long link, as far as the agent's buffers can spare that. */
    public synchronized void widen(Buffers buffers) {
        narrowing = false;
        lender = buffers;
        int more = 0;
        while (ended == null && borrowed + WINDOW_BYTES <= MOST_BORROWED_BYTES && buffers.take(WINDOW_BYTES)) {
            borrowed += WINDOW_BYTES;
            more += WINDOW_BYTES;
        }
        if (more > 0) {
            grant(more);
        }
    }

    /** Returns what was borrowed, as the other end uses up what it was granted. */
    public synchronized void narrow() {
        narrowing = true;
    }

    /** Cuts the whole link, whose other end is not to be believed any more, and gives what to throw. */
    public LinkDown malformed(String what) {
        return new LinkDown(link.cut(what));
    }

    /** Drops what has not been flushed or read. It never waits. */
    @Override
    public void close() {
        synchronized (this) {
            end("A call over the relay was given up.");
            arrived.clear();
            repay(borrowed);
        }
        link.forget(this);
    }

    synchronized void arrive(Packet packet) throws ProtocolException {
        granted -= packet.cost();
        if (granted < 0) {
            throw new ProtocolException("it sent more than there was room for");
        }
        if (ended == null) {
            arrived.add(packet);
            notifyAll();
        }
    }

    synchronized void credit(int bytes) {
        credit += bytes;
        notifyAll();
    }

    synchronized void written() {
        queued = false;
        notifyAll();
    }

    synchronized void end(String why) {
        if (ended == null) {
            ended = why;
            notifyAll();
        }
    }

    private void makeRoom(int bytes) {
        if (output.size() + bytes > Packet.BLOCK_BYTES) {
            sendBlock();
        }
    }

    /** A channel has one block in the link's queue at a time, so channels take turns, and a short call never waits long. */
    private void sendBlock() {
        Packet packet = Packet.data(id, output);
        output.cut(0);
        synchronized (this) {
            Scheduler.SYSTEM.waitUntil(
                    this, () -> ended != null || (!queued && credit >= packet.cost()), Long.MAX_VALUE);
            if (ended != null) {
                throw new LinkDown(ended);
            }
            credit -= packet.cost();
            queued = true;
            link.send(packet);
        }
        Meter sent = meter;
        if (sent != null) {
            sent.count(packet);
        }
    }

    private void nextBlock() {
        try {
            block = take().block();
            offset = 0;
        } catch (ProtocolException e) {
            throw malformed(String.valueOf(e.getMessage()));
        }
    }

    private synchronized Packet take() {
        Scheduler.SYSTEM.waitUntil(this, () -> !arrived.isEmpty() || ended != null, Long.MAX_VALUE);
        Packet packet = arrived.poll();
        if (packet == null) {
            throw new LinkDown(requireNonNull(ended));
        }
        int kept = narrowing ? Math.min(borrowed, packet.cost()) : 0;
        repay(kept);
        owed += packet.cost() - kept;
        // What is withheld must leave the other end room for a whole block.
        if (owed >= Packet.BLOCK_BYTES / 2) {
            grant(owed);
            owed = 0;
        }
        return packet;
    }

    private synchronized void grant(int bytes) {
        granted += bytes;
        link.send(Packet.signal(Packet.CREDIT, id, bytes));
    }

    private synchronized void repay(int bytes) {
        if (lender != null) {
            lender.giveBack(bytes);
            borrowed -= bytes;
        }
    }
}
