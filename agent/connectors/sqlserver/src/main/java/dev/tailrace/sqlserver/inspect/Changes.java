package dev.tailrace.sqlserver.inspect;

import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.catalog.Catalog;
import dev.tailrace.sqlserver.catalog.Partition;
import dev.tailrace.sqlserver.catalog.SystemTable;
import dev.tailrace.sqlserver.log.Context;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.Edit;
import dev.tailrace.sqlserver.pages.OffRowValues;
import dev.tailrace.sqlserver.pages.Pages;
import dev.tailrace.sqlserver.rows.StoredTable;
import dev.tailrace.sqlserver.transactions.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what a record does to the users' tables. The pages stand just before that record. */
final class Changes {
    private static final int IN_ROW_UNIT = 1;

    private final Pages pages;
    private final Catalog catalog;

    Changes(Pages pages, Catalog catalog) {
        this.pages = pages;
        this.catalog = catalog;
    }

    List<Change> of(LogRecord record) {
        if (record.operation().reach() == Operation.Reach.UNSEEN_ROWS) {
            return List.of(new Change.Unseen(
                    record.lsn(), "a table changed by " + record.operation() + ", which is not decoded"));
        }
        boolean edits = record.operation() == Operation.MODIFY_ROW || record.operation() == Operation.MODIFY_COLUMNS;
        boolean writes =
                edits || record.operation() == Operation.INSERT_ROWS || record.operation() == Operation.DELETE_ROWS;
        if (!writes || record.context() == Context.OTHER) {
            return List.of();
        }
        if (record.context() == Context.OFF_ROW) {
            return record.operation() == Operation.DELETE_ROWS ? List.of() : ofValue(record);
        }
        if (record.isOnSystemTable()) {
            return edits && record.unit() == SystemTable.SYSALLOCUNITS.unit() ? ofAllocation(record) : List.of();
        }
        Partition partition = catalog.partition(record.partition());
        // With no catalog, an index's entry is told from a table's row by its form.
        if (partition instanceof Partition.Internal
                || (!edits && isIndexEntry(record.rows().get(0)))) {
            return List.of();
        }
        if (edits) {
            return ofUpdate(record, partition);
        }
        boolean inserts = record.operation() == Operation.INSERT_ROWS;
        return record.rows().stream()
                .flatMap(row -> ofRow(record, partition, inserts ? null : row, inserts ? row : null).stream())
                .toList();
    }

    private static boolean isIndexEntry(Span row) {
        return (row.u8(0) & 0x0F) == 3 << 1;
    }

    private List<Change> ofValue(LogRecord record) {
        if (record.isOnSystemTable() || !(catalog.partition(record.partition()) instanceof Partition.Table owner)) {
            return List.of();
        }
        Optional<Span> piece = record.operation() == Operation.INSERT_ROWS
                ? Optional.of(record.rows().get(0))
                : pages.before(record);
        return List.of(new Change.OfValue(
                record.lsn(),
                piece.map(OffRowValues::idOf).orElse(0L),
                owner.table().layout().name()));
    }

    private List<Change> ofUpdate(LogRecord record, Partition partition) {
        Edit edit = Edit.of(record);
        Span before = edit.wholeBefore().or(() -> pages.before(record)).orElse(null);
        Span after = before == null ? null : edit.applyTo(before, true);
        return after != null
                ? ofRow(record, partition, before, after)
                : raw(
                        record,
                        unreadable(partition, "the files do not hold the rest of an updated row"),
                        RawRows.fragments(edit, Edit.Fragment::before),
                        RawRows.fragments(edit, Edit.Fragment::after));
    }

    /** A value off its row is written before the row is, so by now only the new one can be read. */
    private List<Change> ofRow(LogRecord record, Partition partition, @Nullable Span before, @Nullable Span after) {
        String why = "";
        if (partition instanceof Partition.Table known) {
            StoredTable table = known.table();
            try {
                Row old = before == null ? null : table.read(before, pointer -> Optional.empty());
                List<Change> changes = new ArrayList<>();
                Row now = after == null
                        ? null
                        : table.read(after, pointer -> {
                            changes.add(new Change.ValueShown(record.lsn(), pointer.i64(0)));
                            return new OffRowValues(pages, record.lsn()).read(pointer);
                        });
                changes.add(new Change.OfRow(record.lsn(), table.layout(), old, now));
                if (now != null && !now.isComplete()) {
                    changes.add(new Change.Unseen(
                            record.lsn(),
                            table.layout().name() + " has values that are not in their rows and are left out"));
                }
                return changes;
            } catch (MalformedException e) {
                why = String.valueOf(e.getMessage());
            }
        }
        return raw(record, unreadable(partition, why), RawRows.whole(before), RawRows.whole(after));
    }

    private static List<Change> raw(
            LogRecord record, Partition.Unreadable partition, @Nullable Row before, @Nullable Row after) {
        return List.of(
                new Change.OfRow(record.lsn(), RawRows.layout(partition.name()), before, after),
                new Change.Unseen(record.lsn(), partition.name() + " is shown as stored bytes: " + partition.why()));
    }

    private static Partition.Unreadable unreadable(Partition partition, String why) {
        return partition instanceof Partition.Table known
                ? new Partition.Unreadable(known.table().layout().name(), why)
                : (Partition.Unreadable) partition;
    }

    /** TRUNCATE logs no row. It shows as an allocation unit that no longer has a first map, or no longer is its partition's. */
    private List<Change> ofAllocation(LogRecord record) {
        Edit edit = Edit.of(record);
        Span after = pages.before(record).map(row -> edit.applyTo(row, false)).orElse(null);
        // A first map is set with no bytes logged, so only this record knows what it replaced.
        Span before = after == null ? null : edit.revert(after, false);
        if (after == null
                || before == null
                || before.u8(12) != IN_ROW_UNIT
                || !(catalog.partition(before.i64(13)) instanceof Partition.Table owner)) {
            return List.of();
        }
        boolean emptied = before.unsigned(39, 6) != 0 && after.unsigned(39, 6) == 0;
        boolean replaced = after.u8(12) != IN_ROW_UNIT || after.i64(13) != before.i64(13);
        TableLayout table = owner.table().layout();
        if (emptied && !replaced && owner.alone()) {
            return List.of(new Change.Emptied(record.lsn(), before.i64(13), table));
        }
        return emptied || replaced
                ? List.of(new Change.Unseen(
                        record.lsn(), "a partition of " + table.name() + " was truncated, rebuilt or dropped"))
                : List.of();
    }
}
