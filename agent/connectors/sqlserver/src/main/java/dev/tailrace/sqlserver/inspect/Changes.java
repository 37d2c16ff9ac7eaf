package dev.tailrace.sqlserver.inspect;

import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.catalog.Catalog;
import dev.tailrace.sqlserver.catalog.Partition;
import dev.tailrace.sqlserver.catalog.Release;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what a record does to the users' tables. The pages stand just before that record. */
final class Changes {

    private final Pages pages;
    private final Catalog catalog;

    Changes(Pages pages, Catalog catalog) {
        this.pages = pages;
        this.catalog = catalog;
    }

    List<Change> of(LogRecord record) {
        if (record.operation().reach() == Operation.Reach.UNSEEN_ROWS) {
            return List.of(new Change.Unseen("a table changed by " + record.operation() + ", which is not decoded"));
        }
        boolean edits = record.editsRow();
        if (!record.writesRow()) {
            return List.of();
        }
        if (record.context() == Context.OFF_ROW) {
            return record.operation() == Operation.DELETE_ROWS ? List.of() : ofValue(record);
        }
        if (record.isOnSystemTable()) {
            return edits && record.unit() == SystemTable.SYSALLOCUNITS.unit() ? ofAllocation(record) : List.of();
        }
        Partition partition = catalog.partition(record.partition());
        if (partition instanceof Partition.Internal) {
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

    private List<Change> ofValue(LogRecord record) {
        if (record.isOnSystemTable() || !(catalog.partition(record.partition()) instanceof Partition.Table owner)) {
            return List.of();
        }
        Optional<Span> piece = record.operation() == Operation.INSERT_ROWS
                ? Optional.of(record.rows().get(0))
                : pages.before(record);
        return List.of(new Change.OfValue(
                piece.map(OffRowValues::idOf).orElse(0L), owner.table().layout().name()));
    }

    private List<Change> ofUpdate(LogRecord record, Partition partition) {
        Edit edit = Edit.of(record);
        Span before = edit.wholeBefore().or(() -> pages.before(record)).orElse(null);
        Span after = before == null ? null : edit.applyTo(before, true);
        return after != null
                ? ofRow(record, partition, before, after)
                : raw(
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
                            changes.add(new Change.ValueShown(pointer.i64(0)));
                            return new OffRowValues(pages, record.lsn()).read(pointer);
                        });
                changes.add(new Change.OfRow(table.layout(), old, now));
                if (now != null && !now.isComplete()) {
                    changes.add(new Change.Unseen(
                            table.layout().name() + " has values that are not in their rows and are left out"));
                }
                return changes;
            } catch (MalformedException e) {
                why = String.valueOf(e.getMessage());
            }
        }
        return raw(unreadable(partition, why), RawRows.whole(before), RawRows.whole(after));
    }

    private static List<Change> raw(Partition.Unreadable partition, @Nullable Row before, @Nullable Row after) {
        return List.of(
                new Change.OfRow(RawRows.layout(partition.name()), before, after),
                new Change.Unseen(partition.name() + " is shown as stored bytes: " + partition.why()));
    }

    private static Partition.Unreadable unreadable(Partition partition, String why) {
        return partition instanceof Partition.Table known
                ? new Partition.Unreadable(known.table().layout().name(), why)
                : (Partition.Unreadable) partition;
    }

    private List<Change> ofAllocation(LogRecord record) {
        Release release =
                pages.before(record).flatMap(row -> Release.of(record, row)).orElse(null);
        if (release == null || !(catalog.partition(release.partition()) instanceof Partition.Table owner)) {
            return List.of();
        }
        TableLayout table = owner.table().layout();
        return List.of(
                release.keepsUnit() && owner.alone()
                        ? new Change.Emptied(release.partition(), table)
                        : new Change.Unseen("a partition of " + table.name() + " was truncated, rebuilt or dropped"));
    }
}
