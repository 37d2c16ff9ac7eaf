package dev.tailrace.sqlserver.conversions;

import static dev.tailrace.sqlserver.conversions.MisfitException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.values.Misfit;
import dev.tailrace.sqlserver.rows.CodePages;
import dev.tailrace.sqlserver.rows.ColumnType;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whatever is sent as its text: text itself, JSON, bit strings as their digits, and UUIDs. It belongs to one thread. */
final class TextConversion implements Conversion {
    static final Set<LogicalType> SOURCES =
            Set.of(LogicalType.TEXT, LogicalType.JSON, LogicalType.BITS, LogicalType.UUID);

    private static final int UUID_CHARACTERS = 36;
    private static final Pattern UUID_TEXT = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private final LogicalType from;
    private final ColumnType target;

    /** For a type that has a code page, and whose length counts bytes. */
    private final @Nullable CharsetEncoder encoder;

    TextConversion(LogicalType from, ColumnType target, int codePage) {
        this.from = from;
        this.target = target;
        boolean coded =
                target.id() == ColumnType.CHAR || target.id() == ColumnType.VARCHAR || target.id() == ColumnType.TEXT;
        encoder = coded ? CodePages.charset(codePage).newEncoder() : null;
    }

    @Override
    public Form form() {
        return Form.TEXT;
    }

    @Override
    public Object send(byte[] value, int offset, int length) {
        String text = switch (from) {
            case UUID -> new UUID(Bytes.getLong(value, offset), Bytes.getLong(value, offset + Long.BYTES)).toString();
            case BITS -> digits(value, offset);
            default -> new String(value, offset, length, UTF_8);
        };
        // Decoding leaves this character in place of what is not UTF-8.
        if (text.indexOf('\uFFFD') >= 0) {
            byte[] again = text.getBytes(UTF_8);
            require(Arrays.equals(again, 0, again.length, value, offset, offset + length), Misfit.UNKNOWN_CHARACTER);
        }
        int units = encoder == null ? text.length() : encodedLength(encoder, text);
        long size = target.extent().size();
        require(size == Extent.UNBOUNDED || units <= size, Misfit.TOO_LONG);
        require((target.id() != ColumnType.CHAR && target.id() != ColumnType.NCHAR) || units == size, Misfit.PADDED);
        return text;
    }

    @Override
    public void restore(byte[] value, int offset, int length, Bytes out) {
        if (from == LogicalType.BITS) {
            int start = out.putInt(length).size();
            for (int bit = 0; bit < length; bit++) {
                int digit = value[offset + bit] - '0';
                require(digit == 0 || digit == 1, Misfit.ALTERED);
                if (bit % Byte.SIZE == 0) {
                    out.putByte(0);
                }
                out.array()[start + bit / Byte.SIZE] |= (byte) (digit << (Byte.SIZE - 1 - bit % Byte.SIZE));
            }
        } else if (from == LogicalType.UUID && target.logical() != LogicalType.UUID) {
            String text = new String(value, offset, length, UTF_8);
            require(UUID_TEXT.matcher(text).matches(), Misfit.ALTERED);
            UUID id = UUID.fromString(text);
            out.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
        } else {
            out.put(value, offset, length);
        }
    }

    @Override
    public boolean isNarrowerThan(Extent extent) {
        long needed = from == LogicalType.UUID ? UUID_CHARACTERS : extent.size();
        long size = target.extent().size();
        return size != Extent.UNBOUNDED && (needed == Extent.UNBOUNDED || needed > size);
    }

    private static String digits(byte[] bits, int offset) {
        char[] digits = new char[Bytes.getInt(bits, offset)];
        for (int bit = 0; bit < digits.length; bit++) {
            digits[bit] =
                    (bits[offset + Integer.BYTES + bit / Byte.SIZE] & (0x80 >> (bit % Byte.SIZE))) == 0 ? '0' : '1';
        }
        return new String(digits);
    }

    private static int encodedLength(CharsetEncoder encoder, String text) {
        try {
            if (encoder.maxBytesPerChar() == 1) {
                require(
                        text.chars()
                                .allMatch(
                                        each -> encoder.reset().canEncode((char) each) || isFreeControl(encoder, each)),
                        Misfit.UNKNOWN_CHARACTER);
                return text.length();
            }
            ByteBuffer encoded = encoder.encode(CharBuffer.wrap(text));
            int length = encoded.remaining();
            // Some characters are encoded as others that look like them.
            require(text.contentEquals(encoder.charset().decode(encoded)), Misfit.UNKNOWN_CHARACTER);
            return length;
        } catch (CharacterCodingException e) {
            throw new MisfitException(Misfit.UNKNOWN_CHARACTER);
        }
    }

    /** Windows keeps a control in the byte of its number, where a code page leaves that free. */
    private static boolean isFreeControl(CharsetEncoder encoder, int character) {
        return character >= 0x80
                && character <= 0x9F
                && !encoder.charset().equals(StandardCharsets.US_ASCII)
                && new String(new byte[] {(byte) character}, encoder.charset()).equals("\uFFFD");
    }
}
