package dev.tailrace.sqlserver.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.values.Decimals;
import dev.tailrace.sqlserver.log.Span;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Stored numbers, in their logical types' encodings. */
public final class Numbers {
    private static final int MONEY_SCALE = 4;

    private Numbers() {}

    static void reversed(Span stored, Bytes out) {
        for (int at = stored.length() - 1; at >= 0; at--) {
            out.putByte(stored.u8(at));
        }
    }

    static void money(Span stored, Bytes out) {
        long units = stored.length() == Integer.BYTES ? (int) stored.u32(0) : stored.i64(0);
        write(BigDecimal.valueOf(units, MONEY_SCALE), out);
    }

    static int decimalSize(int precision) {
        return 1 + (precision <= 9 ? 4 : precision <= 19 ? 8 : precision <= 28 ? 12 : 16);
    }

    /** A byte that is 1 unless it is negative, and then its magnitude. */
    static void decimal(Span stored, int scale, Bytes out) {
        Bytes magnitude = new Bytes(0);
        reversed(stored.from(1), magnitude);
        BigInteger units = new BigInteger(1, magnitude.array(), 0, magnitude.size());
        write(new BigDecimal(stored.u8(0) == 0 ? units.negate() : units, scale), out);
    }

    /** Its first three groups are little-endian. */
    static void uuid(Span stored, Bytes out) {
        out.putInt((int) stored.u32(0)).putShort(stored.u16(4)).putShort(stored.u16(6));
        stored.from(8).appendTo(out);
    }

    public static void write(BigDecimal value, Bytes out) {
        byte[] text = value.toPlainString().getBytes(UTF_8);
        Decimals.fromText(text, 0, text.length, out);
    }
}
