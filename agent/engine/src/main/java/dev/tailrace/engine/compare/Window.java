package dev.tailrace.engine.compare;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.ledger.Seen;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the changes between two positions that a snapshot did not see, table by table. A table is spoiled when they cannot be
 * rolled onto its rows.
 */
final class Window<C extends Changes> implements ChangeSink {
    private final Map<String, TableLayout> tables;
    private final Function<TableLayout, C> opener;
    private final Seen seen;
    private final Position end;
    private final long budget;

    private final Map<Integer, TableLayout> announced = new HashMap<>();
    private final Map<String, C> changes = new HashMap<>();
    private final Map<String, Fault> spoiled = new HashMap<>();
    private Position position;
    private boolean unseen;
    private long memory;

    /**
     * A window that has yet to be read.
     *
     * @param opener is asked once for each table that has changes
     * @param budget the bytes that all tables' changes may take
     */
    Window(
            List<TableLayout> tables,
            Function<TableLayout, C> opener,
            Seen seen,
            Position start,
            Position end,
            long budget) {
        this.tables = tables.stream().collect(Collectors.toMap(TableLayout::id, table -> table));
        this.opener = opener;
        this.seen = seen;
        this.end = end;
        this.budget = budget;
        position = start;
    }

    boolean isRead() {
        return !position.isBefore(end);
    }

    /** Null unless the table is spoiled. */
    @Nullable
    Fault fault(TableLayout table) {
        return spoiled.get(table.id());
    }

    /** Lets go of what was gathered for a table, which is nothing when it has no changes. */
    C take(TableLayout table) {
        C gathered = changes.remove(table.id());
        return gathered == null ? opener.apply(table) : gathered;
    }

    @Override
    public void begin(long transactionId, long commitMicros) {
        unseen = !isRead() && !seen.includes(position, transactionId);
    }

    @Override
    public void origin(String name) {}

    @Override
    public void layout(int table, TableLayout layout) {
        TableLayout known = tables.get(layout.id());
        if (known == null) {
            announced.remove(table);
        } else {
            // Sharing the object makes the test for each row one of identity.
            announced.put(table, known.reads(layout) ? known : layout);
        }
    }

    @Override
    public void insert(int table, Row row) {
        change(table, into -> into.insert(row));
    }

    @Override
    public void update(int table, @Nullable Row before, Row after) {
        change(table, into -> into.update(before, after));
    }

    @Override
    public void delete(int table, Row before) {
        change(table, into -> into.delete(before));
    }

    @Override
    public void truncate(List<Integer> truncated) {
        truncated.stream()
                .map(this::watched)
                .filter(Objects::nonNull)
                .forEach(table -> spoil(table.id(), "was truncated"));
    }

    @Override
    public void alter(int table, String account) {
        TableLayout layout = watched(table);
        if (layout != null) {
            spoil(layout.id(), "was altered");
        }
    }

    @Override
    public void commit(Position reached) {
        if (!isRead()) {
            if (unseen && end.isBefore(reached)) {
                throw new IllegalStateException("The target stands inside a transaction");
            }
            position = reached;
        }
        unseen = false;
    }

    private @Nullable TableLayout watched(int table) {
        TableLayout layout = unseen ? announced.get(table) : null;
        return layout == null || spoiled.containsKey(layout.id()) ? null : layout;
    }

    private void change(int table, Consumer<Changes> change) {
        TableLayout layout = watched(table);
        if (layout == null) {
            return;
        }
        if (!layout.equals(tables.get(layout.id()))) {
            spoil(layout.id(), "was altered");
            return;
        }
        Changes into = changes.computeIfAbsent(layout.id(), id -> opener.apply(layout));
        long before = into.memory();
        change.accept(into);
        memory += into.memory() - before;
        if (memory > budget) {
            String largest = Collections.max(
                            changes.entrySet(),
                            Comparator.comparingLong(entry -> entry.getValue().memory()))
                    .getKey();
            spoil(largest, "changed more than the agent can follow in memory");
        }
    }

    private void spoil(String id, String what) {
        spoiled.put(id, disturbed(requireNonNull(tables.get(id)).name(), what));
        Changes dropped = changes.remove(id);
        memory -= dropped == null ? 0 : dropped.memory();
    }

    static Fault disturbed(TableName table, String what) {
        return CompareFault.CANNOT_COMPARE.fault(
                "Table " + table + " " + what + " while it was read.", "Try again when the table is quieter.");
    }
}
