package dev.tailrace.api.compares;

import dev.tailrace.api.tables.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Asks the agent for keys that the last compare found and that are yet to be repaired. The appliance passes them on, and keeps none.
 *
 * @param limit cut to {@link #MAX_LIMIT}
 */
public record DifferencesRequest(
        @Nullable String target, @Nullable TableName table, int offset, int limit) {
    public static final int MAX_LIMIT = 1000;
}
