package dev.tailrace.spi.target;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Optional;

/**
 * One transaction after another on a target. It belongs to one thread.
 *
 * <p>A write may be sent later than it is asked for, so its fault may come from any later call, up to {@link #commit}.
 * The order of writes is kept. The target's own triggers and foreign keys do not act on them.
 */
public interface TargetSession extends AutoCloseable {
    /** The ledger, whose changes commit with this session's rows. */
    Ledger ledger();

    /** Present for an engine that can be written from both sides. */
    default Optional<Crossing> crossing() {
        return Optional.empty();
    }

    /** A writer of rows with this layout into a table that exists. */
    TableWriter writer(TableLayout layout, TableName table);

    /** Removes every row of these tables, and nothing else: indexes, grants and other tables stay as they are. */
    void empty(List<TableName> tables);

    /**
     * Removes every row of a table in such a way that readers go on seeing them, without waiting, until the commit. Other sessions
     * go on writing other tables, however long that takes.
     */
    void clear(TableName table);

    /** Whether {@link #alter} is part of the open transaction. If not, it commits, and is called only with nothing to commit. */
    boolean altersInTransaction();

    /**
     * What {@link #alter} would run. It changes nothing.
     *
     * @throws FaultException when this engine cannot hold the table as it is to be
     */
    List<String> alteration(Reshape reshape, TableName table);

    /**
     * Alters a table, and returns the statements that did it. It leaves out what is so already, and so may be repeated unless a name
     * passes from one column to another. An added column that is there already gets its fill. A value that would change is a fault.
     * The table's earlier writers are not used again.
     */
    List<String> alter(Reshape reshape, TableName table);

    /**
     * Makes all writes since the last commit durable at once, unless a later epoch has claimed the ledger. When it fails
     * with a transient fault, only the ledger can tell whether it happened.
     */
    void commit();

    void rollback();

    @Override
    void close();
}
