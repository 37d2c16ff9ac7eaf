package dev.tailrace.sqlserver.pages;

import dev.tailrace.sqlserver.log.Context;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.rows.StoredRow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a page's rows at one point of the log. It can be moved either way, a record at a time. Each record names the LSN
 * that its page had before, so a change that was not seen is noticed, and costs what was known.
 */
final class Page {
    /** More than fit. */
    static final int MAX_SLOTS = PageImage.BYTES / 4;

    private static final int OVER_GHOST = 2;
    private static final int EVERY_SLOT = 0xFFFF;

    /** Null, as are all slots past the end, where there is no row or it is not known. */
    private final List<@Nullable Span> rows;

    private long unit;
    private @Nullable Lsn lsn;

    /** The rows are from another time, and are kept only until a record changes one. */
    private boolean stale;

    /** One of which nothing is known. */
    Page() {
        rows = new ArrayList<>();
    }

    Page(PageImage image) {
        rows = image.rows();
        unit = image.unit();
        lsn = image.lsn();
    }

    long unit() {
        return unit;
    }

    Lsn lsn() {
        return Objects.requireNonNullElse(lsn, new Lsn(0, 0, 0));
    }

    /** Those that are known, stale or not. */
    Stream<Span> rows() {
        return rows.stream().filter(Objects::nonNull);
    }

    @Nullable
    Span row(int slot) {
        return stale || slot >= rows.size() ? null : rows.get(slot);
    }

    void redo(LogRecord record) {
        if (!step(record, record.pageLsn(), record.lsn())) {
            unit = record.operation() == Operation.FORMAT_PAGE ? record.unit() : unit;
            return;
        }
        int slot = record.slot();
        switch (record.operation()) {
            case INSERT_ROWS -> add(slot, record.rows(), movesSlots(record));
            case DELETE_ROWS, EXPUNGE_ROWS -> remove(slot, 1, movesSlots(record));
            case DELETE_SPLIT -> remove(slot, MAX_SLOTS, true);
            case REMOVE_VERSION_INFO -> removeVersions(slot);
            default -> modify(record);
        }
    }

    /**
     * Passes over a record that is later than the page.
     *
     * @param others gives another page
     */
    void undo(LogRecord record, LongFunction<Page> others) {
        if (lsn != null && lsn.isBefore(record.lsn())) {
            return;
        }
        if (!step(record, record.lsn(), record.pageLsn())) {
            if (record.operation() == Operation.FORMAT_PAGE) {
                unit = 0;
                lsn = null;
            }
            return;
        }
        int slot = record.slot();
        switch (record.operation()) {
            case INSERT_ROWS -> remove(slot, record.rows().size(), movesSlots(record));
            case DELETE_ROWS ->
                add(slot, record.compensates() ? Collections.singletonList(null) : record.rows(), movesSlots(record));
            case EXPUNGE_ROWS -> add(slot, Collections.singletonList(null), movesSlots(record));
            case DELETE_SPLIT -> {
                // The rows that it gave up were inserted into the new page by the transaction's record before.
                Page other = others.apply(record.fixed().unsigned(48, 6));
                add(slot, !other.stale && record.previous().equals(other.lsn) ? other.rows : List.of(), false);
            }
            case REMOVE_VERSION_INFO -> {
                // No value is in a row's version.
            }
            default -> {
                Span row = row(slot);
                set(slot, row == null ? null : sized(Edit.of(record).revert(row, !record.isOnSystemTable()), record));
            }
        }
    }

    /** Moves from one LSN to another, and returns whether the record has rows to change. */
    private boolean step(LogRecord record, Lsn from, Lsn to) {
        boolean changesRows = record.operation().reach() == Operation.Reach.ROWS;
        // No recorded log shows whether a rollback's insert always says that it takes the place of a ghost.
        stale |= !from.equals(lsn)
                || (record.compensates() && record.operation() == Operation.INSERT_ROWS && movesSlots(record));
        lsn = to;
        if (record.operation() == Operation.FORMAT_PAGE || (stale && changesRows)) {
            rows.clear();
            stale = false;
        }
        if (changesRows && unit == 0) {
            unit = record.unit();
        }
        return changesRows;
    }

    private static boolean movesSlots(LogRecord record) {
        return switch (record.operation()) {
            case INSERT_ROWS ->
                !record.context().hasFixedSlots() && (record.fixed().u16(58) & OVER_GHOST) == 0;
            case DELETE_ROWS -> !record.context().hasFixedSlots() && record.context() != Context.GHOST;
            default -> !record.context().hasFixedSlots();
        };
    }

    /** The server's own tables have counters that change with no bytes logged, so their old bytes cannot be checked. */
    private void modify(LogRecord record) {
        Edit edit = Edit.of(record);
        Span row = edit.wholeBefore().orElse(row(record.slot()));
        set(record.slot(), row == null ? null : sized(edit.applyTo(row, !record.isOnSystemTable()), record));
    }

    /** A piece of a value begins with its own length, whose change is not logged. */
    private static @Nullable Span sized(@Nullable Span row, LogRecord record) {
        return row == null || record.context() != Context.OFF_ROW
                ? row
                : row.replacing(2, Short.BYTES, Span.of(new byte[] {
                    (byte) row.length(), (byte) (row.length() >> Byte.SIZE)
                }));
    }

    private void removeVersions(int slot) {
        if (slot == EVERY_SLOT) {
            rows.replaceAll(row -> row == null ? null : StoredRow.withZeroVersion(row));
        } else {
            set(slot, null);
        }
    }

    private void add(int slot, List<? extends @Nullable Span> added, boolean moving) {
        List<@Nullable Span> copies = new ArrayList<>(added);
        if (moving && slot < rows.size()) {
            rows.addAll(slot, Collections.nCopies(copies.size(), null));
        }
        for (int index = 0; index < copies.size(); index++) {
            Span row = copies.get(index);
            set(slot + index, row == null ? null : row.detached());
        }
    }

    private void remove(int slot, int count, boolean moving) {
        List<@Nullable Span> removed = rows.subList(Math.min(slot, rows.size()), Math.min(slot + count, rows.size()));
        if (moving) {
            removed.clear();
        } else {
            Collections.fill(removed, null);
        }
    }

    private void set(int slot, @Nullable Span row) {
        if (Math.max(slot, rows.size()) > MAX_SLOTS) {
            throw new MalformedException("a page has more rows than fit");
        }
        rows.addAll(Collections.nCopies(Math.max(0, slot + 1 - rows.size()), null));
        rows.set(slot, row);
    }
}
