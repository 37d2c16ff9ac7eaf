package dev.tailrace.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.spi.changes.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Messages for the server, gathered until they are worth a write. A large value goes to the socket from where it lies. */
public final class Outbox {
    private static final int WRITE_BYTES = 64 * 1024;

    /** A shorter run is not worth a write of its own. */
    private static final int LENT_BYTES = 4 * 1024;

    /** Bytes of the open message that are still their owner's, and belong at this offset. */
    private record Loan(int at, ByteBuffer value) {}

    private final OutputStream out;
    private final List<Loan> loans = new ArrayList<>();
    private long lentBytes;
    private final Bytes bytes = new Bytes(4 * WRITE_BYTES);
    private int lengthAt;

    public Outbox(OutputStream out) {
        this.out = out;
    }

    /** Appends text that ends in a zero byte. */
    public static Bytes putString(Bytes out, String text) {
        byte[] encoded = text.getBytes(UTF_8);
        return out.put(encoded, 0, encoded.length).putByte(0);
    }

    /** Opens a message, whose body the caller appends to the result. */
    public Bytes begin(char kind) {
        lengthAt = bytes.putByte(kind).extend(Integer.BYTES);
        return bytes;
    }

    /** What has been appended, but for large runs. */
    Bytes body() {
        return bytes;
    }

    public Outbox putByte(int value) {
        bytes.putByte(value);
        return this;
    }

    public Outbox putShort(int value) {
        bytes.putShort(value);
        return this;
    }

    public Outbox putInt(int value) {
        bytes.putInt(value);
        return this;
    }

    public Outbox putLong(long value) {
        bytes.putLong(value);
        return this;
    }

    public Outbox putText(String text) {
        bytes.putText(text);
        return this;
    }

    /** Appends bytes, which must stay as they are until the message {@link #end}s. A large run makes the outbox full. */
    public Outbox put(byte[] source, int from, int length) {
        if (size() + length < 2 * WRITE_BYTES || length < LENT_BYTES) {
            bytes.put(source, from, length);
        } else {
            loans.add(new Loan(bytes.size(), ByteBuffer.wrap(source, from, length)));
            lentBytes += length;
        }
        return this;
    }

    public void end() throws IOException {
        Bytes.setInt(bytes.array(), lengthAt, Math.toIntExact(size() - lengthAt));
        if (isFull()) {
            flush();
        }
    }

    /** How much waits to be written. */
    public long size() {
        return bytes.size() + lentBytes;
    }

    public boolean isFull() {
        return size() >= WRITE_BYTES;
    }

    public void flush() throws IOException {
        try {
            int from = 0;
            for (Loan loan : loans) {
                out.write(bytes.array(), from, loan.at() - from);
                out.write(
                        loan.value().array(),
                        loan.value().position(),
                        loan.value().remaining());
                from = loan.at();
            }
            out.write(bytes.array(), from, bytes.size() - from);
            out.flush();
        } finally {
            bytes.clear();
            loans.clear();
            lentBytes = 0;
        }
    }
}
