package dev.tailrace.spi.values;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.LogicalType;

/** {@link LogicalType#DECIMAL}, to and from digits in ASCII. */
public final class Decimals {
    private static final int HEADER_BYTES = 8;
    private static final int GROUP = 4;
    private static final int[] POWERS = {1000, 100, 10, 1};
    private static final int POSITIVE = 0;
    private static final int NEGATIVE = 0x4000;
    private static final int NAN = 0xC000;
    private static final int INFINITY = 0xD000;
    private static final int NEGATIVE_INFINITY = 0xF000;

    private Decimals() {}

    /** Whether it is a number, and neither NaN nor an infinity. */
    public static boolean isFinite(byte[] value, int offset) {
        int sign = Bytes.getShort(value, offset + 4);
        return sign == POSITIVE || sign == NEGATIVE;
    }

    /** For a value that is not NaN. */
    public static boolean isNegative(byte[] value, int offset) {
        int sign = Bytes.getShort(value, offset + 4);
        return sign == NEGATIVE || sign == NEGATIVE_INFINITY;
    }

    public static boolean isNaN(byte[] value, int offset) {
        return Bytes.getShort(value, offset + 4) == NAN;
    }

    /** Encodes digits with an optional minus sign and point. The scale is the count of digits after the point. */
    public static void fromText(byte[] text, int offset, int length, Bytes out) {
        int end = offset + length;
        boolean negative = text[offset] == '-';
        int first = negative ? offset + 1 : offset;
        int point = first;
        while (point < end && text[point] != '.') {
            point++;
        }
        int scale = Math.max(0, end - point - 1);
        int header = out.extend(HEADER_BYTES);
        int weight = 0;
        int groups = 0;
        int significant = 0;
        for (int power = (point - first + GROUP - 1) / GROUP - 1; -power * GROUP - GROUP < scale; power--) {
            int group = 0;
            for (int place = power * GROUP + GROUP - 1; place >= power * GROUP; place--) {
                int at = place >= 0 ? point - 1 - place : point - place;
                group = group * 10 + (at >= first && at < end ? text[at] - '0' : 0);
            }
            if (groups == 0 && group == 0) {
                continue;
            }
            weight = groups++ == 0 ? power : weight;
            significant = group == 0 ? significant : groups;
            out.putShort(group);
        }
        out.cut(header + HEADER_BYTES + significant * Short.BYTES);
        long sign = negative && significant > 0 ? NEGATIVE : POSITIVE;
        Bytes.setLong(out.array(), header, (long) significant << 48 | (weight & 0xFFFFL) << 32 | sign << 16 | scale);
    }

    /** Appends a finite value in full, with as many digits after the point as its scale says. */
    public static void toText(byte[] value, int offset, Bytes out) {
        if (Bytes.getShort(value, offset + 4) == NEGATIVE) {
            out.putByte('-');
        }
        for (int place = Math.max(1, integerDigits(value, offset)) - 1; place >= 0; place--) {
            out.putByte('0' + digit(value, offset, place));
        }
        int scale = Bytes.getShort(value, offset + 6);
        if (scale > 0) {
            out.putByte('.');
        }
        for (int place = -1; place >= -scale; place--) {
            out.putByte('0' + digit(value, offset, place));
        }
    }

    /** How many digits a finite value has before the point; none when it is under one. */
    public static int integerDigits(byte[] value, int offset) {
        int digits = Math.max(0, (weight(value, offset) + 1) * GROUP);
        while (digits > 0 && digit(value, offset, digits - 1) == 0) {
            digits--;
        }
        return digits;
    }

    /** How many digits a finite value has after the point, up to the last that is not zero. */
    public static int fractionDigits(byte[] value, int offset) {
        int digits = Bytes.getShort(value, offset + 6);
        while (digits > 0 && digit(value, offset, -digits) == 0) {
            digits--;
        }
        return digits;
    }

    private static int weight(byte[] value, int offset) {
        return (short) Bytes.getShort(value, offset + 2);
    }

    /** The digit that counts tens to the power of {@code place}. */
    private static int digit(byte[] value, int offset, int place) {
        int group = weight(value, offset) - Math.floorDiv(place, GROUP);
        if (group < 0 || group >= Bytes.getShort(value, offset)) {
            return 0;
        }
        int digits = Bytes.getShort(value, offset + HEADER_BYTES + group * Short.BYTES);
        return digits / POWERS[GROUP - 1 - Math.floorMod(place, GROUP)] % 10;
    }

    /** Appends NaN or an infinity. */
    public static void fromSpecial(double special, Bytes out) {
        out.putInt(0)
                .putShort(Double.isNaN(special) ? NAN : special < 0 ? NEGATIVE_INFINITY : INFINITY)
                .putShort(0);
    }

    /** Gives a value, in place, the least scale that holds it. */
    public static void trimScale(byte[] value, int offset) {
        int scale = isFinite(value, offset) ? fractionDigits(value, offset) : 0;
        value[offset + 6] = (byte) (scale >> Byte.SIZE);
        value[offset + 7] = (byte) scale;
    }
}
