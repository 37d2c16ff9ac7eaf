package dev.tailrace.mysql.rows;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tailrace.mysql.events.Deflated;
import dev.tailrace.mysql.events.Event;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.mysql.values.TypeCodes;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.target.Crossing;
import java.nio.ByteBuffer;

/**
 * Reads {@linkplain Crossing#mark marks}. Each is an insert into {@link #TABLE}, in whichever database. That table is known by what
 * every table map has, so another of its name, or a row that no mark would write, is passed over as any unwanted one is.
 */
public final class Marks {
    public static final String TABLE = "tailrace_marks";
    public static final String COLUMNS = "session BIGINT UNSIGNED NOT NULL PRIMARY KEY, mark BLOB NOT NULL";

    private static final int BOTH_COLUMNS = 0b11;

    /** In a table map, from the table's name on: the name, the two types, and the width of the BLOB's length. */
    private static final ByteBuffer MAPPED = new Bytes(0)
            .putByte(TABLE.length())
            .put(TABLE.getBytes(US_ASCII), 0, TABLE.length())
            .putByte(0)
            .putByte(2)
            .putByte(TypeCodes.BIGINT)
            .putByte(TypeCodes.BLOB)
            .putByte(1)
            .putByte(Short.BYTES)
            .view();

    private Marks() {}

    /** Whether a table map is of that table. */
    public static boolean isMap(Event event) {
        Fields in = event.body();
        in.take(Long.BYTES);
        in.take(in.packed() + 1);
        return ByteBuffer.wrap(in.bytes(), in.take(0), Math.min(in.remaining(), MAPPED.remaining()))
                .equals(MAPPED);
    }

    /** Passes on those in a row event of that table. */
    public static void read(Event event, ChangeSink sink) {
        if (!RowEvent.inserts(event) || !event.whole()) {
            return;
        }
        Fields in = RowEvent.columns(event);
        if (in.packed() != 2 || (in.u8() & BOTH_COLUMNS) != BOTH_COLUMNS) {
            return;
        }
        if (RowEvent.isCompressed(event) && Deflated.length(in) > RowDecoder.maxEventBytes(0)) {
            return;
        }
        Fields images = RowEvent.isCompressed(event) ? Deflated.start(in, Integer.MAX_VALUE) : in;
        while (images.remaining() > 0 && (images.u8() & BOTH_COLUMNS) == 0) {
            images.take(Long.BYTES);
            int length = images.u16();
            int at = images.take(length);
            if (length <= Crossing.MAX_MARK_CHARACTERS) {
                sink.mark(new String(images.bytes(), at, length, US_ASCII));
            }
        }
    }
}
