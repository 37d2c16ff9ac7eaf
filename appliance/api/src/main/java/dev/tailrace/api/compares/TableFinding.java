package dev.tailrace.api.compares;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.tables.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table that differs on one target, or could not be compared there.
 *
 * @param table its name on the source
 * @param columns those that differ in any row
 * @param needsResync whether repairing keys cannot mend it, because it has no key or too many differ
 * @param fault why it was not compared
 */
public record TableFinding(
        String target,
        TableName table,
        long sourceRows,
        long targetRows,
        Drift drift,
        List<String> columns,
        boolean needsResync,
        @Nullable Fault fault) {}
