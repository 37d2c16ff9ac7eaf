package dev.tailrace.spi.target;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a target back, one state after another, and holds up no writer of rows. It belongs to one thread. */
public interface TargetView extends AutoCloseable {
    /** Leaves any earlier state for the present one, and returns the position that the ledger has in it. */
    Position begin();

    /** Reads a table in the present state, as rows of its source's layout. Columns of the target's own are left out. */
    Scan scan(TableLayout layout, TableName table);

    /** Leaves the state, so that the target can clean up behind it and alter its tables. */
    void end();

    /** Has it ask before it takes memory for a large row. It is called first, by the thread that will read. */
    default void takeTurns(Allowance allowance) {}

    @Override
    void close();

    /**
     * One table. Each value is turned back into the logical type of its source's column, so that what a {@link TableWriter} wrote
     * comes back as it was given, except that another engine may change the scale of a decimal and the spelling of JSON. A value
     * that no value of that type would have become is {@link Row#ABSENT}. Two values that differ on the target never come back
     * equal unless they mean the same.
     */
    interface Scan {
        /** Together they hold each row once. Each takes seconds at most, where the table can be divided. */
        List<Split.Range> ranges();

        void read(Split.Range range, Consumer<Row> sink);

        /** As {@link TableReader#readKeys}, in the whole table. */
        void readKeys(Rows keys, Consumer<Row> sink);

        /** Null where the database cannot digest this table. */
        default @Nullable Digester digester() {
            return null;
        }

        /** Whether a column's type is not its source's, so that it may respell decimals and JSON as another engine does. */
        default boolean isRetyped(int column) {
            return false;
        }

        /** Whether a column holds JSON, and may respell it, though its source has text. */
        default boolean readsTextAsJson(int column) {
            return false;
        }

        /** Null for a column in which equal values have equal bytes in every database. */
        default @Nullable Leveller leveller(int column) {
            return null;
        }
    }

    /** Evens out what one database adds to a value of its engine's own form. It is safe for use by many threads. */
    @FunctionalInterface
    interface Leveller {
        /** Works in place, on a value from either side, and leaves one that both sides take. */
        void level(byte[] value, int offset, int length);
    }
}
