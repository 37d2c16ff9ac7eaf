package dev.tailrace.sqlserver.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Span;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Stored text, in UTF-8. */
public final class CodePages {
    static final ColumnType.Reader UNICODE = (stored, out) -> write(stored.text(StandardCharsets.UTF_16LE), out);

    /** Stands for one that is not known, of which only ASCII is read: all of them share that. */
    public static final int UNKNOWN = 0;

    private static final int WESTERN = 1252;
    private static final int FIRST_CONTROL = 0x80;
    private static final int LAST_CONTROL = 0x9F;

    private CodePages() {}

    /** Only a server can name the code page of every collation. With none to ask, those of {@code Latin1_General} and {@code SQL_Latin1_General_CP1} are known. */
    public static int ofCollation(int collation) {
        int sortOrder = collation >>> 24;
        return (sortOrder == 0 ? (collation & 0x7FF) == 8 : sortOrder >= 51 && sortOrder <= 54) ? WESTERN : UNKNOWN;
    }

    public static Charset charset(int codePage) {
        return switch (codePage) {
            case 437, 850 -> Charset.forName("IBM" + codePage);
            case 874, 949, 950 -> Charset.forName("x-windows-" + codePage);
            case 932 -> Charset.forName("windows-31j");
            case 936 -> Charset.forName("x-mswin-936");
            case 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258 -> Charset.forName("windows-" + codePage);
            case 65001 -> UTF_8;
            default -> StandardCharsets.US_ASCII;
        };
    }

    static ColumnType.Reader reader(int codePage) {
        Charset charset = charset(codePage);
        if (codePage == UNKNOWN || charset.newEncoder().maxBytesPerChar() > 1) {
            return (stored, out) -> write(stored.text(charset), out);
        }
        return (stored, out) -> write(singleBytes(stored.copy(), charset), out);
    }

    /** Windows reads the bytes that a code page leaves free among the controls as those controls. */
    private static String singleBytes(byte[] bytes, Charset charset) {
        char[] text = new String(bytes, charset).toCharArray();
        for (int at = 0; at < text.length; at++) {
            if (text[at] == '\uFFFD') {
                text[at] = (char) Byte.toUnsignedInt(bytes[at]);
                if (text[at] < FIRST_CONTROL || text[at] > LAST_CONTROL) {
                    throw new MalformedException("text is not valid " + charset.name());
                }
            }
        }
        return new String(text);
    }

    static void write(String text, Bytes out) {
        Span.of(text.getBytes(UTF_8)).appendTo(out);
    }
}
