package dev.tailrace.spi.source;

import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import java.util.List;

/** Digests one table inside its database, in one state of it. It belongs to the thread of whatever made it. */
public interface Digester {
    /** Equal for two tables only when equal digests mean equal rows. */
    String method();

    Digest of(Split.Range range);

    /** Of the rows that reading at most {@link TableReader#MAX_KEYS} keys would give. */
    Digest ofKeys(Rows keys);

    /** The keys whose rows it may have in another state than reading gives. A digest counts only once theirs is taken out of it. */
    default List<Row> unsure() {
        return List.of();
    }
}
