package dev.tailrace.postgres.hold;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Wording;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells from two states of a table whether its values changed without a trace in the log.
 *
 * <p>TRUNCATE, VACUUM FULL and {@code ALTER COLUMN ... TYPE ... USING} all give a table a new file. Only the last also writes the
 * column's catalog row and replaces the TOAST table.
 */
final class Rewrites {
    private final TableName table;
    private final TableState before;
    private final TableState now;
    private final Findings findings;

    /** The parts that hold rows in both states, and those of them that have a new file. */
    private final List<Change> stored = new ArrayList<>();

    private final List<Change> moved;

    private record Change(TableState.Part before, TableState.Part now) {
        boolean keptToast() {
            return before.toast() != 0 && before.toast() == now.toast();
        }
    }

    Rewrites(TableName table, TableState before, TableState now, Findings findings) {
        this.table = table;
        this.before = before;
        this.now = now;
        this.findings = findings;
        before.parts().forEach((oid, part) -> {
            TableState.Part current = now.parts().get(oid);
            if (current != null && current.file() != 0) {
                stored.add(new Change(part, current));
            }
        });
        this.moved = stored.stream()
                .filter(change -> change.before().file() != change.now().file())
                .toList();
    }

    /** Returns the later state, with what must be remembered of the earlier. */
    TableState judge() {
        boolean everyFileIsNew = !moved.isEmpty() && moved.size() == stored.size();
        boolean mayBeAltered = everyFileIsNew && moved.stream().noneMatch(Change::keptToast);
        Map<Integer, TableState.Attribute> columns = new LinkedHashMap<>(now.columns());
        before.columns()
                .forEach((number, old) ->
                        columns.computeIfPresent(number, (same, current) -> follow(old, current, mayBeAltered)));
        if (!moved.isEmpty() && (!everyFileIsNew || truncatedOneByOne())) {
            judgePartitions();
        }
        return new TableState(now.membership(), now.parts(), columns);
    }

    /** A change of type is carried as a change of schema. But one that is undone before the table's next row leaves nothing to carry. */
    private TableState.Attribute follow(TableState.Attribute old, TableState.Attribute current, boolean mayBeAltered) {
        Set<String> left = new HashSet<>(old.left());
        if (old.typeId().equals(current.typeId())) {
            if (mayBeAltered && current.version() != old.version()) {
                judgeColumn(old, current);
            }
        } else if (left.remove(current.typeId())) {
            findings.doubt(
                    table,
                    "Column " + current.name() + " of table " + table
                            + " was given another type, and is now of its former type again.");
        } else {
            left.add(old.typeId());
        }
        return current.having(left);
    }

    /** A truncated partition is uncounted until the next ANALYZE. After that it looks like one that was only rewritten. */
    private void judgePartitions() {
        String partitions = "Table " + table + " had "
                + Wording.named(
                        "partition",
                        moved.stream().map(change -> change.now().name()).toList());
        String reason = " The log does not carry a TRUNCATE of a partition alone.";
        if (moved.stream().anyMatch(change -> change.now().uncounted())) {
            findings.changedUnlogged(table, partitions + " truncated." + reason);
        } else {
            findings.doubt(table, partitions + " truncated or rewritten." + reason);
        }
    }

    private void judgeColumn(TableState.Attribute old, TableState.Attribute current) {
        TableState.Part part = moved.get(0).now();
        boolean sameTransaction = current.version() == part.version();
        if (old.hasMissing() && !current.hasMissing() && old.settings() == current.settings()) {
            // VACUUM FULL writes such a column's row too, but after the table's, and it leaves the default alone.
            boolean altered =
                    old.defaultOid() != current.defaultOid() || (sameTransaction && current.command() < part.command());
            // Another column's new type does the same to it, and has the table copied again or reviewed anyway.
            if ((sameTransaction && !altered) || isAnyRetyped()) {
                return;
            }
        }
        String column = "Column " + current.name() + " of table " + table;
        if (old.name().equals(current.name()) && (old.settings() == current.settings() || sameTransaction)) {
            findings.changedUnlogged(table, column + " was rewritten by ALTER TABLE.");
        } else {
            findings.doubt(
                    table, column + " was altered, and the table was truncated or rewritten at about the same time.");
        }
    }

    private boolean isAnyRetyped() {
        return before.columns().entrySet().stream().anyMatch(old -> {
            TableState.Attribute current = now.columns().get(old.getKey());
            return current != null && !current.typeId().equals(old.getValue().typeId());
        });
    }

    /** A TRUNCATE of the root, which the log carries, empties all partitions in one transaction. */
    private boolean truncatedOneByOne() {
        return moved.stream().anyMatch(change -> change.now().uncounted())
                && moved.stream()
                                .map(change -> change.now().version())
                                .distinct()
                                .count()
                        > 1;
    }
}
