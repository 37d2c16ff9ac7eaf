package dev.tailrace.spi.source;

import java.util.List;

/** The files of a source's log, on whatever machine they lie. It is safe for use by many threads. */
public interface LogFiles extends AutoCloseable {
    /** The regular files of a folder, in no order. */
    List<Entry> list(String folder);

    /** Opens one of a folder's files at an offset, which is not past its end. */
    Tail open(String folder, String name, long offset);

    /** Cuts every tail, so that a thread blocked on one fails at once. */
    @Override
    void close();

    /** A file, and how long it was when it was listed. */
    record Entry(String name, long bytes) {}

    /** A file that may still be growing. It belongs to one thread. */
    interface Tail extends AutoCloseable {
        /**
         * Reads the bytes that come next.
         *
         * @param waitMillis how long to wait for the file to grow, when all of it has been read
         * @return how many were read; 0 only when the file had no more at some time during this call
         */
        int read(byte[] buffer, int offset, int length, int waitMillis);

        /**
         * Reads any part as it is now, for a file that is written in place. A tail that peeks is not also read.
         *
         * @return how many were read, which may be fewer than there are; 0 at the file's end
         */
        int peek(long position, byte[] buffer, int offset, int length);

        @Override
        void close();
    }
}
