package dev.tailrace.api.work;

import dev.tailrace.api.tables.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Something to be done once to one table. Each target's ledger remembers the last order that it obeyed.
 *
 * @param serial above 0, and rising with every order of the pipeline
 * @param table its name on the source
 * @param target a connection's name; all of them when absent
 * @param review for running or skipping, the id of the review
 */
public record TableOrder(
        long serial,
        Action action,
        TableName table,
        @Nullable String target,
        @Nullable String review) {
    public enum Action {
        /** Load a table that has joined the pipeline, unless it holds rows on the target. */
        ADD,
        /** Copy a table in place of whatever rows it has. It also adds one that the user agreed to empty. */
        RESYNC,
        RUN,
        SKIP
    }

    public boolean copies() {
        return action == Action.ADD || action == Action.RESYNC;
    }
}
