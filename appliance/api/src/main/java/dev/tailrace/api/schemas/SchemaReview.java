package dev.tailrace.api.schemas;

import java.util.List;

/**
 * A change that waits for an operator's decision.
 *
 * @param id names it in a decision
 * @param summary what changed, as far as the source can say
 * @param why why it was not carried
 * @param statements what running it would do on the target
 * @param changesKept whether the spool still has the table's changes since. If not, every decision ends in a resync
 */
public record SchemaReview(String id, String summary, String why, List<String> statements, boolean changesKept) {}
