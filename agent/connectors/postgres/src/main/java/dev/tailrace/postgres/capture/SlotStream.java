package dev.tailrace.postgres.capture;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.Faults;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.wire.Inbox;
import dev.tailrace.postgres.wire.Outbox;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.tables.TableLayout;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A walsender's stream from one slot. */
public final class SlotStream implements ChangeStream {
    private static final String DOING = "reading the log";
    private static final int POLL_MILLIS = 1000;

    /** A transaction that is sent this long after its commit is part of a backlog. */
    private static final long BEHIND_MICROS = 50_000;

    private static final long ASK_AFTER_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long GIVE_UP_AFTER_NANOS = TimeUnit.MINUTES.toNanos(5);

    /** In an XLogData message: its kind, two positions and the time of sending. */
    private static final int DATA_HEADER_BYTES = 1 + 3 * Long.BYTES;

    /** Says nothing of what is flushed. A server that shuts down then goes by what was received, and does not wait for targets. */
    private static final long NO_POSITION = 0;

    private final PostgresConnection connection;
    private final Faults faults;
    private final Decoder decoder;
    private final Pace pace;
    private final Inbox inbox;
    private final Outbox outbox;

    private long sentMicros;
    private long passed;
    private int silentPolls;

    private volatile long received;
    private volatile long delayMicros;
    private volatile long clockOffsetMicros;

    private SlotStream(
            PostgresConnection connection, Faults faults, Position from, List<TableLayout> tables, int maxRowBytes)
            throws SQLException, IOException {
        this.connection = connection;
        this.faults = faults;
        decoder = new Decoder(tables, maxRowBytes);
        pace = new Pace(connection);
        // An update may hold both the old row and the new.
        inbox = new Inbox(
                connection.socket().getInputStream(), (int) Math.min(Integer.MAX_VALUE - 1024, 2L * maxRowBytes));
        outbox = new Outbox(connection.socket().getOutputStream());
        passed = from.number();
        received = passed;
    }

    /** The slot and its publication share the name, which needs no quoting. */
    public static SlotStream open(
            Connections connections, String name, Position from, List<TableLayout> tables, int maxRowBytes) {
        PostgresConnection connection = connections.openReplication(name);
        Faults faults = connections.faults();
        boolean started = false;
        try {
            Sql.execute(connection, "SET wal_sender_timeout = '60s'");
            checkSlot(connection, faults, name, from);
            SlotStream stream = new SlotStream(connection, faults, from, tables, maxRowBytes);
            stream.start("START_REPLICATION SLOT " + name + " LOGICAL " + Lsn.format(from)
                    + " (proto_version '1', binary 'true', publication_names '" + name + "')");
            started = true;
            return stream;
        } catch (SQLException e) {
            throw faults.of(e, DOING);
        } catch (IOException e) {
            throw faults.of(e, DOING);
        } finally {
            if (!started) {
                connection.close();
            }
        }
    }

    @Override
    public boolean poll(ChangeSink sink) {
        try {
            if (!inbox.hasMessage()) {
                pace.fill(inbox, delayMicros > BEHIND_MICROS);
            }
            silentPolls = 0;
            while (inbox.hasMessage()) {
                handle(inbox.take(), sink);
            }
            if (sentMicros != 0) {
                clockOffsetMicros = sentMicros - nowMicros();
            }
            received = passed;
            return delayMicros > BEHIND_MICROS;
        } catch (SocketTimeoutException e) {
            return silence(e);
        } catch (Inbox.OversizedException e) {
            throw decoder.tooLarge(ByteBuffer.wrap(inbox.bytes()).position(inbox.body() + DATA_HEADER_BYTES));
        } catch (IOException e) {
            throw faults.of(e, DOING);
        }
    }

    @Override
    public void confirm(Position position) {
        sendStatus(position.number(), false);
    }

    @Override
    public void askPosition() {
        sendStatus(NO_POSITION, true);
    }

    @Override
    public long sourceMicros() {
        return nowMicros() + clockOffsetMicros;
    }

    @Override
    public long delayMicros() {
        return delayMicros;
    }

    /** Beside a message there is its old row, and a new row that may repeat the old one's values. */
    @Override
    public void takeTurns(Allowance allowance) {
        inbox.takeTurns(bytes -> allowance.hold(4 * bytes));
    }

    @Override
    public void close() {
        connection.close();
    }

