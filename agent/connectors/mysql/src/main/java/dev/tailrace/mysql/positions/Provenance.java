package dev.tailrace.mysql.positions;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where a position was read. It is stored with the position, and has no part in its order.
 *
 * <pre>
 * server: i64 | since: i64 | with a witness, its commit: i64 | GTID: i64 | first commit: i64 | offset: i64 | file: text
 * </pre>
 *
 * @param server a digest of that server's identity
 * @param since the ordinal up to which the transactions were read, or put, in the order that earlier servers had
 * @param last absent until a transaction has been read
 */
public record Provenance(long server, long since, @Nullable Witness last) {
    /** Of a position that a server gave, and that no stream has come to. */
    public static Provenance on(long server) {
        return new Provenance(server, 0, null);
    }

    /** A position that has none is taken to be this server's. */
    public static Provenance of(Position position, long server) {
        ByteBuffer in = ByteBuffer.wrap(position.witness());
        try {
            return in.hasRemaining()
                    ? new Provenance(in.getLong(), in.getLong(), in.hasRemaining() ? witness(in) : null)
                    : on(server);
        } catch (BufferUnderflowException e) {
            throw Position.malformed();
        }
    }

    public Provenance after(Witness transaction) {
        return new Provenance(server, since, transaction);
    }

    public Position vouchFor(Bookmark bookmark) {
        Bytes bytes = new Bytes(0).putLong(server).putLong(since);
        if (last != null) {
            bytes.putLong(last.commitMicros()).putLong(last.gtid()).putLong(last.firstMicros());
            bytes.putLong(last.start().offset()).putText(last.start().file());
        }
        return bookmark.position().withWitness(Arrays.copyOf(bytes.array(), bytes.size()));
    }

    private static Witness witness(ByteBuffer in) {
        long commitMicros = in.getLong();
        long gtid = in.getLong();
        long firstMicros = in.getLong();
        long offset = in.getLong();
        return new Witness(new Place(Bytes.getText(in), offset), commitMicros, gtid, firstMicros);
    }
}
