package dev.tailrace.api.compares;

import dev.tailrace.api.tables.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks for rows to be made as the source has them.
 *
 * @param target all when absent
 * @param table all when absent; it is needed with keys
 * @param keys each the text of a JSON object that names every key column. When absent, those that the last compare found
 */
public record RepairRequest(
        @Nullable String target,
        @Nullable TableName table,
        @Nullable List<String> keys) {
    public static final RepairRequest ALL_FOUND = new RepairRequest(null, null, null);

    /** A key is a row's data, and stays out of logs. */
    @Override
    public String toString() {
        return "A repair of " + (table == null ? "every table" : table);
    }
}
