package dev.tailrace.connectors.jdbc;

import java.io.IOException;
import java.io.InputStream;

/**
 * Reads a socket in bulk for the TLS above it, which would ask twice for each record. A source sends each change as a record of its
 * own, and its window opens only when the kernel's buffer is emptied. This buffer grows only on a connection that fills it.
 */
final class ReadAhead extends InputStream {
    private static final int FIRST_BYTES = 4 * 1024;
    private static final int MOST_BYTES = 128 * 1024;

    private final InputStream in;
    private byte[] buffer = new byte[FIRST_BYTES];
    private int next;
    private int limit;

    ReadAhead(InputStream in) {
        this.in = in;
    }

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(buffer[next++]) : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, limit - next);
        System.arraycopy(buffer, next, bytes, offset, count);
        next += count;
        return count;
    }

    @Override
    public int available() throws IOException {
        return limit - next + in.available();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean fill() throws IOException {
        if (next == limit) {
            if (limit == buffer.length && limit < MOST_BYTES) {
                buffer = new byte[2 * limit];
            }
            int count = in.read(buffer, 0, buffer.length);
            next = 0;
            limit = Math.max(0, count);
        }
        return next < limit;
    }
}
