package dev.tailrace.mysql.events;

import dev.tailrace.mysql.positions.Place;
import dev.tailrace.spi.source.Allowance;
import org.jspecify.annotations.Nullable;

/** A binlog as it is being read. It belongs to one thread, but any may close it. */
public interface Events extends AutoCloseable {
    /** Null when none began within the time. The events of a compressed transaction come one by one, as others do. */
    @Nullable
    Event next(int waitMillis);

    /** Where the latest event begins in the log, or the compressed transaction that holds it. */
    Place start();

    /** How far the log has been read. */
    Place end();

    /** The event that describes the file being read, once that has come. */
    @Nullable
    Event description();

    /** The event that was read last, even if it was then refused. */
    @Nullable
    Event latest();

    /** Whether more is known to have arrived. */
    boolean isReady();

    /** Whether no more will ever come, as with files that nobody writes to. */
    default boolean hasEnded() {
        return false;
    }

    /** Has it ask before it takes memory for a large event, and for the rows that will be made of it. */
    default void takeTurns(Allowance allowance) {}

    @Override
    void close();
}
