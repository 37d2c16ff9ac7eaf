package dev.tailrace.sqlserver.stream;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.sqlserver.catalog.SystemTable;
import dev.tailrace.sqlserver.log.Span;
import java.util.List;

/**
 * What is kept of a record until its transaction ends. Rows stay as they are stored, since their layout is that of the commit.
 *
 * @param subject a partition, or for the catalog a {@link SystemTable#unit}
 * @param before empty where there is none, and so is {@code after}
 */
record Trace(Kind kind, long subject, Span before, Span after) {
    private static final List<Kind> KINDS = List.of(Kind.values());

    enum Kind {
        /** A change of a row of a table that is marked for replication. */
        MARKED_ROW,
        ROW,
        /** A partial update whose row was not found. */
        LOST_ROW,
        /** A row in a form that is not known. */
        ODD_ROW,
        /** A piece of a value that is stored off its row. */
        VALUE,
        /** A page that a user's transaction wrote whole. */
        PAGE,
        /** A user's transaction took or gave up pages itself, which it leaves to the server's own for rows that it logs. */
        EXTENT,
        /** A {@link Release} that leaves the partition its unit. */
        EMPTIED,
        /** Any other. */
        RELEASED,
        /** A whole row of the catalog came or went. */
        CATALOG_ROW,
        /** One was edited. {@code before} is its key. */
        CATALOG_EDIT
    }

    static Trace of(Kind kind, long subject) {
        return new Trace(kind, subject, Span.EMPTY, Span.EMPTY);
    }

    static Trace decode(Span stored) {
        int length = stored.u16(9);
        return new Trace(KINDS.get(stored.u8(0)), stored.i64(1), stored.slice(11, length), stored.from(11 + length));
    }

    Bytes encode() {
        Bytes out = new Bytes(0)
                .putByte(KINDS.indexOf(kind))
                .putLong(Long.reverseBytes(subject))
                .putShort(Short.reverseBytes((short) before.length()));
        before.appendTo(out);
        after.appendTo(out);
        return out;
    }

    boolean isOfCatalog() {
        return kind == Kind.CATALOG_ROW || kind == Kind.CATALOG_EDIT;
    }

    boolean isOn(SystemTable table) {
        return isOfCatalog() && subject == table.unit();
    }

    /** Of the catalog, whichever way it went. */
    Span row() {
        return after.length() > 0 ? after : before;
    }
}
