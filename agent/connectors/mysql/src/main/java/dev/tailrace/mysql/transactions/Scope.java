package dev.tailrace.mysql.transactions;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.rows.LoggedTable;
import dev.tailrace.mysql.rows.RowDecoder;
import dev.tailrace.mysql.rows.TableMap;
import dev.tailrace.mysql.statements.LoggedStatement;
import dev.tailrace.spi.changes.ChangeSink;

/** Which tables a reader of the log follows, and what it makes of statements. */
public interface Scope {
    boolean wants(TableName table);

    /** The table is wanted. */
    LoggedTable bind(TableMap map);

    /**
     * Acts on what a statement did.
     *
     * @throws FaultException when rows changed in a way that the log does not show
     */
    void apply(LoggedStatement statement, RowDecoder decoder, ChangeSink sink);

    /** An XA transaction commits, and the files no longer have its rows. */
    void lacksRows(String xid, Place commit);
}
