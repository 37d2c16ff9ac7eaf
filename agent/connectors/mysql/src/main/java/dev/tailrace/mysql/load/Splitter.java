package dev.tailrace.mysql.load;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.LogicalType;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** Chooses the bounds of a table's ranges. */
final class Splitter {
    private static final long LEAST_ROWS = 10_000;
    private static final long MOST_BYTES = 128L << 20;
    private static final int RANGES_PER_WORKER = 4;
    private static final int MAX_KEY_BYTES = 64 * 1024;

    /** An integer key is cut by arithmetic, with no scan, while at least one number in this many is used. */
    private static final int SPARSEST = 20;

    /** The server's estimate of a table. */
    record Size(long rows, long rowBytes) {
        long weight() {
            return Math.max(1, rows) * Math.max(64, rowBytes);
        }
    }

    private final KeyRanges ranges;
    private final ReadView view;

    Splitter(KeyRanges ranges, ReadView view) {
        this.ranges = ranges;
        this.view = view;
    }

    Split split(Size size, int workers) {
        long step = Math.max(
                1,
                Math.min(
                        Math.max(LEAST_ROWS, size.rows() / workers / RANGES_PER_WORKER),
                        MOST_BYTES / Math.max(1, size.rowBytes())));
        List<String> bounds = new ArrayList<>(List.of(""));
        if (!ranges.bounding().isEmpty() && !byArithmetic(size.rows(), step, bounds)) {
            byWalking(step, bounds);
        }
        bounds.add("");
        long weight = Math.max(1, size.weight() / (bounds.size() - 1));
        return new Split(
                // With another basis each time, an interrupted load begins again and looks for no row by its key.
                ranges.findable()
                        ? ranges.key().stream()
                                .map(part -> part.name() + " " + part.collation())
                                .toList()
                                .toString()
                        : UUID.randomUUID().toString(),
                IntStream.range(1, bounds.size())
                        .mapToObj(index -> new Split.Range(bounds.get(index - 1) + ":" + bounds.get(index), weight))
                        .toList());
    }

    private boolean byArithmetic(long rows, long step, List<String> bounds) {
        LogicalType type = ranges.bounding().get(0).type().logical();
        if (ranges.bounding().size() > 1 || (type != LogicalType.INT32 && type != LogicalType.INT64) || rows <= step) {
            return false;
        }
        int width = type == LogicalType.INT32 ? Integer.BYTES : Long.BYTES;
        List<Long> ends = new ArrayList<>();
        for (String direction : List.of("", " DESC")) {
            view.read(
                    ranges.boundLayout(),
                    ranges.orderBy() + direction + " LIMIT 1",
                    new RowLimit(MAX_KEY_BYTES, Allowance.UNSHARED),
                    row -> ends.add(
                            width == Long.BYTES
                                    ? Bytes.getLong(row.bytes(), row.valueOffset(0))
                                    : Bytes.getInt(row.bytes(), row.valueOffset(0))));
        }
        long span = ends.isEmpty() ? 0 : ends.get(1) - ends.get(0);
        long count = (rows + step - 1) / step;
        if (span < count || span / SPARSEST > rows) {
            return false;
        }
        for (long index = 1; index < count; index++) {
            long key = ends.get(0) + span / count * index;
            Bytes row = new Bytes(0).putShort(1).putInt(width);
            if (width == Long.BYTES) {
                row.putLong(key);
            } else {
                row.putInt((int) key);
            }
            bounds.add(KeyRanges.bound(new Row().wrap(row.array(), 0, row.size())));
        }
        return true;
    }

    /** Has the server count along the index. Each step begins past the last bound, since many rows may share it. */
    private void byWalking(long step, List<String> bounds) {
        for (int known = 0; known < bounds.size(); known++) {
            view.read(
                    ranges.boundLayout(),
                    " WHERE " + ranges.past(bounds.get(known)) + ranges.orderBy() + " LIMIT 1 OFFSET " + step,
                    new RowLimit(MAX_KEY_BYTES, Allowance.UNSHARED),
                    row -> bounds.add(KeyRanges.bound(row)));
        }
    }
}
