package dev.tailrace.api.schemas;

import dev.tailrace.api.tables.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks for tables to be copied again while the others stream. A pipeline that has failed starts again; one that is paused stays so.
 *
 * @param tables by their names on the source
 * @param target all when absent
 */
public record ResyncRequest(
        List<TableName> tables, @Nullable String target) {}
