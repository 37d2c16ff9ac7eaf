package dev.tailrace.sqlserver.files;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Span;
import java.util.function.Supplier;

/** A file of the server's, read at any offset. */
public abstract class StoredFile implements AutoCloseable {
    abstract long size();

    /** @throws MalformedException when the file ends before those bytes do */
    abstract Span read(long offset, int length);

    /** For a file that is sound, and is not of a form that can be read. {@code why} follows its name. */
    abstract FaultException unusable(String why, String remedy);

    abstract FaultException damaged(long offset, String how);

    @Override
    public abstract void close();

    /** Does some reading, which may find the bytes at about this offset not to be as they should. */
    final <T> T at(long offset, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (MalformedException e) {
            throw damaged(offset, String.valueOf(e.getMessage()));
        }
    }
}
