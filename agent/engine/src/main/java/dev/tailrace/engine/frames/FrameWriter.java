package dev.tailrace.engine.frames;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.engine.stored.Stored;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Packs a source's transactions into frames. Transactions with no change of interest take no room. */
public final class FrameWriter implements ChangeSink {
    private static final int PIECE_BYTES = Frame.BYTES - Records.HEADER_BYTES - Integer.BYTES;

    private final Consumer<Frame> output;
    private final Consumer<Position> onChange;
    private final long segmentBytes;
    private final Frame frame = new Frame();
    private final Bytes unfinished = new Bytes(Frame.IDLE_BYTES);
    private final Map<Integer, TableLayout> layouts = new HashMap<>();
    private final BitSet announced = new BitSet();

    private long transactionId;
    private long commitMicros;
    private @Nullable String origin;
    private boolean inTransaction;
    private boolean begun;
    private boolean changed;
    private @Nullable String address;
    private boolean echoes;
    private boolean spansFrames;

    private int committedBytes;
    private long bytesInSegment;
    private Position written;
    private Position reached;
    private long lastChangeMicros;

    /** The output may take a frame's content, and must be done with the frame when it returns. */
    public FrameWriter(Position start, long segmentBytes, Consumer<Frame> output) {
        this(start, segmentBytes, output, position -> {});
    }

    /** {@code onChange} hears of each transaction that has changes, before the output has its commit. */
    public FrameWriter(Position start, long segmentBytes, Consumer<Frame> output, Consumer<Position> onChange) {
        this.output = output;
        this.onChange = onChange;
        this.segmentBytes = segmentBytes;
        written = start;
        reached = start;
    }

    /** Has it keep the marks that begin so, and drop all changes that follow one in its transaction. Other marks are dropped. */
    public FrameWriter addressedAs(@Nullable String prefix) {
        address = prefix;
        return this;
    }

    /** The last position that is in a frame. */
    public Position written() {
        return written;
    }

    /** The last position that the source has passed, which may be past {@link #written}. */
    public Position reached() {
        return reached;
    }

    /** When the last written transaction committed, or 0. */
    public long lastChangeMicros() {
        return lastChangeMicros;
    }

    /** Whether part of the open transaction has been sent on. */
    public boolean spansFrames() {
        return spansFrames;
    }

    /** Writes the position reached, so that targets record it. Inside a transaction it does nothing. */
    public void writeReached() {
        if (!inTransaction && written.isBefore(reached)) {
            writeCommit();
        }
    }

    /** Sends on the transactions that are complete. */
    public void flush(boolean more) {
        if (committedBytes == 0) {
            return;
        }
        Bytes body = frame.body();
        unfinished.put(body.array(), committedBytes, body.size() - committedBytes);
        body.cut(committedBytes);
        send(written, more, false);
        frame.body().put(unfinished.array(), 0, unfinished.size());
        unfinished.cut(0);
        if (!more) {
            unfinished.clear();
        }
    }

    @Override
    public void begin(long transactionId, long commitMicros) {
        this.transactionId = transactionId;
        this.commitMicros = commitMicros;
        origin = null;
        echoes = false;
        inTransaction = true;
    }

    @Override
    public void origin(String name) {
        origin = name;
    }

    @Override
    public void mark(String text) {
        if (address != null && text.startsWith(address) && !changed) {
            echoes = true;
            open();
            append(Records.MARK, textBytes(text)).putText(text);
        }
    }

    @Override
    public void layout(int table, TableLayout layout) {
        if (!layout.equals(layouts.put(table, layout))) {
            announced.clear(table);
        }
    }

    @Override
    public void insert(int table, Row row) {
        change(Records.INSERT, table, null, row);
    }

    @Override
    public void update(int table, @Nullable Row before, Row after) {
        change(Records.UPDATE, table, before, after);
    }

    @Override
    public void delete(int table, Row before) {
        change(Records.DELETE, table, null, before);
    }

    @Override
    public void truncate(List<Integer> tables) {
        if (echoes) {
            return;
        }
        tables.forEach(this::introduce);
        Bytes body = append(Records.TRUNCATE, tables.size() * Integer.BYTES);
        tables.forEach(body::putInt);
    }

