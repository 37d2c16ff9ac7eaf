package dev.tailrace.mysql.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.values.DateFields;
import dev.tailrace.spi.values.Decimals;
import dev.tailrace.spi.values.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns a target's values back into the logical types of its source's columns. Each way undoes one of a writer's encoders. */
public final class SourceValues {
    private static final int UUID_BYTES = 16;

    private SourceValues() {}

    /** What it returns finds a value unreadable when no value of the source's type would have been stored so. */
    public static ValueReader reader(ValueReader reader, LogicalType stored, LogicalType source) {
        ValueReader turn = stored == source ? null : turn(stored, source);
        if (turn == null) {
            return reader;
        }
        Bytes value = new Bytes(Byte.MAX_VALUE);
        return (bytes, offset, length, out) -> {
            value.clear();
            reader.read(bytes, offset, length, value);
            turn.read(value.array(), 0, value.size(), out);
        };
    }

    /** Null where the two types are encoded alike. */
    private static @Nullable ValueReader turn(LogicalType stored, LogicalType source) {
        return switch (source) {
            case BOOLEAN ->
                (value, at, length, out) -> out.putByte((int) within(integer(stored, value, at, length), 0, 1));
            case INT16 ->
                (value, at, length, out) -> out.putShort(
                        (int) within(integer(stored, value, at, length), Short.MIN_VALUE, Short.MAX_VALUE));
            case INT32 ->
                (value, at, length, out) -> out.putInt(
                        (int) within(integer(stored, value, at, length), Integer.MIN_VALUE, Integer.MAX_VALUE));
            case INT64 -> (value, at, length, out) -> out.putLong(integer(stored, value, at, length));
            case DECIMAL ->
                (value, at, length, out) -> {
                    byte[] digits =
                            Long.toString(integer(stored, value, at, length)).getBytes(UTF_8);
                    Decimals.fromText(digits, 0, digits.length, out);
                };
            case FLOAT32 ->
                (value, at, length, out) -> {
                    double number = Double.longBitsToDouble(Bytes.getLong(value, at));
                    require((double) (float) number == number);
                    out.putInt(Float.floatToRawIntBits((float) number));
                };
            case FLOAT64 ->
                (value, at, length, out) ->
                        out.putLong(Double.doubleToRawLongBits(Float.intBitsToFloat(Bytes.getInt(value, at))));
            case TIME ->
                (value, at, length, out) -> out.putLong(within(Bytes.getLong(value, at), 0, DateFields.MICROS_PER_DAY));
            case BITS -> SourceValues::bits;
            case TEXT ->
                stored == LogicalType.UUID
                        ? (value, at, length, out) -> {
                            byte[] text = new UUID(Bytes.getLong(value, at), Bytes.getLong(value, at + Long.BYTES))
                                    .toString()
                                    .getBytes(UTF_8);
                            out.put(text, 0, text.length);
                        }
                        : null;
            case UUID ->
                stored == LogicalType.TEXT
                        ? SourceValues::uuid
                        : (value, at, length, out) -> {
                            require(length == UUID_BYTES);
                            out.put(value, at, length);
                        };
            default -> null;
        };
    }

    private static long integer(LogicalType stored, byte[] value, int at, int length) {
        return switch (stored) {
            case INT16 -> (short) Bytes.getShort(value, at);
            case INT32 -> Bytes.getInt(value, at);
            case INT64 -> Bytes.getLong(value, at);
            case BITS ->
                Fields.big(value, at + Integer.BYTES, length - Integer.BYTES) >>> (-Bytes.getInt(value, at) & 7);
            default -> {
                Bytes digits = new Bytes(0);
                Decimals.toText(value, at, digits);
                BigInteger whole = new BigDecimal(new String(digits.array(), 0, digits.size(), UTF_8)).toBigInteger();
                require(Decimals.fractionDigits(value, at) == 0 && whole.bitLength() < Long.SIZE);
                yield whole.longValue();
            }
        };
    }

    private static void bits(byte[] text, int at, int length, Bytes out) {
        out.putInt(length);
        for (int first = 0; first < length; first += Byte.SIZE) {
            int eight = 0;
            for (int bit = first; bit < first + Byte.SIZE; bit++) {
                eight = eight << 1 | (bit < length ? (int) within(text[at + bit] - '0', 0, 1) : 0);
            }
            out.putByte(eight);
        }
    }

    private static void uuid(byte[] bytes, int at, int length, Bytes out) {
        require(Texts.isUuid(bytes, at, length));
        String text = new String(bytes, at, length, UTF_8);
        out.put(HexFormat.of().parseHex(text.replace("-", "")), 0, UUID_BYTES);
    }

    private static long within(long number, long min, long max) {
        require(number >= min && number <= max);
        return number;
    }

    private static void require(boolean possible) {
        if (!possible) {
            throw new UnreadableException("a value that its source's type does not have");
        }
    }
}
