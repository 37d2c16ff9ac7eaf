package dev.tailrace.spi.source;

import dev.tailrace.spi.changes.Rows;

/** Digests one table inside its database, in one state of it. It belongs to the thread of whatever made it. */
public interface Digester {
    /** Equal for two tables only when equal digests mean equal rows. */
    String method();

    Digest of(Split.Range range);

    /** Of the rows that reading at most {@link TableReader#MAX_KEYS} keys would give. */
    Digest ofKeys(Rows keys);
}
