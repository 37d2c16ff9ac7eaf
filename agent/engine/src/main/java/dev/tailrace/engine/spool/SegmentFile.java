package dev.tailrace.engine.spool;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * One file of a spool. It belongs to one thread.
 *
 * <pre>
 * file   version: u8 | its complement: u8 | "SP" | salt: 32 bytes | the position before its first frame | frame ...
 * frame  length of the body: i32 | more: u8 | end position, empty when open | sealed body | tag: 16 bytes
 * </pre>
 *
 * The file's key is the HMAC-SHA-256 of its header under the agent's key. A frame is sealed with AES-256-GCM, with its offset
 * as the nonce and its header as associated data. A file is never written again once it has been closed, so no nonce recurs.
 */
final class SegmentFile implements AutoCloseable {
    private static final byte VERSION = 1;
    private static final byte[] MAGIC = {'S', 'P'};
    private static final int SALT_BYTES = 32;
    private static final int TAG_BYTES = 16;
    private static final int FILE_PREFIX_BYTES = 2 + MAGIC.length + SALT_BYTES;
    private static final int FRAME_PREFIX_BYTES = Integer.BYTES + 1;

    /**
     * The JVM uses the processor's AES instructions, which are fifty times as fast, only in methods that have been called thousands
     * of times. With one call for each frame, that would take hundreds of megabytes.
     */
    private static final int STEP_BYTES = 1024;

    private static final SecureRandom RANDOM = new SecureRandom();

    /** The bytes are not what was written. */
    static final class DamageException extends IOException {
        DamageException(String what) {
            super(what);
        }
    }

    /** A frame's place and what can be known of it without the key. */
    record Header(
            long offset,
            int length,
            int bodyLength,
            boolean more,
            @Nullable Position end) {
        long next() {
            return offset + length + bodyLength + TAG_BYTES;
        }
    }

    private final Disk.File channel;
    private final Position start;
    private final int firstOffset;
    private final SecretKey key;
    private final Cipher cipher;
    private final Bytes buffer = new Bytes(Frame.BUFFER_BYTES);

