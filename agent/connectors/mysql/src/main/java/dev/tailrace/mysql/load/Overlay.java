package dev.tailrace.mysql.load;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The rows of one table that changed while a snapshot's sessions were starting. Each session may or may not see those changes,
 * so its copies of these rows are left out, and the overlay gives them as they were at the snapshot's end.
 */
sealed interface Overlay {
    /** Whether a row that a session read is to be left out. */
    boolean covers(Row row);

    static Row view(ByteBuffer row) {
        return new Row().wrap(row.array(), row.arrayOffset(), row.limit());
    }

    /**
     * For a table with a key, the log says it all.
     *
     * @param rows by key; empty for one that is gone
     */
    record Keyed(TableLayout table, Map<ByteBuffer, Optional<ByteBuffer>> rows) implements Overlay {
        static Keyed of(TableLayout table, List<Window.Change> changes) {
            Keyed overlay = new Keyed(table, new HashMap<>());
            for (Window.Change change : changes) {
                overlay.rows.put(
                        overlay.key(view(change.row())),
                        Optional.of(change.row()).filter(row -> change.came()));
            }
            return overlay;
        }

        @Override
        public boolean covers(Row row) {
            return !rows.isEmpty() && rows.containsKey(key(row));
        }

        List<Row> present() {
            return rows.values().stream()
                    .flatMap(Optional::stream)
                    .map(Overlay::view)
                    .toList();
        }

        /** Of the rows that are there and of those that are gone, each in a row whose other values are absent. */
        List<Row> keys() {
            return rows.keySet().stream().map(this::widen).toList();
        }

        private Row widen(ByteBuffer key) {
            Bytes packed = new Bytes(0).putShort(table.key().size()).put(key.array(), key.arrayOffset(), key.limit());
            Row values = view(packed.view());
            Bytes row = new Bytes(0).putShort(table.columns().size());
            for (int column = 0; column < table.columns().size(); column++) {
                if (table.key().contains(column)) {
                    values.copyColumn(table.key().indexOf(column), row);
                } else {
                    row.putInt(Row.ABSENT);
                }
            }
            return view(row.view());
        }

        ByteBuffer key(Row row) {
            Bytes key = new Bytes(0);
            table.key().forEach(column -> row.copyColumn(column, key));
            return key.view();
        }
    }

    /**
     * For a table with none, the log says only how many copies of a row came or went. How many there were is counted in a
     * reference: a session that started earlier, at a time when none of these rows was changing.
     *
     * @param growth of each row, from the reference to the snapshot's end
     */
    record Keyless(Map<ByteBuffer, Long> growth) implements Overlay {
        /**
         * Works it out from the changes since before the reference started.
         *
         * @param referenceEnd the reference has seen nothing after this ordinal
         * @param start the snapshot's sessions have seen all up to this one
         */
        static Keyless of(List<Window.Change> changes, long referenceEnd, long start) {
            Map<ByteBuffer, Long> growth = new HashMap<>();
            changes.stream().filter(change -> change.ordinal() > start).forEach(change -> growth.put(change.row(), 0L));
            for (Window.Change change : changes) {
                if (growth.containsKey(change.row())) {
                    if (change.ordinal() <= referenceEnd) {
                        throw new Window.UnfitException();
                    }
                    growth.merge(change.row(), change.came() ? 1L : -1L, Long::sum);
                }
            }
            return new Keyless(growth);
        }

        @Override
        public boolean covers(Row row) {
            return !growth.isEmpty() && growth.containsKey(bytes(row));
        }

        static ByteBuffer bytes(Row row) {
            return ByteBuffer.wrap(row.bytes(), row.offset(), row.length());
        }
    }
}
