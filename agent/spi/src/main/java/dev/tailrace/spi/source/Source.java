package dev.tailrace.spi.source;

import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.cutover.SourceCutover;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;

/** A database that changes come from. It is safe for use by many threads. */
public interface Source extends AutoCloseable {
    SourceCatalog catalog();

    LogHold hold(Tenure tenure);

    /**
     * Reads the held log from a position on.
     *
     * @param tables as they were at some time. The changes of any other table are left out
     * @param maxRowBytes a larger change is a fault, raised before memory is taken for it
     * @throws FaultException when the log after {@code from} is no longer whole
     */
    ChangeStream stream(Tenure tenure, Position from, List<TableLayout> tables, int maxRowBytes);

    /**
     * Tells of a position that the caller holds from an earlier run: a target's own, or the end of a moment. A server that took
     * over from another may have its log in another order. A stream that is opened after this call passes through the position
     * all the same. A later call can only judge it, and must come before anything is applied to that target.
     *
     * @throws FaultException when the log that is read does not pass through it
     */
    default void expect(Position held) {}

    /** A position after all that has been committed so far, which a stream reaches without further writes by anyone. */
    Position endOfLog();

    /**
     * Opens a state of the source.
     *
     * @param tables all that may be read from it
     * @param readers how many may read at once
     */
    Snapshot snapshot(List<TableLayout> tables, int readers);

    TableReader reader(int maxRowBytes);

    /**
     * Notes the transactions that are writing to these tables. Once the answer says yes, every new snapshot sees all that the log
     * had of those tables when this was called. Asking never waits for them.
     *
     * @param openToo whether those that are known not to have committed must end too, as for a table that a hold has just taken up
     */
    default BooleanSupplier settling(List<TableLayout> tables, boolean openToo) {
        return () -> true;
    }

    /**
     * Tells, by id, the transactions that a snapshot saw. It must be right up to the first that a stream gives after the moment's end,
     * since a stream that passes over other tables' transactions may show no position between the two.
     */
    LongPredicate seenAt(Moment moment);

    /** Present for an engine that a migration can be cut over from. */
    default Optional<SourceCutover> cutover() {
        return Optional.empty();
    }

    /** A position as this engine's DBAs write it. */
    String describe(Position position);

    /** How many statements all that came from this source has sent so far. It never waits, and still answers once closed. */
    long statementsSent();

    /** Cuts every connection that came from this source, so that a thread blocked on one fails at once. */
    @Override
    void close();
}
