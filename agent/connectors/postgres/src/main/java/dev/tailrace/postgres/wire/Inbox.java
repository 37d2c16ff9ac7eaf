package dev.tailrace.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.source.Allowance;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.Arrays;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * The server's messages, read in bulk into one buffer. A message's body is valid until the next call that reads.
 *
 * <pre>
 * kind: u8 | length, itself included: i32 | body
 * </pre>
 */
public final class Inbox {
    private static final int HEADER_BYTES = 1 + Integer.BYTES;
    public static final int BUFFER_BYTES = 128 * 1024;

    /** How much of an oversized message is read, to tell what it is about. */
    private static final int GLIMPSE_BYTES = 64;

    /** A message is larger than allowed. The body holds its first bytes, and nothing more can be read. */
    public static final class OversizedException extends IOException {
        private final int bytes;
        private final int limit;

        OversizedException(int bytes, int limit) {
            this.bytes = bytes;
            this.limit = limit;
        }

        public FaultException fault(String table) {
            return PipelineFault.ROW_TOO_LARGE.exception(
                    "A row of " + table + " takes " + bytes + " bytes, and the limit is " + limit + ".");
        }
    }

    /** Judges a CopyData message by the first bytes of its body. */
    @FunctionalInterface
    public interface Glimpse {
        boolean test(byte[] bytes, int offset, int length);
    }

    private final InputStream in;
    private final int maxMessageBytes;
    private byte[] buffer = new byte[0];
    private Allowance allowance = Allowance.UNSHARED;
    private Glimpse unwanted = (bytes, offset, length) -> false;

    /** How much has yet to come of a message that is being passed over. */
    private long unread;

    private int next;
    private int limit;
    private int body;

    public Inbox(InputStream in, int maxMessageBytes) {
        this.in = in;
        this.maxMessageBytes = maxMessageBytes;
    }

    /** The allowance is told the size of each buffer before that is made, and so also when a large one has been let go. */
    public void takeTurns(Allowance allowance) {
        this.allowance = allowance;
    }

    /** Has {@link #fill} drop such messages as they arrive, when they are larger than its usual buffer. The limit is then no less than that. */
    public void passOver(Glimpse unwanted) {
        this.unwanted = unwanted;
    }

    /** Whether {@link #take} would return without reading. */
    public boolean hasMessage() {
        return limit - next >= HEADER_BYTES && limit - next - 1 >= length();
    }

    /** Whether more is to come of a message that it drops. */
    public boolean isPassingOver() {
        return unread > 0;
    }

    /** Reads once from the socket, and returns how many bytes came. A time-out loses nothing. */
    public int fill() throws IOException {
        if (limit - next >= HEADER_BYTES + GLIMPSE_BYTES && isUnwanted()) {
            unread = 1L + length() - (limit - next);
            next = limit;
        }
        int held = limit - next;
        int needed = BUFFER_BYTES;
        if (held >= HEADER_BYTES + GLIMPSE_BYTES) {
            checkLength();
            needed = Math.max(needed, 1 + length());
        }
        if (next > 0 || needed != buffer.length) {
            if (Math.max(needed, held) == buffer.length) {
                System.arraycopy(buffer, next, buffer, 0, held);
            } else {
                buffer = Arrays.copyOfRange(buffer, next, limit);
                allowance.hold(needed);
                buffer = Arrays.copyOf(buffer, Math.max(needed, held));
            }
            next = 0;
            limit = held;
        }
        int count = in.read(buffer, limit, buffer.length - limit);
        if (count < 0) {
            throw new EOFException();
        }
        limit += count;
        int dropped = (int) Math.min(unread, count);
        unread -= dropped;
        next += dropped;
        return count;
    }

    /** Moves to the next message, waiting for it, and returns its kind. */
    public byte take() throws IOException {
        while (!hasMessage()) {
            fill();
        }
        checkLength();
        byte kind = buffer[next];
        body = next + HEADER_BYTES;
        next += 1 + length();
        return kind;
    }

    public byte[] bytes() {
        return buffer;
    }

    public int body() {
        return body;
    }

    public int end() {
        return next;
    }

    /** The body of an ErrorResponse, as the driver would have thrown it. */
    public SQLException error() {
        return new PSQLException(new ServerErrorMessage(new String(buffer, body, next - body, UTF_8)), false);
    }

    private boolean isUnwanted() {
        return buffer[next] == 'd'
                && length() >= BUFFER_BYTES
                && unwanted.test(buffer, next + HEADER_BYTES, GLIMPSE_BYTES);
    }

    private int length() {
        return Bytes.getInt(buffer, next + 1);
    }

    private void checkLength() throws IOException {
        int length = length();
        if (length < Integer.BYTES) {
            throw new IOException("A message has no length");
        }
        if (length > maxMessageBytes) {
            body = next + HEADER_BYTES;
            throw new OversizedException(length, maxMessageBytes);
        }
    }
}
