package dev.tailrace.engine.apply;

import dev.tailrace.spi.changes.Position;
import java.util.List;

/** What becomes of the changes of one target transaction. The {@link Applier} says which count, and when it ends. */
sealed interface Batch permits Crosscurrent, Folding, Narration {
    /** Opens a source transaction, which comes after a position. */
    void begin(long transactionId, long commitMicros, Position follows);

    /** As {@link ChangeSink#mark}. */
    default void mark(String text) {}

    /** What takes the next change of a table, whose rows have so many bytes. */
    Fold next(Lineup.Table table, long rowBytes);

    void truncate(List<Lineup.Table> tables);

    /** Closes the open source transaction, if there is one. */
    default void end(Position position) {}

    /** Writes all that is held back. */
    void write();

    /** Has what it has written committed, at a position. */
    default void commit(Position position, Runnable commit) {
        commit.run();
    }

    /** Whether it should end with the open transaction, for the target's sake or another session's. */
    boolean isDue();

    /** Whether its earlier transactions should be committed before a rollback, and can be without the open one. */
    boolean sparesEarlier();

    /** The ids of the tables whose rows on the target may explain a refusal. */
    List<String> suspects();

    /** Begins the next, after a commit or a rollback. */
    void forget();

    /** Gives back the memory that it has borrowed. It holds nothing. */
    void shrink();
}
