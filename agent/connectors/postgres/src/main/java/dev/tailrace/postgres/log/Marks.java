package dev.tailrace.postgres.log;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tailrace.spi.target.Crossing;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A {@linkplain Crossing#mark mark} is a transactional logical message with a prefix of its own. Anyone may log other messages.
 *
 * <pre>
 * 'M' | transactional: u8 | position: u64 | prefix, ending in a zero byte | length: i32 | content
 * </pre>
 */
public final class Marks {
    public static final String PREFIX = "tailrace.mark";

    private static final ByteBuffer ENDED_PREFIX = ByteBuffer.wrap((PREFIX + "\0").getBytes(US_ASCII));

    private Marks() {}

    /** Reads a transactional message after its kind, and returns null for one that is no mark. */
    public static @Nullable String read(ByteBuffer message) {
        message.get();
        message.getLong();
        int size = ENDED_PREFIX.remaining();
        if (message.remaining() < size
                || !message.slice(message.position(), size).equals(ENDED_PREFIX)) {
            return null;
        }
        int length = message.position(message.position() + size).getInt();
        if (length != message.remaining()) {
            throw new BufferUnderflowException();
        }
        return length > Crossing.MAX_MARK_CHARACTERS
                ? null
                : new String(message.array(), message.arrayOffset() + message.position(), length, US_ASCII);
    }
}
