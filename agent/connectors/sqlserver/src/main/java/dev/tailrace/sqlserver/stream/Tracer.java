package dev.tailrace.sqlserver.stream;

import dev.tailrace.sqlserver.catalog.Release;
import dev.tailrace.sqlserver.catalog.SystemTable;
import dev.tailrace.sqlserver.log.Context;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.Edit;
import dev.tailrace.sqlserver.pages.RowImages;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what a record of a user's transaction means for the stream's tables. */
final class Tracer {
    /** Where a row of {@link SystemTable#SYSROWSETS} names its table. */
    private static final int OWNER_AT = 13;

    private static final int KEY = 2;
    private static final int DATA_PAGE = 1;
    private static final int ALLOCATION_MAP = 0x0A;

    /** More than a record takes that only formats its page, and less than one that has the page's header too. */
    private static final int EMPTY_FORMAT_BYTES = 128;

    private final StorageHistory history;

    /** Absent where the tables are marked, since the server then logs whole rows and refuses TRUNCATE. */
    private final @Nullable RowImages images;

    Tracer(StorageHistory history, @Nullable RowImages images) {
        this.history = history;
        this.images = images;
    }

    /** All that is needed to follow the catalog, whichever table it is about. Most edits there only keep count. */
    static List<Trace> ofCatalog(LogRecord record) {
        if (!record.operation().namesPage()
                || record.context() == Context.OFF_ROW
                || !describesRows(record.unit())
                || !record.writesRow()) {
            return List.of();
        }
        if (!record.editsRow()) {
            return rows(record, Trace.Kind.CATALOG_ROW, record.unit());
        }
        boolean matters = record.unit() == SystemTable.SYSCOLPARS.unit()
                || (record.unit() == SystemTable.SYSROWSETS.unit()
                        && Edit.of(record).changes(OWNER_AT, Integer.BYTES));
        return matters
                ? List.of(new Trace(Trace.Kind.CATALOG_EDIT, record.unit(), key(record), Span.EMPTY))
                : List.of();
    }

    List<Trace> of(LogRecord record) {
        if (record.operation() == Operation.BULK_EXT_ALLOCATION || record.operation() == Operation.RANGE_INSERT) {
            // The table that such a record is about is not known. Marked ones have their rows logged all the same.
            return images == null
                    ? List.of()
                    : history.partitions().stream()
                            .map(partition -> Trace.of(Trace.Kind.PAGE, partition))
                            .toList();
        }
        if (record.operation() == Operation.FORMAT_PAGE) {
            boolean filled =
                    record.fixed().u8(48) == DATA_PAGE && record.bytes().length() > EMPTY_FORMAT_BYTES;
            return images != null && filled ? inUnit(record.unit(), Trace.Kind.PAGE) : List.of();
        }
        if (record.operation() == Operation.SET_BITS) {
            return images != null && record.bytes().u8(23) == ALLOCATION_MAP
                    ? inUnit(record.unit(), Trace.Kind.EXTENT)
                    : List.of();
        }
        if (record.operation().reach() != Operation.Reach.ROWS) {
            return List.of();
        }
        if (record.unit() == SystemTable.SYSALLOCUNITS.unit()) {
            return images != null && record.editsRow() && record.writesRow() ? ofAllocation(record, images) : List.of();
        }
        if (describesRows(record.unit())) {
            List<Trace> traces = ofCatalog(record);
            traces.forEach(history::notice);
            return traces;
        }
        boolean namesPartition = record.editsRow()
                || record.operation() == Operation.INSERT_ROWS
                || record.operation() == Operation.DELETE_ROWS;
        if (!namesPartition || history.tableOf(record.partition()).isEmpty()) {
            return List.of();
        }
        try {
            return record.writesRow() ? ofTable(record) : List.of();
        } catch (MalformedException e) {
            return List.of(Trace.of(Trace.Kind.ODD_ROW, record.partition()));
        }
    }

    private List<Trace> ofTable(LogRecord record) {
        long partition = record.partition();
        if (record.context() == Context.OFF_ROW) {
            return record.operation() == Operation.DELETE_ROWS
                    ? List.of()
                    : List.of(Trace.of(Trace.Kind.VALUE, partition));
        }
        Trace.Kind kind = record.isMarked() ? Trace.Kind.MARKED_ROW : Trace.Kind.ROW;
        if (!record.editsRow()) {
            return rows(record, kind, partition);
        }
        Edit edit = Edit.of(record);
        Span before = edit.wholeBefore()
                .or(() -> images == null ? Optional.empty() : images.before(record))
                .orElse(null);
        Span after = before == null ? null : edit.applyTo(before, true);
        if (before == null || after == null) {
            return List.of(Trace.of(
                    images == null && record.isMarked() ? Trace.Kind.ODD_ROW : Trace.Kind.LOST_ROW, partition));
        }
        return List.of(new Trace(kind, partition, before, after));
    }

    private List<Trace> ofAllocation(LogRecord record, RowImages rows) {
        Optional<Span> row = rows.before(record);
        if (row.isEmpty()) {
            Span key = key(record);
            return key.length() > Long.BYTES ? inUnit(key.i64(1), Trace.Kind.RELEASED) : List.of();
        }
        return Release.of(record, row.get()).stream()
                .filter(release -> history.tableOf(release.partition()).isPresent())
                .map(release ->
                        Trace.of(release.keepsUnit() ? Trace.Kind.EMPTIED : Trace.Kind.RELEASED, release.partition()))
                .toList();
    }

    private List<Trace> inUnit(long unit, Trace.Kind kind) {
        return history.partitionOf(unit).stream()
                .map(partition -> Trace.of(kind, partition))
                .toList();
    }

    private static boolean describesRows(long unit) {
        return unit == SystemTable.SYSCOLPARS.unit()
                || unit == SystemTable.SYSRSCOLS.unit()
                || unit == SystemTable.SYSROWSETS.unit();
    }

    private static List<Trace> rows(LogRecord record, Trace.Kind kind, long subject) {
        boolean inserts = record.operation() == Operation.INSERT_ROWS;
        return record.rows().stream()
                .map(row -> new Trace(kind, subject, inserts ? Span.EMPTY : row, inserts ? row : Span.EMPTY))
                .toList();
    }

    private static Span key(LogRecord edit) {
        return edit.elements().stream().skip(KEY).findFirst().orElse(Span.EMPTY);
    }
}
