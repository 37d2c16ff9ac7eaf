package dev.tailrace.mysql.statements;

import dev.tailrace.api.tables.TableName;
import java.util.List;

/** Something that a statement does to tables, of which the log has no rows. */
public sealed interface Effect {
    /** One that concerns a single table. */
    sealed interface OnTable extends Effect {
        TableName table();
    }

    record Truncated(TableName table) implements OnTable {}

    /** Its columns, its key or its character set may have changed. */
    record Altered(TableName table, List<Edit> edits) implements OnTable {}

    /** The name no longer means the same table. */
    record Replaced(TableName table, Fate fate, String how) implements OnTable {}

    /** Rows came or went. */
    record Unlogged(TableName table, String how) implements OnTable {}

    /** It got a foreign key that changes its rows when another table's change. */
    record Cascades(TableName table) implements OnTable {}

    record DatabaseDropped(String database) implements Effect {}

    /** The statement wrote to this database, and through views, triggers and functions that may mean any of its tables. */
    record Wrote(String database) implements Effect {}

    /** What became of a name. */
    enum Fate {
        /** Its table has another name now. */
        LEFT,
        /** A table that was there under another name took it. */
        TAKEN,
        /** Its table and the rows are no more. */
        DROPPED,
        /** It means a temporary table to one session. */
        HIDDEN
    }
}
