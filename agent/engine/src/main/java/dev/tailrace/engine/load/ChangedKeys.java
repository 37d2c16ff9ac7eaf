package dev.tailrace.engine.load;

import dev.tailrace.engine.ledger.Seen;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.tables.TableLayout;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers the keys of one table that were changed by the transactions that one snapshot sees and an earlier one does not. */
final class ChangedKeys implements ChangeSink {
    private final TableLayout layout;
    private final Seen then;
    private final Seen now;
    private final Map<Integer, TableLayout> layouts = new HashMap<>();
    private final Set<ByteBuffer> keys = new LinkedHashSet<>();

    private Position position;
    private boolean between;
    private boolean untraceable;
    private long bytes;

    ChangedKeys(TableLayout layout, Position start, Seen then, Seen now) {
        this.layout = layout;
        this.then = then;
        this.now = now;
        position = start;
    }

    Position position() {
        return position;
    }

    /** Whether the table changed in a way that keys cannot name. */
    boolean isUntraceable() {
        return untraceable;
    }

    int count() {
        return keys.size();
    }

    long bytes() {
        return bytes;
    }

    /** The keys since the last call, as rows whose other values are absent. */
    Rows take() {
        List<ByteBuffer> taken = List.copyOf(keys);
        keys.clear();
        bytes = 0;
        return rows(taken);
    }

    static Rows rows(List<ByteBuffer> keys) {
        Row view = new Row();
        return Rows.of(
                keys.size(),
                index -> view.wrap(keys.get(index).array(), 0, keys.get(index).limit()));
    }

    /** A copy of a row in which all but the key is absent. */
    static ByteBuffer keyOf(TableLayout layout, Row row) {
        Bytes key = new Bytes(0).putShort(row.columns());
        for (int column = 0; column < row.columns(); column++) {
            if (layout.key().contains(column)) {
                row.copyColumn(column, key);
            } else {
                key.putInt(Row.ABSENT);
            }
        }
        return key.view();
    }

    @Override
    public void begin(long transactionId, long commitMicros) {
        between = now.includes(position, transactionId) && !then.includes(position, transactionId);
    }

    @Override
    public void origin(String name) {}

    @Override
    public void layout(int table, TableLayout announced) {
        if (announced.id().equals(layout.id())) {
            layouts.put(table, layout.reads(announced) ? layout : announced);
        } else {
            layouts.remove(table);
        }
    }

    @Override
    public void insert(int table, Row row) {
        add(table, row);
    }

    @Override
    public void update(int table, @Nullable Row before, Row after) {
        if (before != null) {
            add(table, before);
        }
        add(table, after);
    }

    @Override
    public void delete(int table, Row before) {
        add(table, before);
    }

    @Override
    public void truncate(List<Integer> tables) {
        untraceable |= between && tables.stream().anyMatch(layouts::containsKey);
    }

    @Override
    public void alter(int table, String how) {
        untraceable |= between && layouts.containsKey(table);
    }

    @Override
    public void commit(Position position) {
        this.position = position;
    }

    private void add(int table, Row row) {
        TableLayout logged = layouts.get(table);
        if (!between || logged == null) {
            return;
        }
        if (!layout.hasKey() || !logged.equals(layout)) {
            untraceable = true;
            return;
        }
        ByteBuffer key = keyOf(layout, row);
        if (keys.add(key)) {
            bytes += key.limit();
        }
    }
}
