package dev.tailrace.spi.changes;

import dev.tailrace.spi.tables.LogicalType;
import java.util.Arrays;

/**
 * A view of one row's bytes. It owns none of them, and is valid only during the call that it is passed to.
 *
 * <pre>
 * columns: u16 | length: i32 | value | length: i32 | value | ...
 * </pre>
 *
 * A length of {@link #NULL} or {@link #ABSENT} has no value after it. Each value is in the encoding of its column's
 * {@link LogicalType}.
 */
public final class Row {
    public static final int NULL = -1;

    /** The log left the value out: an update did not change it, or it is not part of an old row's key. */
    public static final int ABSENT = -2;

    private static final byte[] NONE = {};

    private byte[] bytes = NONE;
    private int offset;
    private int length;

    /** Where each column's length stands. It is worked out on first use, because most stages only copy the row. */
    private int[] starts = {};

    private boolean indexed;
    private boolean complete;

    public Row wrap(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        this.offset = offset;
        this.length = length;
        indexed = false;
        return this;
    }

    /** Lets go of the array, which a view that is kept would otherwise keep from being collected. */
    public void release() {
        wrap(NONE, 0, 0);
    }

    public byte[] bytes() {
        return bytes;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    public int columns() {
        return Bytes.getShort(bytes, offset);
    }

    /** The length of a value, or {@link #NULL} or {@link #ABSENT}. */
    public int valueLength(int column) {
        return Bytes.getInt(bytes, start(column));
    }

    public int valueOffset(int column) {
        return start(column) + Integer.BYTES;
    }

    /** Whether no value is {@link #ABSENT}. */
    public boolean isComplete() {
        index();
        return complete;
    }

    /** Whether both rows have the very same bytes in a column. */
    public boolean hasSameValue(int column, Row other) {
        int from = start(column);
        int otherFrom = other.start(column);
        return Arrays.equals(bytes, from, starts[column + 1], other.bytes, otherFrom, other.starts[column + 1]);
    }

    /** Appends one column's length and value. */
    public void copyColumn(int column, Bytes out) {
        int start = start(column);
        out.put(bytes, start, starts[column + 1] - start);
    }

    /** Appends this row, with each absent value taken from {@code earlier}. */
    public void copyFilledFrom(Row earlier, Bytes out) {
        int columns = columns();
        out.putShort(columns);
        for (int column = 0; column < columns; column++) {
            (valueLength(column) == ABSENT ? earlier : this).copyColumn(column, out);
        }
    }

    private int start(int column) {
        index();
        return starts[column];
    }

    private void index() {
        if (indexed) {
            return;
        }
        int columns = columns();
        if (starts.length <= columns) {
            starts = new int[columns + 1];
        }
        complete = true;
        int at = offset + Short.BYTES;
        for (int column = 0; column < columns; column++) {
            starts[column] = at;
            int valueLength = Bytes.getInt(bytes, at);
            complete &= valueLength != ABSENT;
            at += Integer.BYTES + Math.max(valueLength, 0);
        }
        starts[columns] = at;
        indexed = true;
    }
}
