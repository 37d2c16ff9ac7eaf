package dev.tailrace.sqlserver.log;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A reader of a live database's log, online or from its backups. It belongs to one thread. */
public interface Log extends AutoCloseable {
    /** Has it go on from a record that exists. */
    void seek(Lsn record);

    /**
     * Null when no more is on disk yet. It does not wait.
     *
     * @throws FaultException right before what cannot be read
     */
    @Nullable
    LogRecord next();

    /** Every record before it has been given. */
    Lsn reached();

    /** One record of a page, if the log still has it. Whoever asks for some does not also read on. */
    Optional<LogRecord> find(Lsn lsn, long page);

    /** The bytes that it last read, as they are stored. */
    byte[] evidence();

    @Override
    void close();
}
