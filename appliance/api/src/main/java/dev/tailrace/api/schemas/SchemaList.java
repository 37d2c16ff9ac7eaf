package dev.tailrace.api.schemas;

import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's tables on each target: those that are out of step first, then those with a history, then by name.
 *
 * @param history the latest of every table, newest first
 */
public record SchemaList(List<Entry> tables, List<SchemaEvent> history) {
    /**
     * One table on one target.
     *
     * @param progress as the agent last reported it; absent when it has not
     */
    public record Entry(
            String target, TableName table, @Nullable TableProgress progress) {}
}
