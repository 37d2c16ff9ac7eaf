package dev.tailrace.api.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.schemas.SchemaReview;
import dev.tailrace.api.tables.TableName;
import org.jspecify.annotations.Nullable;

/**
 * One table on one target, under its name on the source.
 *
 * @param fault why it is doubted or held
 * @param review what it waits for a decision on
 */
public record TableProgress(
        TableName table,
        State state,
        int percent,
        long rowsCopied,
        @Nullable Fault fault,
        @Nullable SchemaReview review) {
    public TableProgress(TableName table, State state, int percent, long rowsCopied) {
        this(table, state, percent, rowsCopied, null, null);
    }

    public enum State {
        WAITING,
        LOADING,
        /** Copied, and waits for the stream to reach the moment of the copy, or is catching up with the other tables. */
        JOINING,
        IN_STEP,
        /** It streams, and may differ from its source until it is compared or resynced. */
        DOUBTED,
        /** Nothing is written to it until an operator acts. */
        HELD,
        /** It is about to be copied again. */
        STALE
    }
}
