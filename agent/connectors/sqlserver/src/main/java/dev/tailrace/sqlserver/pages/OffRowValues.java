package dev.tailrace.sqlserver.pages;

import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Span;
import java.util.Optional;

/**
 * Follows the pointer that a row has for a {@code text}, {@code ntext} or {@code image}.
 *
 * <pre>
 * pointer  value's id: u64 | page: u32, file: u16 | slot: u16
 * piece    4 value's id: u64 | 12 kind: u16, and then by kind
 *   small  14 length: u16 | 20 bytes
 *   data   14 bytes
 *   root   16 links: u16 | 18 level: u16 | 24 (end of the piece in the value: u32 | page: u32, file: u16 | slot: u16) ...
 * </pre>
 */
public record OffRowValues(Pages pages, Lsn at) {
    private static final int POINTER_BYTES = 16;
    private static final int SMALL = 0;
    private static final int DATA = 3;
    private static final int ROOT = 5;
    private static final int LINK_BYTES = 12;

    /** A root has room for no more. */
    private static final int MAX_LINKS = 5;

    /** Of the value that a piece belongs to. */
    public static long idOf(Span piece) {
        return piece.i64(4);
    }

    /** Empty if a piece is not known, or the value is a tree of several levels. */
    public Optional<Span> read(Span pointer) {
        if (pointer.length() != POINTER_BYTES) {
            return Optional.empty();
        }
        long id = pointer.i64(0);
        return piece(id, pointer.from(Long.BYTES)).flatMap(piece -> switch (piece.u16(12)) {
            case SMALL -> Optional.of(piece.slice(20, piece.u16(14)));
            case ROOT -> piece.u16(18) == 0 && piece.u16(16) <= MAX_LINKS ? join(id, piece) : Optional.empty();
            default -> Optional.empty();
        });
    }

    private Optional<Span> join(long id, Span root) {
        Span value = Span.EMPTY;
        for (int index = 0; index < root.u16(16); index++) {
            Span link = root.slice(24 + index * LINK_BYTES, LINK_BYTES);
            Span data = piece(id, link.from(Integer.BYTES))
                    .filter(piece -> piece.u16(12) == DATA)
                    .orElse(null);
            if (data == null || value.length() + data.from(14).length() != link.u32(0)) {
                return Optional.empty();
            }
            value = value.replacing(value.length(), 0, data.from(14));
        }
        return Optional.of(value);
    }

    private Optional<Span> piece(long id, Span address) {
        return pages.row(address.unsigned(0, 6), address.u16(6), at).filter(piece -> idOf(piece) == id);
    }
}
