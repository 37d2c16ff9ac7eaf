package dev.tailrace.engine.schemas;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.target.TargetSession;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a stream does about a table that is no longer as its record has it. Each method returns the table's next record. */
public sealed interface Carrier permits Reshaper, Follower {
    /**
     * Carries a change before the transaction that follows a position.
     *
     * @param midway whether that transaction also has rows of the table from before the change, which could then not be written
     * @throws FaultException when the change cannot be carried
     */
    TableRecord before(TargetSession session, TableRecord was, Sign sign, Position at, boolean midway);

    /**
     * Carries a change inside the open transaction, whose rows so far have been written.
     *
     * @return null where that is not possible, and then the transaction must be rolled back
     */
    @Nullable
    TableRecord within(TargetSession session, TableRecord table, Sign sign, Position at);

    /** Carries what the catalog had at a time that the stream has passed. The table is as the catalog has it, or no longer streams. */
    TableRecord sighted(TargetSession session, TableRecord was, TableDefinition today, Position at);

    /**
     * Looks for a cause in the tables of a transaction that the target has refused: a doubt, or a column that takes NULL now. It deals
     * with one table at a time.
     */
    Optional<TableRecord> excuse(TargetSession session, List<TableRecord> tables, Fault refusal, Position at);
}
