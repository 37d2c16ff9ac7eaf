package dev.tailrace.api.schemas;

import dev.tailrace.api.tables.TableName;

/**
 * An operator's answer to a review.
 *
 * @param table its name on the source
 * @param review the id of the review that was read
 */
public record Decision(String target, TableName table, String review, Choice choice) {
    public enum Choice {
        /** Run the statements, and go on from where the table waited. */
        RUN,
        /** Go on with the target's table as it is. */
        SKIP,
        /** Make the target's table like the source's, and copy it again. */
        RESYNC
    }
}
