package dev.tailrace.sqlserver.stream;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.sqlserver.log.Lsn;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A position in the log, with the witness that lets a stream begin there: a version, and these.
 *
 * @param lsn all that committed before it has been passed on
 * @param restart of a record, from which on the log has all of every transaction that commits later
 * @param storage a hash of how the tables were stored there
 */
record Bookmark(Lsn lsn, Lsn restart, long storage) {
    private static final byte VERSION = 1;
    private static final int WITNESS_BYTES = 1 + Lsn.BYTES + Long.BYTES;

    static Bookmark of(Position position) {
        byte[] witness = position.witness();
        if (witness.length != WITNESS_BYTES || witness[0] != VERSION) {
            throw Position.malformed();
        }
        return new Bookmark(
                Lsn.of(position),
                Lsn.of(Arrays.copyOfRange(witness, 1, 1 + Lsn.BYTES)),
                Bytes.getLong(witness, 1 + Lsn.BYTES));
    }

    Position position() {
        return lsn.position()
                .withWitness(ByteBuffer.allocate(WITNESS_BYTES)
                        .put(VERSION)
                        .put(restart.binary())
                        .putLong(storage)
                        .array());
    }
}
