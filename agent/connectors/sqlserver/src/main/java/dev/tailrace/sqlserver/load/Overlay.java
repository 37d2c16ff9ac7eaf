package dev.tailrace.sqlserver.load;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.log.Lsn;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that changed while a snapshot's sessions were beginning. The sessions may disagree on those, so each is left out of what they
 * read, and taken from here as it was at the window's end.
 *
 * <p>For a table with no key the log says only how many copies of a row came or went. Those are added to a count from an earlier session,
 * whose own window must not have touched the row.
 */
final class Overlay implements ChangeSink {
    private static final long MOST_BYTES = 32 << 20;
    private static final int ROW_COST_BYTES = 200;

    /** What is known of one key, or of one distinct row. */
    static final class Known {
        Row row;
        long copies;
        boolean early;
        boolean late;

        Known(Row row) {
            this.row = row;
        }
    }

    private final List<TableLayout> tables;
    private final List<Map<ByteBuffer, Known>> rows;
    private final long earlyEnd;
    private final long lateStart;
    private final long end;

    private long transaction;
    private long bytes;
    private @Nullable String spoiled;
    private Position reached;

    /** The early session began before {@code earlyEnd}, and the others between {@code lateStart} and {@code end}. */
    Overlay(List<TableLayout> tables, Position start, Lsn earlyEnd, Lsn lateStart, Lsn end) {
        this.tables = tables;
        this.earlyEnd = earlyEnd.ordinal();
        this.lateStart = lateStart.ordinal();
        this.end = end.ordinal();
        rows = tables.stream()
                .<Map<ByteBuffer, Known>>map(table -> new HashMap<>())
                .toList();
        reached = start;
    }

    /** What tells a row from the others, byte for byte. */
    static ByteBuffer identity(TableLayout table, Row row) {
        Bytes key = new Bytes(0);
        (table.hasKey()
                        ? table.key().stream()
                        : IntStream.range(0, row.columns()).boxed())
                .forEach(column -> row.copyColumn(column, key));
        return key.view();
    }

    Position reached() {
        return reached;
    }

    /** Why another window must be tried, as a clause. */
    Optional<String> spoiled() {
        return Optional.ofNullable(spoiled);
    }

    void spoil(int table, String how) {
        spoiled = "table " + tables.get(table).name() + " " + how;
    }

    /** By {@link #identity}, those that the late sessions may disagree on. */
    Map<ByteBuffer, Known> of(int table) {
        rows.get(table).values().removeIf(known -> !known.late);
        return rows.get(table);
    }

    @Override
    public void begin(long transactionId, long commitMicros) {
        transaction = transactionId;
    }

    @Override
    public void origin(String name) {}

    @Override
    public void layout(int table, TableLayout layout) {
        if (counts() && !tables.get(table).reads(layout)) {
            spoil(table, "was altered");
        }
    }

    @Override
    public void insert(int table, Row row) {
        note(table, row, 1);
    }

    @Override
    public void update(int table, @Nullable Row before, Row after) {
        TableLayout layout = tables.get(table);
        if (!counts() || before == null) {
            note(table, after, 1);
            return;
        }
        Known earlier = rows.get(table).get(identity(layout, before));
        Row row = earlier == null || earlier.copies <= 0 || after.isComplete() ? after : filled(after, earlier.row);
        if (!row.isComplete() && !identity(layout, before).equals(identity(layout, row))) {
            spoil(table, "had a key changed under a large value");
        }
        note(table, before, -1);
        note(table, row, 1);
    }

    @Override
    public void delete(int table, Row before) {
        note(table, before, -1);
    }

    @Override
    public void truncate(List<Integer> emptied) {
        emptied.forEach(table -> alter(table, ""));
    }

    @Override
    public void alter(int table, String account) {
        if (counts()) {
            spoil(table, "was changed without its rows being logged");
        }
    }

    @Override
    public void commit(Position position) {
        reached = position;
    }

    static Row filled(Row row, Row from) {
        Bytes out = new Bytes(0);
        row.copyFilledFrom(from, out);
        return new Row().wrap(out.array(), 0, out.size());
    }

    private boolean counts() {
        return spoiled == null && transaction - end < 0;
    }

    private void note(int table, Row row, int copies) {
        if (!counts()) {
            return;
        }
        bytes += ROW_COST_BYTES + row.length();
        if (bytes > MOST_BYTES) {
            spoil(table, "had too many rows changed");
            return;
        }
        TableLayout layout = tables.get(table);
        Row copy = filled(row, row);
        Known known = rows.get(table).computeIfAbsent(identity(layout, copy), any -> new Known(copy));
        known.row = copy;
        known.copies = layout.hasKey() ? Math.max(0, copies) : known.copies + copies;
        known.early |= transaction - earlyEnd < 0;
        known.late |= transaction - lateStart >= 0;
        if (!layout.hasKey() && known.early && known.late) {
            spoil(table, "has no key, and had equal rows changed again and again");
        }
    }
}
