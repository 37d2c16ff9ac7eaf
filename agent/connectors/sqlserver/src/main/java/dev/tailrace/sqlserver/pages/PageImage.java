package dev.tailrace.sqlserver.pages;

import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.rows.StoredRow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page as a data file or a backup has it.
 *
 * <pre>
 * 1 type | 4 flags: u16 | 6 and 24 allocation unit | 22 slots: u16 | 32 page: u32, file: u16 | 40 LSN | 60 checksum: u32 | 96 row ... | their offsets, backwards: u16 ...
 * </pre>
 */
public record PageImage(Span bytes) {
    public static final int BYTES = 8192;
    public static final int HEADER_BYTES = 96;

    private static final int FILE_HEADER = 15;
    private static final int HAS_CHECKSUM = 0x200;
    private static final int CHECKSUM_AT = 60;

    /** Under {@code TORN_PAGE_DETECTION} the last bits of each sector are not the rows' own. */
    private static final int TORN_BITS = 0x100;

    /** Whether pages of a type hold a table's rows, or pieces of their values. */
    public static boolean holdsRows(int type) {
        return type == 1 || type == 3 || type == 4;
    }

    public boolean isFileHeader() {
        return bytes.u8(1) == FILE_HEADER;
    }

    public long id() {
        return bytes.unsigned(32, 6);
    }

    public long unit() {
        return (long) bytes.u16(6) << 48 | bytes.u32(24) << 16;
    }

    public Lsn lsn() {
        return Lsn.read(bytes, 40);
    }

    public boolean hasChecksum() {
        return (bytes.u16(4) & HAS_CHECKSUM) != 0;
    }

    /** Whether it has a checksum, and that is right. One that is read while the server writes it may be half old. */
    public boolean passesChecksum() {
        return hasChecksum() && Block.checksum(bytes, CHECKSUM_AT) == (int) bytes.u32(CHECKSUM_AT);
    }

    boolean hasReadableRows() {
        return holdsRows(bytes.u8(1)) && (bytes.u16(4) & TORN_BITS) == 0 && bytes.u16(22) <= Page.MAX_SLOTS;
    }

    /** By slot, with null for an empty one, a ghost and a row of a form that is not known. */
    public List<@Nullable Span> rows() {
        List<@Nullable Span> rows = new ArrayList<>();
        for (int slot = 1; slot <= bytes.u16(22); slot++) {
            int offset = bytes.u16(BYTES - slot * Short.BYTES);
            try {
                rows.add(offset < HEADER_BYTES ? null : bytes.slice(offset, StoredRow.length(bytes.from(offset))));
            } catch (MalformedException e) {
                rows.add(null);
            }
        }
        return rows;
    }
}
