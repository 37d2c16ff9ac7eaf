package dev.tailrace.sqlserver.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.sqlserver.log.Span;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Stored text, in UTF-8. */
final class CodePages {
    static final ColumnType.Reader UNICODE = (stored, out) -> write(stored.text(StandardCharsets.UTF_16LE), out);

    private static final Charset WESTERN = Charset.forName("windows-1252");

    private CodePages() {}

    /**
     * Only a server can name the code page of every collation. With none to ask, those of {@code Latin1_General} and
     * {@code SQL_Latin1_General_CP1} are known, and of any other only ASCII, which all of them share.
     */
    static ColumnType.Reader reader(int collation) {
        int sortOrder = collation >>> 24;
        boolean western = sortOrder == 0 ? (collation & 0x7FF) == 8 : sortOrder >= 51 && sortOrder <= 54;
        Charset charset = western ? WESTERN : StandardCharsets.US_ASCII;
        return (stored, out) -> write(stored.text(charset), out);
    }

    static void write(String text, Bytes out) {
        Span.of(text.getBytes(UTF_8)).appendTo(out);
    }
}
