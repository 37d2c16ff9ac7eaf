package dev.tailrace.engine.simulation.databases;

import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * One change of a source table, with both rows whole. An insert has no row before, a delete none after, and a truncation
 * neither.
 */
public record Change(String table, Tuple before, Tuple after) {
    public static Change insert(String table, Tuple row) {
        return new Change(table, null, row);
    }

    public static Change update(String table, Tuple before, Tuple after) {
        return new Change(table, before, after);
    }

    public static Change delete(String table, Tuple row) {
        return new Change(table, row, null);
    }

    public static Change truncate(String table) {
        return new Change(table, null, null);
    }

    /** Leaves the rows in order. */
    public void applyTo(List<Tuple> rows) {
        if (truncates()) {
            rows.clear();
        }
        if (before != null && !rows.remove(before)) {
            throw new IllegalArgumentException(table + " has no row " + before);
        }
        if (after != null) {
            rows.add(after);
            Collections.sort(rows);
        }
    }

    boolean truncates() {
        return before == null && after == null;
    }

    /** Whether one would have to wait for the other's locks. */
    boolean conflictsWith(Change other) {
        return table.equals(other.table)
                && (truncates() || other.truncates() || other.touches(before) || other.touches(after));
    }

    long logBytes() {
        return 50L + (after == null ? 0 : after.padding());
    }

    @Override
    public String toString() {
        return truncates()
                ? table + " truncated"
                : table + " " + Objects.toString(before, "") + ">" + Objects.toString(after, "");
    }

    private boolean touches(Tuple row) {
        return row != null
                && ((before != null && before.id() == row.id()) || (after != null && after.id() == row.id()));
    }
}
