package dev.tailrace.engine.apply;

import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;

/** The rows and keys that a batch holds, each behind its length in one buffer, and known by its offset. */
final class RowStore {
    /** What it may hold without asking. */
    private static final int OWN_BYTES = 64 << 10;

    /** The buffer doubles as it grows, and the folds keep an index of it. */
    private static final long COST = 3;

    private final Buffers buffers;
    private final int maxBytes;
    private final Row earlier = new Row();
    private Bytes bytes;
    private int limit = OWN_BYTES;

    RowStore(Buffers buffers, int maxBytes) {
        this.buffers = buffers;
        this.maxBytes = maxBytes;
        bytes = new Bytes(2 * maxBytes);
    }

    /** Whether this much more may be added. It borrows from the agent's buffers for that. */
    boolean makeRoom(long more) {
        long needed = bytes.size() + more;
        while (needed > limit) {
            if (needed > maxBytes || !buffers.take(COST * limit)) {
                return false;
            }
            limit *= 2;
        }
        return true;
    }

    /** Empties it, and gives back what it has borrowed. */
    void shrink() {
        clear();
        if (limit > OWN_BYTES) {
            bytes = new Bytes(2 * maxBytes);
            buffers.giveBack(COST * (limit - OWN_BYTES));
            limit = OWN_BYTES;
        }
    }

    int add(Row row) {
        int start = bytes.size();
        bytes.putInt(row.length()).put(row.bytes(), row.offset(), row.length());
        return start;
    }

    /** Adds a row, with its absent values taken from a stored one. */
    int addFilled(Row row, int from) {
        if (row.isComplete()) {
            return add(row);
        }
        int start = bytes.extend(Integer.BYTES);
        row.copyFilledFrom(get(from, earlier), bytes);
        Bytes.setInt(bytes.array(), start, bytes.size() - start - Integer.BYTES);
        return start;
    }

    Row get(int stored, Row view) {
        return view.wrap(bytes.array(), stored + Integer.BYTES, Bytes.getInt(bytes.array(), stored));
    }

    /** A view of the first {@code count} of these stored rows. */
    Rows rows(int[] stored, int count) {
        Row view = new Row();
        return Rows.of(count, index -> get(stored[index], view));
    }

    void clear() {
        earlier.release();
        bytes.clear();
    }
}
