package dev.tailrace.spi.cutover;

import dev.tailrace.api.tables.TableName;

/** Where a source's tables and objects belong on one target. */
@FunctionalInterface
public interface Places {
    TableName of(TableName source);
}
