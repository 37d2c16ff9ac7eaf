package dev.tailrace.spi.values;

import dev.tailrace.spi.tables.LogicalType;
import java.util.Arrays;

/** Looks into {@link LogicalType#TEXT} and {@link LogicalType#JSON} without decoding them. */
public final class Texts {
    /** How JSON spells a NUL. */
    private static final byte[] NUL_ESCAPE = {'\\', 'u', '0', '0', '0', '0'};

    public static final int NUL_ESCAPE_BYTES = NUL_ESCAPE.length;

    private Texts() {}

    public static int characters(byte[] text, int offset, int length) {
        int characters = 0;
        for (int at = offset; at < offset + length; at++) {
            characters += (text[at] & 0xC0) == 0x80 ? 0 : 1;
        }
        return characters;
    }

    /** Where the first NUL stands, or -1. */
    public static int findNul(byte[] text, int from, int end) {
        for (int at = from; at < end; at++) {
            if (text[at] == 0) {
                return at;
            }
        }
        return -1;
    }

    /** Where the first escape for a NUL begins, or -1. {@code from} is not within an escape. */
    public static int findNulEscape(byte[] json, int from, int end) {
        for (int at = from; at <= end - NUL_ESCAPE_BYTES; at += json[at] == '\\' ? 2 : 1) {
            if (json[at] == '\\' && Arrays.equals(json, at, at + NUL_ESCAPE_BYTES, NUL_ESCAPE, 0, NUL_ESCAPE_BYTES)) {
                return at;
            }
        }
        return -1;
    }

    /** Whether it is a UUID as every engine prints one: in lower case, with four hyphens. */
    public static boolean isUuid(byte[] text, int offset, int length) {
        boolean fits = length == 36;
        for (int index = 0; fits && index < length; index++) {
            byte each = text[offset + index];
            boolean isHyphen = index == 8 || index == 13 || index == 18 || index == 23;
            fits = isHyphen ? each == '-' : ((each >= '0' && each <= '9') || (each >= 'a' && each <= 'f'));
        }
        return fits;
    }
}
