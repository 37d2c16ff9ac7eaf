package dev.tailrace.relay.link;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import dev.tailrace.spi.changes.Bytes;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Arrays;

/**
 * What passes on a link after the {@link Greeting}.
 *
 * <pre>
 * kind: u8 | channel: i32 | number: i32 | for DATA, length: i32 | bytes
 * </pre>
 *
 * The number of a DATA is the size of its block, and its bytes are one Zstandard frame unless they are as many as that.
 */
final class Packet {
    /** Only the apply agent opens a channel. */
    static final byte OPEN = 'O';

    static final byte DATA = 'D';

    /** Lets the other end send so many more bytes, counted by {@link #cost}. */
    static final byte CREDIT = 'R';

    /** Ends a channel both ways. What was sent before it is still read. */
    static final byte CLOSE = 'C';

    static final byte HEARTBEAT = 'H';

    static final int BLOCK_BYTES = 128 * 1024;

    private static final int HEADER_BYTES = 1 + 3 * Integer.BYTES;

    /** What a waiting packet takes on the heap besides its bytes. */
    private static final int OVERHEAD_BYTES = 64;

    private static final int SMALLEST_COMPRESSED_BYTES = 256;

    /** The fastest that still codes by entropy. A link is rarely slow enough to pay for more. */
    private static final int LEVEL = 1;

    private static final byte[] NONE = {};

    final byte kind;
    final int channel;
    final int number;
    private final byte[] bytes;

    private Packet(byte kind, int channel, int number, byte[] bytes) {
        this.kind = kind;
        this.channel = channel;
        this.number = number;
        this.bytes = bytes;
    }

    static Packet signal(byte kind, int channel, int number) {
        return new Packet(kind, channel, number, NONE);
    }

    static Packet data(int channel, Bytes block) {
        int size = block.size();
        if (size >= SMALLEST_COMPRESSED_BYTES) {
            byte[] packed = new byte[(int) Zstd.compressBound(size)];
            long length = Zstd.compressByteArray(packed, 0, packed.length, block.array(), 0, size, LEVEL);
            if (length < size) {
                return new Packet(DATA, channel, size, Arrays.copyOf(packed, (int) length));
            }
        }
        return new Packet(DATA, channel, size, Arrays.copyOf(block.array(), size));
    }

    static Packet readFrom(DataInputStream in) throws IOException {
        byte kind = in.readByte();
        int channel = in.readInt();
        int number = in.readInt();
        if (kind != DATA) {
            return signal(kind, channel, number);
        }
        int length = in.readInt();
        if (length <= 0 || length > number || number > BLOCK_BYTES) {
            throw new ProtocolException("a block has an impossible size");
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return new Packet(DATA, channel, number, bytes);
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeByte(kind);
        out.writeInt(channel);
        out.writeInt(number);
        if (kind == DATA) {
            out.writeInt(bytes.length);
            out.write(bytes);
        }
    }

    byte[] block() throws ProtocolException {
        if (bytes.length == number) {
            return bytes;
        }
        byte[] block = new byte[number];
        try {
            if (Zstd.decompressByteArray(block, 0, number, bytes, 0, bytes.length) == number) {
                return block;
            }
        } catch (ZstdException e) {
            // It is told as a block of the wrong size is.
        }
        throw new ProtocolException("a block cannot be decompressed");
    }

    int cost() {
        return OVERHEAD_BYTES + bytes.length;
    }

    int wireBytes() {
        return HEADER_BYTES + bytes.length;
    }

    int plainBytes() {
        return HEADER_BYTES + number;
    }
}
