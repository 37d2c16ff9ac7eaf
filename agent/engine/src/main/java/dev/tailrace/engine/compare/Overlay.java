package dev.tailrace.engine.compare;

import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The net effect of some changes on a table with a key: what each key that they touched has become.
 *
 * @param <V> what is kept of a row
 */
final class Overlay<V> implements Changes {
    private static final int ENTRY_BYTES = 32;

    /** What is kept of a row, in which values may be absent. */
    interface Keeping<V> {
        V keep(Key key, Row row);

        /** With each absent value taken from {@code earlier}. */
        V fill(V row, V earlier);

        boolean isComplete(V row);

        long memory(V row);
    }

    /**
     * What a key has become.
     *
     * @param row null when it is gone
     * @param base the key of the snapshot's row that has its absent values; null when there are none
     */
    record Entry<V>(Key key, @Nullable V row, @Nullable Key base) {}

    private final Meaning meaning;
    private final Keeping<V> keeping;
    private final Map<Key, Entry<V>> entries = new HashMap<>();
    private long memory;

    Overlay(Meaning meaning, Keeping<V> keeping) {
        this.meaning = meaning;
        this.keeping = keeping;
    }

    /** Every base is among the keys, and is the base of one entry at most. */
    Map<Key, Entry<V>> entries() {
        return Collections.unmodifiableMap(entries);
    }

    @Override
    public void insert(Row row) {
        Key key = meaning.key(row);
        put(key, keeping.keep(key, row), null);
    }

    @Override
    public void update(@Nullable Row before, Row after) {
        Key to = meaning.key(after);
        Key from = before == null ? to : meaning.key(before);
        Entry<V> earlier = entries.get(from);
        V row = keeping.keep(to, after);
        Key base = earlier == null ? from : earlier.base();
        if (earlier != null && earlier.row() != null && !keeping.isComplete(row)) {
            row = keeping.fill(row, earlier.row());
        }
        if (!from.equals(to)) {
            put(from, null, null);
        }
        put(to, row, keeping.isComplete(row) ? null : base);
    }

    @Override
    public void delete(Row before) {
        put(meaning.key(before), null, null);
    }

    @Override
    public long memory() {
        return memory;
    }

    private void put(Key key, @Nullable V row, @Nullable Key base) {
        if (row != null && base == null && !keeping.isComplete(row)) {
            throw unfounded(meaning.layout());
        }
        Entry<V> entry = new Entry<>(key, row, base);
        Entry<V> old = entries.put(key, entry);
        memory += memory(entry) - (old == null ? 0 : memory(old));
    }

    private long memory(Entry<V> entry) {
        return ENTRY_BYTES
                + entry.key().memory()
                + (entry.row() == null ? 0 : keeping.memory(entry.row()))
                + (entry.base() == null ? 0 : entry.base().memory());
    }

    static FaultException unfounded(TableLayout table) {
        return CompareFault.CANNOT_COMPARE.exception(
                "The log changes a row of table " + table.name() + " that the source did not have.",
                "Try again. If it recurs, resync the table.");
    }
}