    @Override
    public void alter(int table, String how) {
        if (echoes) {
            return;
        }
        introduce(table);
        append(Records.ALTER, Integer.BYTES + textBytes(how)).putInt(table).putText(how);
    }

    @Override
    public void commit(Position position) {
        inTransaction = false;
        if (reached.isBefore(position)) {
            reached = position;
        } else if (begun) {
            throw new IllegalStateException("The source sent a transaction at " + position + " after " + reached);
        }
        if (begun) {
            if (changed) {
                lastChangeMicros = commitMicros;
                onChange.accept(position);
            }
            begun = false;
            changed = false;
            writeCommit();
        }
    }

    private void change(byte kind, int table, @Nullable Row before, Row row) {
        if (echoes) {
            return;
        }
        introduce(table);
        int beforeLength = before == null ? 0 : before.length();
        int length = Math.addExact((kind == Records.UPDATE ? 2 : 1) * Integer.BYTES + beforeLength, row.length());
        boolean fits = length <= PIECE_BYTES;
        Bytes body = fits ? append(kind, length) : new Bytes(0).putByte(kind).putInt(length);
        body.putInt(table);
        if (kind == Records.UPDATE) {
            body.putInt(beforeLength);
        }
        if (fits) {
            if (before != null) {
                body.put(before.bytes(), before.offset(), beforeLength);
            }
            body.put(row.bytes(), row.offset(), row.length());
            return;
        }
        int whole = Records.HEADER_BYTES + length;
        flush(true);
        pieces(whole, body.array(), 0, body.size());
        if (before != null) {
            pieces(whole, before.bytes(), before.offset(), beforeLength);
        }
        pieces(whole, row.bytes(), row.offset(), row.length());
        // A target holds the memory for the change until its last piece comes, so that must not wait for the source.
        send(null, true, false);
    }

    /** Fills each frame to the brim. */
    private void pieces(int whole, byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            if (frame.body().size() >= PIECE_BYTES) {
                send(null, true, false);
            }
            int count = Math.min(length - done, PIECE_BYTES - frame.body().size());
            frame.body()
                    .putByte(Records.PIECE)
                    .putInt(Integer.BYTES + count)
                    .putInt(whole)
                    .put(bytes, offset + done, count);
            done += count;
        }
    }

    private void writeCommit() {
        Bytes body = frame.body();
        int start = body.size();
        reached.writeTo(body.putByte(Records.COMMIT).putInt(0));
        Bytes.setInt(body.array(), start + 1, body.size() - start - Records.HEADER_BYTES);
        written = reached;
        committedBytes = body.size();
        boolean endsSegment = bytesInSegment + committedBytes >= segmentBytes;
        if (spansFrames || endsSegment) {
            send(written, true, endsSegment);
        }
    }

    private void open() {
        if (!begun) {
            begun = true;
            append(Records.BEGIN, 2 * Long.BYTES).putLong(transactionId).putLong(commitMicros);
            if (origin != null) {
                append(Records.ORIGIN, textBytes(origin)).putText(origin);
            }
        }
    }

    /** Writes what must come before a change of this table. */
    private void introduce(int table) {
        open();
        changed = true;
        if (!announced.get(table)) {
            announced.set(table);
            String layout = Stored.write(requireNonNull(layouts.get(table), "a change came before its layout"));
            append(Records.LAYOUT, Integer.BYTES + textBytes(layout))
                    .putInt(table)
                    .putText(layout);
        }
    }

    private Bytes append(byte kind, int length) {
        if (overflows(length)) {
            flush(true);
            if (overflows(length)) {
                send(null, true, false);
            }
        }
        return frame.body().putByte(kind).putInt(length);
    }

    private boolean overflows(int length) {
        int size = frame.body().size();
        return size > 0 && length > Frame.BYTES - Records.HEADER_BYTES - size;
    }

    private void send(@Nullable Position end, boolean more, boolean endsSegment) {
        bytesInSegment = endsSegment ? 0 : bytesInSegment + frame.body().size();
        spansFrames = end == null;
        committedBytes = 0;
        if (endsSegment) {
            announced.clear();
        }
        frame.mark(end, more, endsSegment);
        output.accept(frame);
        frame.body().clear();
    }

    private static int textBytes(String text) {
        return Integer.BYTES + text.getBytes(UTF_8).length;
    }
}
