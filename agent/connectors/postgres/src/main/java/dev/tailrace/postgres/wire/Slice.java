package dev.tailrace.postgres.wire;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import java.util.List;

/**
 * Some consecutive rows of a set, as one array parameter for each chosen column.
 *
 * <pre>
 * array  length: i32 | dimensions, 1: i32 | may have NULL, 1: i32 | element's OID: u32 | count: i32 | first index, 1: i32 | value ...
 * </pre>
 */
public final class Slice implements Parameters {
    /** A statement's own cost vanishes beside this much, and it fits the outbox's buffer. */
    private static final int MAX_BYTES = 96 * 1024;

    private static final int HEADER_BYTES = 6 * Integer.BYTES;

    private final BoundColumn[] columns;
    private final int[] chosen;
    private final Rows rows;
    private final int from;
    private final int[] valueBytes;
    private int size;

    /** Takes as many rows from an index on as fit, which is none when the first is too large. The table {@link BoundTable#takesArrays}. */
    public Slice(BoundTable table, List<Integer> chosen, Rows rows, int from) {
        this.chosen = chosen.stream().mapToInt(Integer::intValue).toArray();
        this.rows = rows;
        this.from = from;
        columns = chosen.stream().map(table.columns()::get).toArray(BoundColumn[]::new);
        valueBytes = new int[columns.length];
        for (long bytes = 0; from + size < rows.size(); size++) {
            Row row = rows.get(from + size);
            bytes += row.length();
            if (bytes > MAX_BYTES) {
                break;
            }
            for (int index = 0; index < columns.length; index++) {
                valueBytes[index] += columns[index].encodedBytes(row, this.chosen[index]);
            }
        }
    }

    public int size() {
        return size;
    }

    /** Makes room for every array first, so that each row is walked only once. */
    @Override
    public void writeTo(Outbox outbox) {
        Bytes out = outbox.putShort(columns.length).body();
        int[] next = new int[columns.length];
        for (int index = 0; index < columns.length; index++) {
            out.putInt(HEADER_BYTES - Integer.BYTES + valueBytes[index])
                    .putInt(1)
                    .putInt(1);
            out.putInt((int) columns[index].elementOid()).putInt(size).putInt(1);
            next[index] = out.extend(valueBytes[index]);
        }
        for (int number = from; number < from + size; number++) {
            Row row = rows.get(number);
            for (int index = 0; index < columns.length; index++) {
                next[index] = columns[index].encode(row, chosen[index], out.array(), next[index]);
            }
        }
    }
}
