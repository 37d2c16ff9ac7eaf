package dev.tailrace.spi.changes;

import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes committed transactions, whole and in the log's order. Each is a {@link #begin}, its changes and a {@link #commit}.
 * A table is a small number, which the latest {@link #layout} call for it explains.
 */
public interface ChangeSink {
    /**
     * Opens a transaction.
     *
     * @param transactionId what a {@link Moment} is asked about
     * @param commitMicros since 1970, by the source's clock
     */
    void begin(long transactionId, long commitMicros);

    /** Says that the open transaction was replicated to the source from elsewhere. */
    void origin(String name);

    /** Gives what a session of the source put into the open transaction with {@link Crossing#mark}. */
    default void mark(String text) {}

    /** Gives the layout that a table has from here on. */
    void layout(int table, TableLayout layout);

    void insert(int table, Row row);

    /**
     * One changed row.
     *
     * @param before holds at least the key, and is null only when the key did not change; for a table with no key it is complete
     * @param after holds the key; other values may be absent when they did not change
     */
    void update(int table, @Nullable Row before, Row after);

    /** One deleted row, given as the old row of an update is. */
    void delete(int table, Row before);

    void truncate(List<Integer> tables);

    /**
     * Says that a statement did something to a table that the log has no rows for. It comes at most once for a table in a
     * transaction, and before any of its rows there.
     *
     * @param account in the source's own terms, for {@link LogHold#explain(Shape, String)}
     */
    void alter(int table, String account);

    /** Closes the open transaction. With none open, says that the log holds nothing of interest up to here. */
    void commit(Position position);
}