    private SegmentFile(Disk.File channel, SecretKey agentKey, Bytes header) {
        this.channel = channel;
        start = Position.readFrom(header.view().position(FILE_PREFIX_BYTES));
        firstOffset = header.size();
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(agentKey.getEncoded(), mac.getAlgorithm()));
            mac.update(header.view());
            key = new SecretKeySpec(mac.doFinal(), "AES");
            cipher = Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has these algorithms", e);
        }
    }

    static SegmentFile create(SpoolSettings settings, long number, Position start) throws IOException {
        byte[] salt = new byte[SALT_BYTES];
        RANDOM.nextBytes(salt);
        Bytes header = new Bytes(0)
                .putByte(VERSION)
                .putByte(~VERSION)
                .put(MAGIC, 0, MAGIC.length)
                .put(salt, 0, salt.length);
        start.writeTo(header);
        Disk.File channel = settings.disk().create(settings.path(number));
        try {
            write(channel, header, 0);
            channel.sync();
            settings.disk().syncFolder(settings.folder());
            return new SegmentFile(channel, settings.key(), header);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    static SegmentFile open(SpoolSettings settings, long number) throws IOException {
        Path path = settings.path(number);
        Disk.File channel = settings.disk().open(path);
        try {
            Bytes header = new Bytes(0);
            readWithPosition(channel, header, 0, FILE_PREFIX_BYTES);
            byte[] bytes = header.array();
            // The complement tells a later format from a flipped bit.
            if (bytes[0] < 1
                    || bytes[1] != ~bytes[0]
                    || !Arrays.equals(bytes, 2, 2 + MAGIC.length, MAGIC, 0, MAGIC.length)) {
                throw new DamageException("it is not a spool file");
            }
            if (bytes[0] > VERSION) {
                throw PipelineFault.FORMAT_TOO_NEW.exception(
                        path + " has format " + bytes[0] + ", and this agent reads format " + VERSION + ".");
            }
            return new SegmentFile(channel, settings.key(), header);
        } catch (IOException | FaultException e) {
            channel.close();
            throw e;
        }
    }

    Position start() {
        return start;
    }

    int firstOffset() {
        return firstOffset;
    }

    /** Returns the offset after the frame. */
    long append(Frame frame, long offset) throws IOException {
        Bytes body = frame.body();
        buffer.putInt(body.size()).putByte(frame.more() ? 1 : 0);
        Position end = frame.end();
        if (end == null) {
            buffer.putShort(0);
        } else {
            end.writeTo(buffer);
        }
        int headerLength = buffer.extend(body.size() + TAG_BYTES);
        try {
            begin(Cipher.ENCRYPT_MODE, offset, headerLength);
            seal(body, headerLength);
            write(channel, buffer, offset);
            return offset + buffer.size();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot seal a frame", e);
        } finally {
            buffer.clear();
        }
    }

    void sync() throws IOException {
        channel.sync();
    }

    long size() throws IOException {
        return channel.size();
    }

    /** Durably drops all from an offset on. */
    void cut(long offset) throws IOException {
        channel.truncate(offset);
        channel.sync();
    }

    /** Reads a header, which only {@link #read} can prove. */
    Header header(long offset) throws IOException {
        Bytes header = new Bytes(0);
        readWithPosition(channel, header, offset, FRAME_PREFIX_BYTES);
        ByteBuffer fields = header.view();
        int bodyLength = fields.getInt();
        boolean more = fields.get() != 0;
        Position end = fields.remaining() == Short.BYTES ? null : Position.readFrom(fields);
        if (bodyLength <= 0) {
            throw new DamageException("the frame at byte " + offset + " has no length");
        }
        return new Header(offset, header.size(), bodyLength, more, end);
    }

    /** Returns the offset after the frame. */
    long read(long offset, int maxBodyBytes, Frame into) throws IOException {
        Header header = header(offset);
        if (header.bodyLength() > maxBodyBytes) {
            throw new DamageException("the frame at byte " + offset + " is larger than any that this agent writes");
        }
        try {
            read(channel, buffer, offset, (int) (header.next() - offset));
            Bytes body = into.body();
            body.clear();
            body.extend(header.bodyLength());
            begin(Cipher.DECRYPT_MODE, offset, header.length());
            cipher.doFinal(buffer.array(), header.length(), header.bodyLength() + TAG_BYTES, body.array(), 0);
            into.mark(header.end(), header.more(), false);
            return header.next();
        } catch (GeneralSecurityException e) {
            throw new DamageException("the frame at byte " + offset + " fails its seal");
        } finally {
            buffer.clear();
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void seal(Bytes body, int into) throws GeneralSecurityException {
        int read = 0;
        int written = into;
        for (; body.size() - read > STEP_BYTES; read += STEP_BYTES) {
            written += cipher.update(body.array(), read, STEP_BYTES, buffer.array(), written);
        }
        cipher.doFinal(body.array(), read, body.size() - read, buffer.array(), written);
    }

    private void begin(int mode, long offset, int headerLength) throws GeneralSecurityException {
        byte[] nonce = new byte[12];
        Bytes.setLong(nonce, 4, offset);
        cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
        cipher.updateAAD(buffer.array(), 0, headerLength);
    }

    private static void readWithPosition(Disk.File channel, Bytes into, long offset, int prefixBytes)
            throws IOException {
        read(channel, into, offset, prefixBytes + Short.BYTES);
        read(channel, into, offset + into.size(), Bytes.getShort(into.array(), prefixBytes));
    }

    private static void read(Disk.File channel, Bytes into, long offset, int length) throws IOException {
        int base = into.extend(length);
        int count = channel.read(offset, into.array(), base, length);
        if (count < length) {
            throw new DamageException("it ends early, at byte " + (offset + count));
        }
    }

    private static void write(Disk.File channel, Bytes bytes, long offset) throws IOException {
        channel.write(offset, bytes.array(), 0, bytes.size());
    }
}
