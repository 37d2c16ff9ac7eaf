package dev.tailrace.engine.apply;

import dev.tailrace.spi.changes.Row;
import org.jspecify.annotations.Nullable;

/** Takes one table's changes in order, and leaves the target as they would, by the time it has been written. */
sealed interface Fold permits DirectFold, EventFold, JudgedFold, KeyedFold, KeylessFold, NoFold {
    void insert(Row row);

    void update(@Nullable Row before, Row after);

    void delete(Row before);

    /** Writes what is held back, and is then empty. */
    void write();
}
