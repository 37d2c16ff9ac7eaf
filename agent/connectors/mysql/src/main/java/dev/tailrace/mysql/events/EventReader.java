package dev.tailrace.mysql.events;

import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.source.Allowance;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into events, verifies their checksums, and unpacks MySQL's compressed transactions as they arrive.
 *
 * <pre>
 * seconds: u32 | type: u8 | server: u32 | length of all: u32 | offset of the next: u32 | flags: u16 | body | CRC-32, if the file has them
 * </pre>
 */
final class EventReader implements AutoCloseable {
    static final int HEADER_BYTES = 19;
    private static final int TYPE_AT = 4;
    private static final int LENGTH_AT = 9;
    private static final int NEXT_AT = 13;
    private static final int FLAGS_AT = 17;
    private static final int IN_USE = 0x01;
    private static final int CHECKSUM_BYTES = 4;
    private static final int VERSION_BYTES = 50;
    private static final int KEPT_BYTES = 64 * 1024;

    /** An event itself, and the room that its old row and its new row are given. */
    private static final long COPIES = 4;

    /** The fields that stand before a compressed transaction. */
    private static final int COMPRESSION = 2;

    private static final int UNCOMPRESSED_BYTES = 3;
    private static final int ZSTD = 0;
    private static final int NOT_COMPRESSED = 255;

    private final InputStream in;
    private final int maxEventBytes;
    private final byte[] header = new byte[HEADER_BYTES];
    private final byte[] innerHeader = new byte[HEADER_BYTES];
    private final byte[] scratch = new byte[8192];
    private final Bytes kept = new Bytes(KEPT_BYTES);
    private final CRC32 checksum = new CRC32();
    private final Body body = new Body();

    private Allowance allowance = Allowance.UNSHARED;
    private boolean hasChecksums;
    private boolean mariaDb;
    private boolean inUse;
    private @Nullable Event description;
    private @Nullable Event latest;
    private @Nullable InputStream payload;
    private long payloadLeft;
    private long expectedStart;

    /** The bytes are not an event. */
    static final class DamagedException extends IOException {
        DamagedException(String how) {
            super(how);
        }
    }

    EventReader(InputStream in, int maxEventBytes) {
        this.in = in;
        this.maxEventBytes = Math.max(KEPT_BYTES, maxEventBytes);
    }

    void takeTurns(Allowance allowance) {
        this.allowance = allowance;
    }

    /** Whether the next event comes from the compressed transaction that held the last. */
    boolean isInsidePayload() {
        return payload != null;
    }

    /** Of the latest event in the stream itself. */
    long length() {
        return Fields.little(header, LENGTH_AT, Integer.BYTES);
    }

    /** The low 32 bits of the offset at which that event ends in its file, or 0. */
    long nextOffset() {
        return Fields.little(header, NEXT_AT, Integer.BYTES);
    }

    /** Whether the file's description said that the server had not closed it. */
    boolean isInUse() {
        return inUse;
    }

    @Nullable
    Event description() {
        return description;
    }

    /** The last event whose body was read, even if it then failed its checksum. Null while the next is being read. */
    @Nullable
    Event latest() {
        return latest;
    }

    /** Has the next header prove that an event begins at this offset. Else its length is noise, and would be waited for. */
    void expectAt(long offset) {
        expectedStart = offset;
    }

    Event read() throws IOException {
        latest = null;
        if (payload != null) {
            return readInner(payload);
        }
        readFully(in, header, 0, HEADER_BYTES);
        if (expectedStart != 0 && (int) (expectedStart + length()) != (int) nextOffset()) {
            throw new DamagedException("has no event that begins there");
        }
        expectedStart = 0;
        int type = header[TYPE_AT] & 0xFF;
        boolean describes = type == EventTypes.FORMAT_DESCRIPTION;
        if (describes) {
            // The server clears this flag in place, so the checksum leaves it out.
            inUse = (header[FLAGS_AT] & IN_USE) != 0;
            header[FLAGS_AT] = (byte) (header[FLAGS_AT] & ~IN_USE);
        }
        checksum.reset();
        checksum.update(header);
        body.left = length() - HEADER_BYTES - (hasChecksums || describes ? CHECKSUM_BYTES : 0);
        if (type == EventTypes.TRANSACTION_PAYLOAD) {
            return readInner(openPayload());
        }
        Event event = readEvent(header, body, body.left);
        if (describes) {
            describe(event);
            description = event.copy();
        }
        verify(describes);
        return event;
    }

