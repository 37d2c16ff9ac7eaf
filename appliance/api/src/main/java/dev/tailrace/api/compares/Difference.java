package dev.tailrace.api.compares;

import dev.tailrace.api.tables.TableName;
import java.util.List;

/**
 * One row that is not as the source has it.
 *
 * @param key the text of a JSON object with every key column, as a repair takes it
 * @param columns those that differ
 */
public record Difference(String target, TableName table, Kind kind, String key, List<String> columns) {
    public enum Kind {
        MISSING,
        EXTRA,
        DIFFERING
    }

    /** A key is a row's data, and stays out of logs. */
    @Override
    public String toString() {
        return kind + " in " + table + " on " + target;
    }
}