    /** Asked for a position that the slot has passed, a server starts from the slot's and says nothing. */
    private static void checkSlot(PostgresConnection connection, Faults faults, String name, Position from)
            throws SQLException {
        List<Position> confirmed = Sql.list(
                connection,
                "SELECT (confirmed_flush_lsn - '0/0')::int8 FROM pg_replication_slots WHERE slot_name = ? AND wal_status IS DISTINCT FROM 'lost'",
                row -> Position.of(row.getLong(1)),
                name);
        if (confirmed.isEmpty()) {
            throw PipelineFault.LOG_GAP.exception(
                    faults.message(DOING, "the slot " + name + " is gone or has lost its log"));
        }
        if (from.isBefore(confirmed.get(0))) {
            throw PipelineFault.LOG_GAP.exception(faults.message(
                    DOING,
                    "the slot " + name + " stands at " + Lsn.format(confirmed.get(0))
                            + ", and the pipeline has only what came before " + Lsn.format(from)));
        }
        long flushed = Sql.one(connection, "SELECT (pg_current_wal_flush_lsn() - '0/0')::int8", row -> row.getLong(1));
        if (Position.of(flushed).isBefore(from)) {
            throw PipelineFault.SOURCE_REPLACED.exception(faults.message(
                    DOING, "the log ends before " + Lsn.format(from) + ", which the pipeline has already read"));
        }
    }

    private void start(String command) throws IOException, SQLException {
        connection.countStatement();
        Outbox.putString(outbox.begin('Q'), command);
        outbox.end();
        outbox.flush();
        for (byte kind = inbox.take(); kind != 'W'; kind = inbox.take()) {
            if (kind == 'E') {
                throw inbox.error();
            }
        }
        connection.socket().setSoTimeout(POLL_MILLIS);
    }

    private void handle(byte kind, ChangeSink sink) throws IOException {
        switch (kind) {
            case 'd' -> copyData(sink);
            case 'E' -> throw faults.of(inbox.error(), DOING);
            // The server ends the stream when it shuts down.
            case 'c', 'C' -> throw new EOFException();
            default -> {
                // Notices and changed settings.
            }
        }
    }

    private void copyData(ChangeSink sink) {
        byte[] bytes = inbox.bytes();
        int at = inbox.body();
        int length = inbox.end() - at;
        if (length > DATA_HEADER_BYTES && bytes[at] == 'w') {
            decoder.decode(ByteBuffer.wrap(bytes, at + DATA_HEADER_BYTES, length - DATA_HEADER_BYTES), sink);
            sentMicros = Bytes.getLong(bytes, at + 1 + 2 * Long.BYTES) + Decoder.EPOCH_MICROS;
            if (!decoder.inTransaction()) {
                passed = Math.max(passed, Bytes.getLong(bytes, at + 1));
            }
            if (!decoder.inTransaction() || sentMicros - decoder.commitMicros() > delayMicros + BEHIND_MICROS) {
                delayMicros = Math.max(0, sentMicros - decoder.commitMicros());
            }
        } else if (length == 2 + 2 * Long.BYTES && bytes[at] == 'k') {
            keepAlive(
                    Bytes.getLong(bytes, at + 1),
                    Bytes.getLong(bytes, at + 1 + Long.BYTES),
                    bytes[at + length - 1] != 0,
                    sink);
        } else {
            throw PipelineFault.LOG_RECORD_UNKNOWN.exception(
                    faults.message(DOING, "the server sent a replication message of an unknown kind"));
        }
    }

    /** Between transactions, the server's position says that every commit before it has been sent. */
    private void keepAlive(long position, long serverMicros, boolean wantsReply, ChangeSink sink) {
        sentMicros = serverMicros + Decoder.EPOCH_MICROS;
        if (!decoder.inTransaction()) {
            delayMicros = 0;
            if (position > passed) {
                passed = position;
                sink.commit(Position.of(position));
            }
        }
        if (wantsReply) {
            received = passed;
            sendStatus(NO_POSITION, false);
        }
    }

    private boolean silence(SocketTimeoutException timeout) {
        long silentNanos = TimeUnit.MILLISECONDS.toNanos((long) ++silentPolls * POLL_MILLIS);
        if (silentNanos >= GIVE_UP_AFTER_NANOS) {
            throw faults.of(timeout, DOING);
        }
        if (silentNanos % ASK_AFTER_NANOS == 0) {
            askPosition();
        }
        if (!decoder.inTransaction()) {
            delayMicros = 0;
        }
        return false;
    }

    /** A write that fails is left to the reader, which may still have the server's reason to read. */
    private synchronized void sendStatus(long flushed, boolean wantsReply) {
        try {
            outbox.begin('d')
                    .putByte('r')
                    .putLong(received)
                    .putLong(flushed)
                    .putLong(flushed)
                    .putLong(nowMicros() - Decoder.EPOCH_MICROS)
                    .putByte(wantsReply ? 1 : 0);
            outbox.end();
            outbox.flush();
        } catch (IOException e) {
            // The next poll meets the same broken socket.
        }
    }

    private static long nowMicros() {
        return TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis());
    }
}
