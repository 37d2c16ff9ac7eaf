package dev.tailrace.mysql.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.values.Addresses;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.values.Misfit;
import dev.tailrace.spi.values.Texts;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Encoders for columns of text, of bytes and of labels. */
final class StringEncoders {
    /** For a value that only the server can judge. It warns of one that it does not take. */
    static final Encoder.Verbatim AS_IS = (value, offset, length) -> null;

    static final Encoder UUID_TEXT = (value, offset, length, out) -> {
        Ascii.put(new UUID(Bytes.getLong(value, offset), Bytes.getLong(value, offset + Long.BYTES)).toString(), out);
        return null;
    };

    /** MariaDB keeps these patterns of version and variant to mark values whose bytes it has swapped. */
    static final Encoder UUID_TYPE =
            (value, offset, length, out) -> value[offset + 6] < 0 && (byte) -value[offset + 8] < 0
                    ? Misfit.OUT_OF_RANGE
                    : UUID_TEXT.write(value, offset, length, out);

    /** The server reads many spellings, and prints one. */
    static final Encoder UUID_FROM_TEXT = (value, offset, length, out) -> {
        if (!Texts.isUuid(value, offset, length)) {
            return Misfit.ALTERED;
        }
        byte[] uuid = HexFormat.of().parseHex(new String(value, offset, length, UTF_8).replace("-", ""));
        return UUID_TYPE.write(uuid, 0, uuid.length, out);
    };

    private static final Encoder BITS_TEXT = (value, offset, length, out) -> {
        for (int bit = 0, count = Bytes.getInt(value, offset); bit < count; bit++) {
            out.putByte('0' + (value[offset + Integer.BYTES + bit / Byte.SIZE] >> (7 - bit % Byte.SIZE) & 1));
        }
        return null;
    };

    private StringEncoders() {}

    /** With a {@code repertoire} when the column's character set lacks some characters. */
    static Encoder text(LogicalType source, MysqlType target, @Nullable BitSet repertoire) {
        long limit = target.extent().size();
        // A TEXT's limit is in bytes. Where they are not UTF-8, characters are a lower bound and the server warns of
        // the rest.
        boolean countsBytes =
                target.kind().width() > 0 && requireNonNull(target.charset()).startsWith("utf8");
        Encoder.Verbatim text = (value, offset, length) -> {
            if (length > limit && (countsBytes || Texts.characters(value, offset, length) > limit)) {
                return Misfit.TOO_LONG;
            }
            if (target.kind() == Kind.CHAR && length > 0 && value[offset + length - 1] == ' ') {
                return Misfit.PADDED;
            }
            return repertoire == null || isWithin(repertoire, value, offset, offset + length)
                    ? null
                    : Misfit.UNKNOWN_CHARACTER;
        };
        if (source != LogicalType.UUID && source != LogicalType.BITS) {
            return text;
        }
        Encoder printer = source == LogicalType.UUID ? UUID_TEXT : BITS_TEXT;
        return (value, offset, length, out) -> {
            int start = out.size();
            printer.write(value, offset, length, out);
            return text.judge(out.array(), start, out.size() - start);
        };
    }

    static Encoder.Verbatim address(MysqlType target) {
        return (value, offset, length) -> length <= target.extent().size()
                        && Addresses.isAsPrinted(new String(value, offset, length, UTF_8), target.kind() == Kind.INET6)
                ? null
                : Misfit.ALTERED;
    }

    static Encoder.Verbatim bytes(MysqlType target) {
        long limit = target.extent().size();
        return (value, offset, length) -> {
            if (length > limit) {
                return Misfit.TOO_LONG;
            }
            return target.kind() == Kind.BINARY && length < limit ? Misfit.PADDED : null;
        };
    }

    /**
     * An ENUM goes as its label's number, since the server would match a label by collation, or take it for a number.
     *
     * @param keepsError whether the empty text is the error value, number 0, which only another ENUM can send
     */
    static Encoder enumeration(MysqlType target, boolean keepsError) {
        Map<ByteBuffer, Integer> numbers = numbers(target);
        return (value, offset, length, out) -> {
            Integer number = numbers.get(ByteBuffer.wrap(value, offset, length));
            if (number == null && !(keepsError && length == 0)) {
                return Misfit.UNKNOWN_LABEL;
            }
            Ascii.put(number == null ? 0 : number + 1, out);
            return null;
        };
    }

    /** A SET goes as its bits. */
    static Encoder set(MysqlType target) {
        Map<ByteBuffer, Integer> numbers = numbers(target);
        return (value, offset, length, out) -> {
            long bits = 0;
            for (int start = offset, end = offset; length > 0 && end <= offset + length; end++) {
                if (end == offset + length || value[end] == ',') {
                    Integer number = numbers.get(ByteBuffer.wrap(value, start, end - start));
                    if (number == null || bits >>> number != 0) {
                        return number == null ? Misfit.UNKNOWN_LABEL : Misfit.ALTERED;
                    }
                    bits |= 1L << number;
                    start = end + 1;
                }
            }
            Ascii.put(bits, out);
            return null;
        };
    }

    private static Map<ByteBuffer, Integer> numbers(MysqlType type) {
        Map<ByteBuffer, Integer> numbers = new HashMap<>();
        for (int index = 0; index < type.labels().size(); index++) {
            numbers.putIfAbsent(ByteBuffer.wrap(type.labels().get(index).getBytes(UTF_8)), index);
        }
        return numbers;
    }

    private static boolean isWithin(BitSet repertoire, byte[] text, int start, int end) {
        for (int at = start; at < end; ) {
            int lead = text[at++] & 0xFF;
            int more = lead < 0x80 ? 0 : lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
            int character = more == 0 ? lead : lead & (0x3F >> more);
            for (; more > 0 && at < end; more--) {
                character = character << 6 | (text[at++] & 0x3F);
            }
            if (!repertoire.get(character)) {
                return false;
            }
        }
        return true;
    }
}
