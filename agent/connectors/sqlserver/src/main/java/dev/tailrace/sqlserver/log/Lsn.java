package dev.tailrace.sqlserver.log;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import java.util.Comparator;

/**
 * A record's place in the log.
 *
 * @param vlf the sequence number of its virtual log file
 * @param block where its block begins there, in sectors
 * @param slot its place in the block, from 1
 */
public record Lsn(long vlf, long block, int slot) implements Comparable<Lsn> {
    private static final Comparator<Lsn> ORDER =
            Comparator.comparingLong(Lsn::vlf).thenComparingLong(Lsn::block).thenComparingInt(Lsn::slot);

    public static Lsn read(Span bytes, int at) {
        return new Lsn(bytes.u32(at), bytes.u32(at + 4), bytes.u16(at + 8));
    }

    public boolean isBefore(Lsn other) {
        return compareTo(other) < 0;
    }

    /** Its bytes are those of the server's own {@code binary(10)} form. */
    public Position position() {
        Bytes bytes = new Bytes(0).putInt((int) vlf).putInt((int) block).putShort(slot);
        return Position.of(bytes.array(), 0, bytes.size());
    }

    @Override
    public int compareTo(Lsn other) {
        return ORDER.compare(this, other);
    }

    /** As {@code fn_dblog} writes it. */
    @Override
    public String toString() {
        return "%08x:%08x:%04x".formatted(vlf, block, slot);
    }
}
