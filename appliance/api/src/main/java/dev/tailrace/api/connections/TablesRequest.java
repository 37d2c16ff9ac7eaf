package dev.tailrace.api.connections;

import org.jspecify.annotations.Nullable;

/**
 * Who should list a source's tables.
 *
 * @param agent chosen as for a test when absent
 * @param mode the source mode whose refusals are wanted; chosen as for a test when absent
 */
public record TablesRequest(
        @Nullable String agent, @Nullable String mode) {
    public TablesRequest(@Nullable String agent) {
        this(agent, null);
    }
}
