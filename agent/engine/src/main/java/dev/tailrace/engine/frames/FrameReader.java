package dev.tailrace.engine.frames;

import dev.tailrace.engine.stored.Stored;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.tables.TableLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Unpacks frames. Its rows are views of the frame, or of a change that it has joined from pieces. */
public final class FrameReader {
    /** A joined change, and the copies that a mapping and a target's encoding may make of it. */
    private static final long COPIES = 3;

    private final Allowance allowance;
    private final Row before = new Row();
    private final Row after = new Row();

    private byte @Nullable [] joined;
    private int joinedBytes;

    public FrameReader() {
        this(Allowance.UNSHARED);
    }

    /** It holds the allowance from a change's first piece until the sink has had the change. */
    public FrameReader(Allowance allowance) {
        this.allowance = allowance;
    }

    public void replay(Frame frame, ChangeSink sink) {
        try {
            replay(frame.body().array(), frame.body().size(), sink);
        } finally {
            before.release();
            after.release();
        }
    }

    /** Whether it has some of a change's pieces. */
    public boolean isJoining() {
        return joined != null;
    }

    /** Drops the pieces so far, before the frames begin again at a transaction. */
    public void reset() {
        before.release();
        after.release();
        joined = null;
        joinedBytes = 0;
        allowance.hold(0);
    }

    private void join(int whole, byte[] bytes, int from, int end, ChangeSink sink) {
        if (joined == null) {
            allowance.hold(COPIES * whole);
            joined = new byte[whole];
        }
        System.arraycopy(bytes, from, joined, joinedBytes, end - from);
        joinedBytes += end - from;
        if (joinedBytes == whole) {
            replay(joined, whole, sink);
            reset();
        }
    }

    private void replay(byte[] bytes, int size, ChangeSink sink) {
        int offset = 0;
        while (offset < size) {
            int at = offset + Records.HEADER_BYTES;
            int end = Records.next(bytes, offset);
            int rest = at + Integer.BYTES;
            if (joinedBytes > 0 && bytes != joined && bytes[offset] != Records.PIECE) {
                throw new IllegalStateException("A change lacks its last piece");
            }
            switch (bytes[offset]) {
                case Records.BEGIN -> sink.begin(Bytes.getLong(bytes, at), Bytes.getLong(bytes, at + Long.BYTES));
                case Records.ORIGIN -> sink.origin(text(bytes, at, end));
                case Records.MARK -> sink.mark(text(bytes, at, end));
                case Records.LAYOUT ->
                    sink.layout(Bytes.getInt(bytes, at), Stored.read(text(bytes, rest, end), TableLayout.class));
                case Records.INSERT -> sink.insert(Bytes.getInt(bytes, at), after.wrap(bytes, rest, end - rest));
                case Records.UPDATE -> {
                    int beforeLength = Bytes.getInt(bytes, rest);
                    int beforeAt = rest + Integer.BYTES;
                    int afterAt = beforeAt + beforeLength;
                    sink.update(
                            Bytes.getInt(bytes, at),
                            beforeLength == 0 ? null : before.wrap(bytes, beforeAt, beforeLength),
                            after.wrap(bytes, afterAt, end - afterAt));
                }
                case Records.DELETE -> sink.delete(Bytes.getInt(bytes, at), before.wrap(bytes, rest, end - rest));
                case Records.TRUNCATE -> sink.truncate(tables(bytes, at, end));
                case Records.ALTER -> sink.alter(Bytes.getInt(bytes, at), text(bytes, rest, end));
                case Records.COMMIT -> sink.commit(position(bytes, offset));
                case Records.PIECE -> join(Bytes.getInt(bytes, at), bytes, rest, end, sink);
                default -> throw new IllegalStateException("A frame holds a record of kind " + bytes[offset]);
            }
            offset = end;
        }
    }

    /** When the source committed the first transaction that begins in a frame, or 0 when none does. */
    public static long firstCommitMicros(Frame frame) {
        byte[] bytes = frame.body().array();
        for (int offset = 0; offset < frame.body().size(); offset = Records.next(bytes, offset)) {
            if (bytes[offset] == Records.BEGIN) {
                return Bytes.getLong(bytes, offset + Records.HEADER_BYTES + Long.BYTES);
            }
        }
        return 0;
    }

    /** Removes the transactions up to a position, but for their layouts, which later ones rely on. */
    public static void dropThrough(Frame frame, Position position) {
        byte[] bytes = frame.body().array();
        int limit = 0;
        for (int offset = 0; offset < frame.body().size(); offset = Records.next(bytes, offset)) {
            if (bytes[offset] == Records.COMMIT && !position.isBefore(position(bytes, offset))) {
                limit = Records.next(bytes, offset);
            }
        }
        dropBefore(frame, limit);
    }

    /** Removes all but the layouts. */
    public static void dropAll(Frame frame) {
        dropBefore(frame, frame.body().size());
    }

    private static void dropBefore(Frame frame, int limit) {
        byte[] bytes = frame.body().array();
        int kept = 0;
        int offset = 0;
        while (offset < limit) {
            int next = Records.next(bytes, offset);
            if (bytes[offset] == Records.LAYOUT) {
                System.arraycopy(bytes, offset, bytes, kept, next - offset);
                kept += next - offset;
            }
            offset = next;
        }
        int rest = frame.body().size() - limit;
        System.arraycopy(bytes, limit, bytes, kept, rest);
        frame.body().cut(kept + rest);
    }

    private static Position position(byte[] bytes, int record) {
        int at = record + Records.HEADER_BYTES;
        return Position.readFrom(ByteBuffer.wrap(bytes, at, bytes.length - at));
    }

    private static String text(byte[] bytes, int at, int end) {
        return Bytes.getText(ByteBuffer.wrap(bytes, at, end - at));
    }

    private static List<Integer> tables(byte[] bytes, int from, int end) {
        List<Integer> tables = new ArrayList<>();
        for (int at = from; at < end; at += Integer.BYTES) {
            tables.add(Bytes.getInt(bytes, at));
        }
        return tables;
    }
}
