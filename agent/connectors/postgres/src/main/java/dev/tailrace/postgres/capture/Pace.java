package dev.tailrace.postgres.capture;

import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.wire.Inbox;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Decides when the reader reads. A walsender writes each message by itself, and a reader that is always waiting makes it pay
 * for a wake-up and a packet each time, which is more than the decoding costs. So during a backlog the reader lets messages
 * gather, and a small receive buffer has the sender's kernel join them. At the end of the log it never pauses.
 */
final class Pace {
    private static final int WORTH_READING_BYTES = 8 * 1024;

    private static final int RECEIVE_BUFFER_BYTES = 64 * 1024;

    /** Beyond this round trip a small buffer would bound the rate, so the kernel is left to size it. */
    private static final long NEAR_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** A busy machine may need a few tries to show that, and a distant source is not worth them. */
    private static final long TRYING_NANOS = TimeUnit.MILLISECONDS.toNanos(30);

    /** Messages of this size on average fill their packets by themselves, and the sender would only wait for the pause to end. */
    private static final int LARGE_MESSAGE_BYTES = 4 * 1024;

    /** No less than what TLS adds to a record, which is counted as waiting and never read. */
    private static final int RECORD_OVERHEAD_BYTES = 32;

    /** From here on the long pause is a small part of the delay. */
    private static final long FAR_BEHIND_MICROS = TimeUnit.NANOSECONDS.toMicros(10 * Pauses.LONG_NANOS);

    private final PostgresConnection connection;
    private final Pauses pauses = new Pauses();
    private int waiting;
    private int meanMessageBytes;

    Pace(PostgresConnection connection) throws SQLException, IOException {
        this.connection = connection;
        long roundTrip = Long.MAX_VALUE;
        long began = System.nanoTime();
        for (int trial = 0; roundTrip > NEAR_NANOS && trial < 10 && System.nanoTime() - began < TRYING_NANOS; trial++) {
            long start = System.nanoTime();
            Sql.execute(connection, "");
            roundTrip = System.nanoTime() - start;
        }
        if (roundTrip <= NEAR_NANOS) {
            connection.socket().setReceiveBufferSize(RECEIVE_BUFFER_BYTES);
        }
    }

    /** Notes a message. The mean is of roughly the last sixteen. */
    void took(int bytes) {
        meanMessageBytes += (bytes - meanMessageBytes) / 16;
    }

    void fill(Inbox inbox, boolean behind, long delayMicros) throws IOException {
        boolean farBehind = delayMicros > FAR_BEHIND_MICROS;
        if (!farBehind) {
            pauses.caughtUp();
        }
        if (behind && waiting <= 0 && meanMessageBytes < LARGE_MESSAGE_BYTES && !inbox.isPassingOver()) {
            waiting = connection.waitingBytes();
            if (waiting < WORTH_READING_BYTES) {
                LockSupport.parkNanos(farBehind ? pauses.next(System.nanoTime()) : Pauses.SHORT_NANOS);
                waiting = connection.waitingBytes();
            }
        }
        int read = inbox.fill();
        pauses.read(read);
        waiting = Math.max(0, waiting - read - RECORD_OVERHEAD_BYTES);
    }
}
