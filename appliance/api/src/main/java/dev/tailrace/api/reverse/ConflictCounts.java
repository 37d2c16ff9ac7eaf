package dev.tailrace.api.reverse;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The conflicts that a pipeline has settled on its target since both directions began. Its partner meets most of them too, from the
 * other side.
 *
 * @param discarded of all of them, those in which the target's own write stood
 * @param recordedIn the table on the target that has each
 */
public record ConflictCounts(
        long bothInserted,
        long bothUpdated,
        long updateAgainstDelete,
        long discarded,
        @Nullable Instant lastAt,
        String recordedIn) {
    public long total() {
        return bothInserted + bothUpdated + updateAgainstDelete;
    }
}
