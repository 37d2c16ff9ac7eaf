package dev.tailrace.mysql.events;

import dev.tailrace.mysql.values.Fields;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A view of one event, which lasts until the next is read.
 *
 * @param seconds when its statement began, since 1970
 * @param whole false when it was over the limit, and only the start of its body was kept
 * @param mariaDb whether MariaDB wrote it
 */
@SuppressWarnings("ArrayRecordComponent") // It is a view, and is never compared.
public record Event(
        int type,
        long seconds,
        long serverId,
        int flags,
        byte[] bytes,
        int offset,
        int length,
        boolean whole,
        boolean mariaDb) {
    private static final int IGNORABLE = 0x80;

    /** All between the header and the checksum. */
    public Fields body() {
        return new Fields().wrap(bytes, offset, length);
    }

    /** Whether the server says that a reader who does not know it may pass over it. */
    public boolean isIgnorable() {
        return (flags & IGNORABLE) != 0;
    }

    /** Its header and its body as in a binlog, cut to a limit, with 0 for the next event's offset and no checksum. */
    public byte[] encode(int limit) {
        int kept = Math.min(length, limit - EventReader.HEADER_BYTES);
        return ByteBuffer.allocate(EventReader.HEADER_BYTES + kept)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt((int) seconds)
                .put((byte) type)
                .putInt((int) serverId)
                .putInt(EventReader.HEADER_BYTES + length)
                .putInt(0)
                .putShort((short) flags)
                .put(bytes, offset, kept)
                .array();
    }

    /** One that lasts. */
    public Event copy() {
        return new Event(
                type,
                seconds,
                serverId,
                flags,
                Arrays.copyOfRange(bytes, offset, offset + length),
                0,
                length,
                whole,
                mariaDb);
    }
}
