package dev.tailrace.sqlserver.tables;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.source.Evolution;

/** What a stream or an inspection says of a table when its rows changed in a way that it cannot carry. The name of each is stored in spools. */
public enum Account {
    REBUILT("was rebuilt, or had a partition truncated or switched. Mode directlog carries a table through a rebuild"),
    REPARTITIONED("was rebuilt, or had a partition switched with a table that is gone. Change tables show neither"),
    SWITCHED("had a partition switched in or out"),
    EMPTIED("gave up its pages in a way that may not be a TRUNCATE of the whole table"),
    LOADED("was loaded by whole pages, as a bulk load or a minimally logged one is, and the log has no rows of that"),
    UNMARKED("was changed while it was not enabled for change data capture"),
    UNCAPTURED("has no capture instance for part of the log: one was made anew, or was cleaned up"),
    VALUE_APART("had a large value changed without its row"),
    ROW_LOST(
            "has an update whose row neither the log nor the pages still have. Modes directlog and cdc have whole rows"),
    ROW_FORM("has a row that is forwarded, compressed or cut short. Give a heap a clustered index, or use mode cdc"),
    REWRITTEN("had its rows rewritten by a change of its columns");

    private final String what;

    Account(String what) {
        this.what = what;
    }

    /** Only after a rewrite does the stream go on being of use. */
    public Evolution explain(TableName table) {
        Fault fault = fault(table);
        return this == REWRITTEN ? new Evolution.Unlogged(fault) : new Evolution.Detached(fault);
    }

    public Fault fault(TableName table) {
        String message = "Table " + table + " " + what + ".";
        return this == REPARTITIONED
                ? TableFault.TABLE_MAY_DIFFER.fault(message)
                : TableFault.TABLE_CHANGED_UNLOGGED.fault(message, "Resync the table.");
    }
}
