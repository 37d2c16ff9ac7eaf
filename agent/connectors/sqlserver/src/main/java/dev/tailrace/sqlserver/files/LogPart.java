package dev.tailrace.sqlserver.files;

import dev.tailrace.sqlserver.log.Lsn;
import java.util.function.Consumer;

/** A file that holds an unbroken stretch of the log. */
interface LogPart {
    /**
     * Passes on its blocks in the log's order.
     *
     * @return the first LSN that it lacks
     */
    Lsn scan(Consumer<StoredBlock> blocks);
}
