package dev.tailrace.api.schemas;

import dev.tailrace.api.tables.TableName;
import java.time.Instant;
import java.util.List;

/**
 * Something that happened to one table on one target.
 *
 * @param id unique for that table and target. An agent may report an event more than once
 * @param table its name on the source
 * @param position where in the source's log, in its own notation
 * @param statements what was run on the target
 */
public record SchemaEvent(
        String id,
        String target,
        TableName table,
        Instant at,
        String position,
        Kind kind,
        String summary,
        List<String> statements) {
    public enum Kind {
        /** The table joined a running pipeline. */
        ADDED,
        /** A change was carried to the target. */
        CARRIED,
        /** The table stopped, for a decision or on a fault. */
        HELD,
        /** An operator had the statements run, or skipped. */
        DECIDED,
        /** The source did something that its log does not explain. */
        DOUBTED,
        /** A compare found a doubted table equal. */
        VOUCHED,
        /** The table began to be copied again. */
        RESYNCED
    }
}
