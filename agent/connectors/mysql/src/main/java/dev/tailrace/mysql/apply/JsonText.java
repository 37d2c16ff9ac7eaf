package dev.tailrace.mysql.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.values.Misfit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The encoder for MySQL's JSON, which stores what a document means and not its text. It refuses a document whose meaning would
 * change. Text that is no JSON is left for the server to refuse.
 */
record JsonText(boolean misreadsNumbers) implements Encoder {
    private static final int MAX_DEPTH = 100;
    private static final int UNIT_ESCAPE_BYTES = 6;

    @Override
    public @Nullable Misfit write(byte[] text, int offset, int length, Bytes out) {
        // The names so far of each open object or array.
        Deque<Set<String>> open = new ArrayDeque<>();
        int end = offset + length;
        int copied = offset;
        for (int at = offset; at < end; ) {
            int start = at++;
            byte first = text[start];
            if (first == '{' || first == '[') {
                open.push(new HashSet<>());
                if (open.size() > MAX_DEPTH) {
                    return Misfit.TOO_LONG;
                }
            } else if (first == '}' || first == ']') {
                open.poll();
            } else if (first == '"') {
                boolean escapes = false;
                for (; at < end && text[at] != '"'; at += text[at] == '\\' ? 2 : 1) {
                    escapes |= text[at] == '\\' && at + 1 < end && text[at + 1] == 'u';
                }
                boolean name = !open.isEmpty() && isName(text, at + 1, end);
                if (escapes && hasLoneSurrogate(text, start + 1, Math.min(at, end))) {
                    return Misfit.UNKNOWN_CHARACTER;
                }
                if (name
                        && !open.element()
                                .add(unescape(new String(text, start + 1, Math.min(at, end) - start - 1, UTF_8)))) {
                    return Misfit.ALTERED;
                }
                at++;
            } else if (first == '-' || isDigit(first)) {
                while (at < end && (isDigit(text[at]) || ".eE+-".indexOf(text[at]) >= 0)) {
                    at++;
                }
                out.put(text, copied, start - copied);
                copied = at;
                Misfit misfit = JsonNumbers.write(new String(text, start, at - start, UTF_8), misreadsNumbers, out);
                if (misfit != null) {
                    return misfit;
                }
            }
        }
        out.put(text, copied, end - copied);
        return null;
    }

    /** Only an escape can spell one. It works on the bytes, since a string may be very large. */
    private static boolean hasLoneSurrogate(byte[] text, int from, int end) {
        boolean wantsLow = false;
        for (int at = from; at < end; ) {
            int unit = escapedUnit(text, at, end);
            if (wantsLow != Character.isLowSurrogate((char) unit)) {
                return true;
            }
            wantsLow = Character.isHighSurrogate((char) unit);
            at += unit >= 0 ? UNIT_ESCAPE_BYTES : text[at] == '\\' ? 2 : 1;
        }
        return wantsLow;
    }

    /** The UTF-16 unit that is spelled here in hex, or -1. */
    private static int escapedUnit(byte[] text, int at, int end) {
        if (text[at] != '\\' || end - at < UNIT_ESCAPE_BYTES || text[at + 1] != 'u') {
            return -1;
        }
        int unit = 0;
        for (int digit = at + 2; digit < at + UNIT_ESCAPE_BYTES; digit++) {
            if (!HexFormat.isHexDigit(text[digit])) {
                return -1;
            }
            unit = unit << 4 | HexFormat.fromHexDigit(text[digit]);
        }
        return unit;
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }

    private static boolean isName(byte[] text, int after, int end) {
        int at = after;
        while (at < end && Character.isWhitespace(text[at])) {
            at++;
        }
        return at < end && text[at] == ':';
    }

    private static String unescape(String text) {
        StringBuilder plain = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) != '\\' || at + 1 == text.length()) {
                plain.append(text.charAt(at));
            } else if (text.charAt(++at) == 'u'
                    && at + 4 < text.length()
                    && text.substring(at + 1, at + 5).chars().allMatch(HexFormat::isHexDigit)) {
                plain.append((char) HexFormat.fromHexDigits(text, at + 1, at + 5));
                at += 4;
            } else {
                int control = "bfnrt".indexOf(text.charAt(at));
                plain.append(control < 0 ? text.charAt(at) : "\b\f\n\r\t".charAt(control));
            }
        }
        return plain.toString();
    }
}
