package dev.tailrace.spi.source;

import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads rows as a snapshot sees them. It belongs to one thread. */
public interface TableReader extends AutoCloseable {
    int MAX_KEYS = 1000;

    void read(Snapshot snapshot, TableLayout table, Split.Range range, Consumer<Row> sink);

    /** Reads, once each, those rows of the ranges that have one of at most {@link #MAX_KEYS} keys, however it is spelled. */
    void readKeys(Snapshot snapshot, TableLayout table, List<Split.Range> ranges, Rows keys, Consumer<Row> sink);

    /** Whether {@link #readKeys} finds every row of this table by the key that it was read with. */
    default boolean findsKeys(Snapshot snapshot, TableLayout table) {
        return true;
    }

    /** Null where the database cannot digest this table as the snapshot has it. {@code ranges} are all of the table's. */
    default @Nullable Digester digester(Snapshot snapshot, TableLayout table, List<Split.Range> ranges) {
        return null;
    }

    /** Has it ask before it takes memory for a large row. It is called before the first read, by the thread that will. */
    default void takeTurns(Allowance allowance) {}

    @Override
    void close();
}
