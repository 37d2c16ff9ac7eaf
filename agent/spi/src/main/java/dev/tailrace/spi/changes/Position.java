package dev.tailrace.spi.changes;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A point between two commits in a source's log. All that was committed before it is on one side, and nothing else is.
 * A connector chooses the bytes so that their unsigned order is the log's order. It may add a witness, by which it can later
 * tell that the log is still the same one. That is stored with the position, and has no part in order or equality.
 */
public final class Position implements Comparable<Position> {
    private static final byte[] NONE = {};
    private static final Pattern TEXT = Pattern.compile("(?:\\p{XDigit}{2})++(?::(?:\\p{XDigit}{2})++)?");

    private final byte[] bytes;
    private final byte[] witness;

    private Position(byte[] bytes, byte[] witness) {
        this.bytes = bytes;
        this.witness = witness;
    }

    public static Position of(byte[] bytes, int offset, int length) {
        return new Position(Arrays.copyOfRange(bytes, offset, offset + length), NONE);
    }

    /** A position in a log that is addressed by one unsigned number. */
    public static Position of(long number) {
        byte[] bytes = new byte[Long.BYTES];
        Bytes.setLong(bytes, 0, number);
        return new Position(bytes, NONE);
    }

    /** The reverse of {@link #toString}. */
    @JsonCreator
    public static Position parse(String hex) {
        if (!TEXT.matcher(hex).matches()) {
            throw malformed();
        }
        String[] parts = hex.split(":", -1);
        return new Position(
                HexFormat.of().parseHex(parts[0]),
                parts.length > 1 ? HexFormat.of().parseHex(parts[1]) : NONE);
    }

    /** For a connector that finds the bytes or the witness not to be as it writes them. */
    public static FaultException malformed() {
        return PipelineFault.POSITION_MALFORMED.exception("A position in the source's log cannot be read.");
    }

    public Position withWitness(byte[] witness) {
        return new Position(bytes, witness.clone());
    }

    /** Empty when it has none. */
    public byte[] witness() {
        return witness.clone();
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    /** The reverse of {@link #of(long)}. */
    public long number() {
        if (bytes.length < Long.BYTES) {
            throw malformed();
        }
        return Bytes.getLong(bytes, 0);
    }

    public boolean isBefore(Position other) {
        return compareTo(other) < 0;
    }

    /** Appends a 16-bit length of all that follows, a 16-bit length of the bytes, those, and the witness. */
    public void writeTo(Bytes out) {
        if (Short.BYTES + bytes.length + witness.length > 0xffff) {
            throw PipelineFault.POSITION_MALFORMED.exception(
                    "A position in the source's log takes " + (bytes.length + witness.length)
                            + " bytes, and 65,533 is the most that can be stored.",
                    "Report the fault with the source's version.");
        }
        out.putShort(Short.BYTES + bytes.length + witness.length).putShort(bytes.length);
        out.put(bytes, 0, bytes.length).put(witness, 0, witness.length);
    }

    public static Position readFrom(ByteBuffer in) {
        int all = Short.toUnsignedInt(in.getShort()) - Short.BYTES;
        // A damaged length is for whoever proves the bytes to find.
        byte[] bytes = new byte[Math.max(0, Math.min(all, all < 0 ? 0 : Short.toUnsignedInt(in.getShort())))];
        byte[] witness = new byte[Math.max(0, all - bytes.length)];
        in.get(bytes).get(witness);
        return new Position(bytes, witness);
    }

    @Override
    public int compareTo(Position other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Position position && Arrays.equals(bytes, position.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @JsonValue
    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes)
                + (witness.length == 0 ? "" : ":" + HexFormat.of().formatHex(witness));
    }
}
