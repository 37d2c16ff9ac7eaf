package dev.tailrace.postgres.log;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.postgres.connection.Server;
import dev.tailrace.spi.changes.Position;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * What a position says of the log that it is in. It is a stored format:
 *
 * <pre>
 * version: u8 | timeline: u32 | identity: u32 | run: u32 | since: u64 | stamp: u32
 * </pre>
 *
 * @param identity a hash of the database's identity
 * @param run a hash of the time at which its server started
 * @param since from there up to the position, the log has no transaction for the pipeline but the one that the stamp names
 * @param stamp of the transaction whose commit record starts at {@code since}, or {@link #NO_COMMIT}
 */
public record Witness(int timeline, int identity, int run, long since, int stamp) {
    static final int NO_COMMIT = 0;

    private static final byte VERSION = 1;
    private static final int BYTES = 1 + 4 * Integer.BYTES + Long.BYTES;

    /** For a position on this server of whose past nothing is known. */
    public static Witness at(Server server, long position) {
        return new Witness(
                server.identity().timeline(),
                server.identity().text().hashCode(),
                Long.hashCode(server.startedMicros()),
                position,
                NO_COMMIT);
    }

    /** Empty when the position has none. */
    public static Optional<Witness> of(Position position) {
        ByteBuffer in = ByteBuffer.wrap(position.witness());
        if (!in.hasRemaining()) {
            return Optional.empty();
        }
        if (in.remaining() != BYTES || in.get() != VERSION) {
            throw PipelineFault.FORMAT_TOO_NEW.exception(
                    "Position " + Lsn.format(position) + " is stored in a format that this agent does not know.");
        }
        return Optional.of(new Witness(in.getInt(), in.getInt(), in.getInt(), in.getLong(), in.getInt()));
    }

    /** The low bits of a commit's time, and never {@link #NO_COMMIT}. */
    static int stampOf(long commitMicros) {
        return (int) commitMicros | Integer.MIN_VALUE;
    }

    /** For the positions after a transaction, up to the next. */
    public Witness after(long commitStart, long commitMicros) {
        return new Witness(timeline, identity, run, commitStart, stampOf(commitMicros));
    }

    /** The same account of the log, from a server that has borne it out. */
    public Witness on(Server server) {
        Witness there = at(server, since);
        return new Witness(there.timeline, there.identity, there.run, since, stamp);
    }

    /** Whether it came from this very server, which has not been restarted since. */
    public boolean isFrom(Server server) {
        return equals(on(server));
    }

    public Position position(long lsn) {
        return Position.of(lsn)
                .withWitness(ByteBuffer.allocate(BYTES)
                        .put(VERSION)
                        .putInt(timeline)
                        .putInt(identity)
                        .putInt(run)
                        .putLong(since)
                        .putInt(stamp)
                        .array());
    }
}
