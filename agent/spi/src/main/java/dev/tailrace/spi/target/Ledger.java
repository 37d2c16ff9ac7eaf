package dev.tailrace.spi.target;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Position;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A pipeline's record, kept in the target, of what the target holds. */
public interface Ledger {
    /**
     * Takes the ledger for this session's epoch, creating it when needed, and commits. A transaction of an earlier holder
     * has ended by then, or never will commit.
     *
     * @return what it holds of this session's load; empty when that has not begun here
     * @throws FaultException when a later epoch holds it, or another pipeline has taken one of this load's tables
     */
    Optional<Contents> claim();

    /**
     * Replaces all that the ledger holds, and takes its tables from any other pipeline that has one. Once this commits, that
     * pipeline can neither commit nor claim its load again, and the tables that were taken are empty.
     */
    void begin(Contents contents);

    /** Moves the position on, and fails unless it stood at {@code from}. */
    void advance(Position from, Position to);

    /** Replaces the entry of the table that has this entry's name. */
    void put(Entry entry);

    /** As {@link #put}, for a table that is about to be copied. It takes the table from any other pipeline, as {@link #begin} does. */
    void add(Entry entry);

    /** Forgets a table and its ranges. Its rows stay. */
    void remove(TableName table);

    /** Adds to a table's copied ranges, and fails when the range is there already. */
    void addRange(TableName table, int range, long rows);

    void clearRanges(TableName table);

    /**
     * What a ledger holds.
     *
     * @param source the identity of the database that the position belongs to
     * @param ranges for each table that is being loaded, the row count of each range that has been copied
     */
    record Contents(String source, Position position, List<Entry> tables, Map<TableName, Map<Integer, Long>> ranges) {}

    /**
     * One table.
     *
     * @param table its name on the target
     * @param detail the engine's versioned record of its layout and its copy
     */
    record Entry(TableName table, TableProgress.State state, String detail) {}
}
