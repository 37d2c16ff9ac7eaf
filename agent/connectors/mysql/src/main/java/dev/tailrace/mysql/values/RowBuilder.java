package dev.tailrace.mysql.values;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.nio.BufferOverflowException;

/** Builds one table's rows, one after another in the same memory. */
public final class RowBuilder {
    private static final int KEPT_BYTES = 256 * 1024;

    /** The lengths alone of the widest row. Only a value is checked as it is added. */
    private static final int LENGTHS_BYTES = 1 << 18;

    private final Bytes bytes;
    private final Row row = new Row();
    private final int maxRowBytes;

    public RowBuilder(int maxRowBytes) {
        this.maxRowBytes = maxRowBytes;
        bytes = new Bytes(KEPT_BYTES, (int) Math.min(Integer.MAX_VALUE, (long) maxRowBytes + LENGTHS_BYTES));
    }

    public static FaultException tooLarge(TableName table, int maxRowBytes) {
        return PipelineFault.ROW_TOO_LARGE.exception(
                "A row of " + table + " is larger than the limit of " + maxRowBytes + " bytes.");
    }

    public void begin(TableLayout table) {
        release();
        bytes.putShort(table.columns().size());
    }

    /** Lets go of a large row. */
    public void release() {
        row.release();
        bytes.clear();
    }

    public void addNull() {
        bytes.putInt(Row.NULL);
    }

    /** Reads the next {@code length} bytes as the value of a column. */
    public void add(TableLayout table, int column, ValueReader reader, Fields in, int length) {
        try {
            read(table, reader, in, length);
        } catch (UnreadableException e) {
            throw TableFault.VALUE_UNREADABLE.exception("Column "
                    + table.columns().get(column).name() + " of " + table.name() + " holds " + e.getMessage() + ".");
        }
    }

    /** As {@link #add}, except that a value which cannot be read is absent. */
    public void addOrLeaveOut(TableLayout table, ValueReader reader, Fields in, int length) {
        int start = bytes.size();
        try {
            read(table, reader, in, length);
        } catch (UnreadableException e) {
            bytes.cut(start);
            bytes.putInt(Row.ABSENT);
        }
    }

    private void read(TableLayout table, ValueReader reader, Fields in, int length) {
        int offset = in.take(length);
        if (length > maxRowBytes - bytes.size()) {
            throw tooLarge(table.name(), maxRowBytes);
        }
        if (length > KEPT_BYTES && length > bytes.array().length - bytes.size()) {
            // Text may grow on its way to UTF-8.
            bytes.expect((reader.equals(ValueReader.AS_IT_IS) ? length : 2L * length) + in.remaining() + LENGTHS_BYTES);
        }
        int start = bytes.extend(Integer.BYTES);
        try {
            reader.read(in.bytes(), offset, length, bytes);
        } catch (BufferOverflowException e) {
            throw tooLarge(table.name(), maxRowBytes);
        }
        if (bytes.size() > maxRowBytes) {
            throw tooLarge(table.name(), maxRowBytes);
        }
        Bytes.setInt(bytes.array(), start, bytes.size() - start - Integer.BYTES);
    }

    /** A view that lasts until the next {@link #begin}. */
    public Row row(TableLayout table) {
        if (bytes.size() > maxRowBytes) {
            throw tooLarge(table.name(), maxRowBytes);
        }
        return row.wrap(bytes.array(), 0, bytes.size());
    }
}
