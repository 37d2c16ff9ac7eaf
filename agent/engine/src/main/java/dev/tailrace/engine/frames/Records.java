package dev.tailrace.engine.frames;

import dev.tailrace.spi.changes.Bytes;

/**
 * The records of a frame. Each is a kind, a 32-bit length and that many bytes.
 *
 * <pre>
 * BEGIN     transaction id: i64 | commit time: i64
 * ORIGIN    name: text
 * MARK      text
 * LAYOUT    table: i32 | layout as JSON: text
 * INSERT    table: i32 | row
 * UPDATE    table: i32 | length of the old row, or 0: i32 | old row | row
 * DELETE    table: i32 | old row
 * TRUNCATE  table: i32 ...
 * ALTER     table: i32 | account: text
 * COMMIT    position
 * PIECE     length of the whole: i32 | the next bytes of a record
 * </pre>
 *
 * A change that would not fit a frame travels in pieces, each in an open frame, so that nothing on its way holds it whole.
 */
final class Records {
    static final byte BEGIN = 'B';
    static final byte ORIGIN = 'O';
    static final byte MARK = 'M';
    static final byte LAYOUT = 'L';
    static final byte INSERT = 'I';
    static final byte UPDATE = 'U';
    static final byte DELETE = 'D';
    static final byte TRUNCATE = 'T';
    static final byte ALTER = 'A';
    static final byte COMMIT = 'C';
    static final byte PIECE = 'P';

    static final int HEADER_BYTES = 1 + Integer.BYTES;

    private Records() {}

    /** Where the record after the one at {@code offset} begins. */
    static int next(byte[] frame, int offset) {
        return offset + HEADER_BYTES + Bytes.getInt(frame, offset + 1);
    }
}
