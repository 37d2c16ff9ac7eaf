package dev.tailrace.engine.compare;

import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Row;
import org.jspecify.annotations.Nullable;

/** Takes those changes of one table that a target has and a snapshot lacks, in the log's order and as a {@link ChangeSink} does. */
interface Changes {
    void insert(Row row);

    void update(@Nullable Row before, Row after);

    void delete(Row before);

    /** About how many bytes it holds. */
    long memory();
}
