package dev.tailrace.spi.tables;

import dev.tailrace.api.tables.TableName;
import java.util.List;
import java.util.Objects;

/**
 * All that it takes to read a table's rows.
 *
 * @param id how the source's log names the table; it outlives a rename
 * @param columns in the order of a row's values
 * @param key ascending indexes of the columns that identify a row. With none, whole rows do, and they may repeat
 * @param generated columns that each side computes for itself, and that no row holds
 */
public record TableLayout(TableName name, String id, List<Column> columns, List<Integer> key, List<String> generated) {
    public TableLayout {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        generated = List.copyOf(generated);
        for (int column : key) {
            Objects.checkIndex(column, columns.size());
        }
    }

    public boolean hasKey() {
        return !key.isEmpty();
    }

    /**
     * Whether changes that a log has in some layout can be applied by this one. A log knows nothing of generated columns, and where it
     * has whole old rows it need not know the key.
     */
    public boolean reads(TableLayout logged) {
        return name.equals(logged.name)
                && id.equals(logged.id)
                && columns.equals(logged.columns)
                && (key.equals(logged.key) || !logged.hasKey());
    }
}
