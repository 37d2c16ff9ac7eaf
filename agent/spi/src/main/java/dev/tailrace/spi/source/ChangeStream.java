package dev.tailrace.spi.source;

import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;

/** A source's log as it is being read. One thread polls, and any may call the rest. */
public interface ChangeStream extends AutoCloseable {
    /** The most that {@link #lastRecord} gives. */
    int RECORD_BYTES = 1 << 20;

    /**
     * Passes on what has arrived, waiting up to a second for something to, or up to five when the log has long stood still.
     *
     * @return whether more is known to be on its way, so that it is worth gathering before anyone acts
     */
    boolean poll(ChangeSink sink);

    /**
     * Lets the source drop its log before a position that the caller has recorded durably. It is called every few
     * seconds, also while nobody polls, and so serves as a sign of life.
     */
    void confirm(Position position);

    /** Says that the caller has all up to a position on its own disk. It is called after each {@link #confirm}, and as often while nothing can be confirmed. */
    default void spooled(Position position) {}

    /** Asks the source how far it has read, so that a poll soon says so even when nothing of interest happened. */
    void askPosition();

    /** The source's clock, in microseconds since 1970. */
    long sourceMicros();

    /** How long the latest transaction had been committed when the source sent it; 0 at the end of the log. */
    long delayMicros();

    /** After a poll has failed, and on its thread: the bytes of the record that it failed at, or none. They may hold rows. */
    default byte[] lastRecord() {
        return new byte[0];
    }

    /** Has it ask before it takes memory for a large row. It is called before the first poll, by the thread that will. */
    default void takeTurns(Allowance allowance) {}

    @Override
    void close();
}
