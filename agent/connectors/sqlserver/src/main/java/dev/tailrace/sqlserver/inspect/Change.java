package dev.tailrace.sqlserver.inspect;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import org.jspecify.annotations.Nullable;

/** Something that a transaction did. */
sealed interface Change {
    /** An insert has no old row, and a delete no new one. */
    record OfRow(
            TableLayout table,
            @Nullable Row before,
            @Nullable Row after) implements Change {}

    /** A partition gave up its pages, as it also does when it is dropped. */
    record Emptied(long partition, TableLayout table) implements Change {}

    /** A piece of a value was written off its row. The id is 0 when it is not known. */
    record OfValue(long id, TableName table) implements Change {}

    /** A new row was read together with a value off it. */
    record ValueShown(long id) implements Change {}

    /** What the log mentions and does not hold, as a clause. */
    record Unseen(String what) implements Change {}
}
