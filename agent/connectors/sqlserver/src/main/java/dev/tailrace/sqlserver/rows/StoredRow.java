package dev.tailrace.sqlserver.rows;

import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Span;

/**
 * An uncompressed row, as a page and the log have it.
 *
 * <pre>
 * status | 2 end of the fixed columns: u16 | 4 fixed columns | count of all columns: u16 | a bit for each that is NULL
 *        | count of variable columns: u16 | end of each: u16 ... | their bytes         if the status has 0x20
 *        | version: 14 bytes                                                           if it has 0x40
 * </pre>
 */
public record StoredRow(Span bytes) {
    private static final int KIND = 0x0F;
    private static final int PIECE_OF_VALUE = 4 << 1;
    private static final int HAS_NULL_BITS = 0x10;
    private static final int HAS_VARIABLE = 0x20;
    private static final int HAS_VERSION = 0x40;
    private static final int VERSION_BYTES = 14;

    /** In a variable column's end. */
    private static final int POINTER = 0x8000;

    public StoredRow {
        if ((bytes.u8(0) & (KIND | HAS_NULL_BITS)) != HAS_NULL_BITS) {
            throw new MalformedException("the row is compressed, forwarded or of another form that is not known");
        }
    }

    /** Of the row, or the piece of a value, that these bytes begin with. */
    public static int length(Span bytes) {
        int content = (bytes.u8(0) & KIND) == PIECE_OF_VALUE ? bytes.u16(2) : new StoredRow(bytes).contentEnd();
        return content + ((bytes.u8(0) & HAS_VERSION) == 0 ? 0 : VERSION_BYTES);
    }

    /** Whether the bytes are one row from end to end. */
    public static boolean isWhole(Span bytes) {
        try {
            return length(bytes) == bytes.length();
        } catch (MalformedException e) {
            return false;
        }
    }

    public static Span withZeroVersion(Span row) {
        return (row.u8(0) & HAS_VERSION) == 0
                ? row
                : row.replacing(row.length() - VERSION_BYTES, VERSION_BYTES, Span.of(new byte[VERSION_BYTES]));
    }

    /** A column that was added after the row was written lies beyond these. */
    public int columns() {
        return bytes.u16(bytes.u16(2));
    }

    /** {@code bit} counts from 1, up to {@link #columns}. */
    public boolean isNull(int bit) {
        return (bytes.u8(bytes.u16(2) + Short.BYTES + (bit - 1) / Byte.SIZE) >> ((bit - 1) % Byte.SIZE) & 1) != 0;
    }

    /** Offsets in it count from the row's start. */
    public Span fixed() {
        return bytes.slice(0, bytes.u16(2));
    }

    /** {@code place} counts from 1. Empty ones at the end are not stored. */
    public Span variable(int place) {
        return place > variables() ? Span.EMPTY : bytes.slice(end(place - 1), end(place) - end(place - 1));
    }

    /** Whether the value is stored elsewhere, and the row only points to it. */
    public boolean isPointer(int place) {
        return place <= variables() && (bytes.u16(nullBitsEnd() + place * Short.BYTES) & POINTER) != 0;
    }

    private int contentEnd() {
        return (bytes.u8(0) & HAS_VARIABLE) == 0 ? nullBitsEnd() : end(variables());
    }

    private int nullBitsEnd() {
        return bytes.u16(2) + Short.BYTES + (columns() + Byte.SIZE - 1) / Byte.SIZE;
    }

    private int variables() {
        return (bytes.u8(0) & HAS_VARIABLE) == 0 ? 0 : bytes.u16(nullBitsEnd());
    }

    private int end(int place) {
        return place == 0
                ? nullBitsEnd() + (1 + variables()) * Short.BYTES
                : bytes.u16(nullBitsEnd() + place * Short.BYTES) & ~POINTER;
    }
}