    @Override
    public void close() {
        try {
            if (payload != null) {
                payload.close();
            }
        } catch (IOException e) {
            // It only gives memory back.
        }
        payload = null;
    }

    private Event readEvent(byte[] head, InputStream from, long length) throws IOException {
        if (length < 0) {
            throw new DamagedException("has an event that is shorter than its header");
        }
        boolean whole = length <= maxEventBytes;
        int keep = whole ? (int) length : KEPT_BYTES;
        kept.clear();
        allowance.hold(COPIES * keep);
        kept.extend(keep);
        readFully(from, kept.array(), 0, keep);
        pass(from, length - keep);
        latest = new Event(
                head[TYPE_AT] & 0xFF,
                Fields.little(head, 0, Integer.BYTES),
                Fields.little(head, TYPE_AT + 1, Integer.BYTES),
                (int) Fields.little(head, FLAGS_AT, Short.BYTES),
                kept.array(),
                0,
                keep,
                whole,
                mariaDb);
        return latest;
    }

    /** A description begins with the log's version and the server's, and ends with the kind of checksum. */
    private void describe(Event event) throws DamagedException {
        Fields fields = event.body();
        if (fields.remaining() <= Short.BYTES + VERSION_BYTES || fields.u16() != 4) {
            throw new DamagedException("is not in version 4 of the format");
        }
        mariaDb = fields.text(VERSION_BYTES).contains("MariaDB");
        hasChecksums = event.bytes()[event.length() - 1] == 1;
    }

    private void verify(boolean describes) throws IOException {
        if (hasChecksums || describes) {
            readFully(in, scratch, 0, CHECKSUM_BYTES);
        }
        if (hasChecksums && Fields.little(scratch, 0, CHECKSUM_BYTES) != checksum.getValue()) {
            throw new DamagedException("has an event that fails its checksum");
        }
    }

    /** Each field is a number, a length and a value, all length-encoded. The number 0 ends them. */
    private InputStream openPayload() throws IOException {
        long compression = NOT_COMPRESSED;
        payloadLeft = -1;
        for (long field = packed(); field != 0; field = packed()) {
            long length = packed();
            if (field == COMPRESSION) {
                compression = packed();
            } else if (field == UNCOMPRESSED_BYTES) {
                payloadLeft = packed();
            } else {
                pass(body, length);
            }
        }
        if (compression == NOT_COMPRESSED) {
            payloadLeft = body.left;
        } else if (compression != ZSTD) {
            throw new DamagedException("has a transaction that is compressed in an unknown way");
        }
        payload = compression == ZSTD ? new ZstdInputStreamNoFinalizer(body) : body;
        return payload;
    }

    /** The checksum is verified before the last event, the commit, is given out. */
    private Event readInner(InputStream from) throws IOException {
        try {
            readFully(from, innerHeader, 0, HEADER_BYTES);
            long length = Fields.little(innerHeader, LENGTH_AT, Integer.BYTES);
            Event event = readEvent(innerHeader, from, length - HEADER_BYTES);
            payloadLeft -= length;
            if (payloadLeft <= 0) {
                close();
                pass(body, body.left);
                verify(false);
            }
            return event;
        } catch (ZstdIOException | EOFException e) {
            if (e instanceof EOFException && body.left > 0) {
                throw e;
            }
            throw new DamagedException("has a compressed transaction that cannot be unpacked");
        }
    }

    private long packed() throws IOException {
        readFully(body, scratch, 0, 1);
        int first = scratch[0] & 0xFF;
        int length = first == 0xFC ? 2 : first == 0xFD ? 3 : first == 0xFE ? 8 : 0;
        readFully(body, scratch, 0, length);
        return length == 0 ? first : Fields.little(scratch, 0, length);
    }

    private void pass(InputStream from, long length) throws IOException {
        for (long left = length; left > 0; left -= scratch.length) {
            readFully(from, scratch, 0, (int) Math.min(left, scratch.length));
        }
    }

    private static void readFully(InputStream from, byte[] into, int offset, int length) throws IOException {
        if (from.readNBytes(into, offset, length) < length) {
            throw new EOFException();
        }
    }

    /** The rest of the current event's body, which goes into the checksum as it is read. */
    private final class Body extends InputStream {
        long left;

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (left <= 0) {
                return -1;
            }
            int count = in.read(into, offset, (int) Math.min(length, left));
            if (count < 0) {
                throw new EOFException();
            }
            checksum.update(into, offset, count);
            left -= count;
            return count;
        }
    }
}
