package dev.tailrace.sqlserver.catalog;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.sqlserver.rows.StoredTable;

/** What the catalog says of the partition that a record names. */
public sealed interface Partition {
    /**
     * Rows of a user's table.
     *
     * @param alone whether the table has no other partition
     */
    record Table(StoredTable table, boolean alone) implements Partition {}

    /** Rows that may be a user's, and cannot be read. {@code why} is a clause. */
    record Unreadable(TableName name, String why) implements Partition {
        static Unreadable nameless(long id, String why) {
            return new Unreadable(new TableName("partition", Long.toUnsignedString(id)), why);
        }
    }

    /** An index, or a table that the server keeps for itself. */
    record Internal() implements Partition {}
}
