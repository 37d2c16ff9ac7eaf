package dev.tailrace.postgres.capture;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.Faults;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Server;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.log.Fence;
import dev.tailrace.postgres.log.Holder;
import dev.tailrace.postgres.log.Lsn;
import dev.tailrace.postgres.log.Proof;
import dev.tailrace.postgres.log.SlotState;
import dev.tailrace.postgres.log.Witness;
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
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A walsender's stream from one slot. */
public final class SlotStream implements ChangeStream {
    private static final String DOING = "reading the log";
    private static final String NO_SUCH_FILE = "58P01";
    private static final int POLL_MILLIS = 1000;

    /** Once the log has stood still for {@link #DOUBT_AFTER_NANOS}. Whatever is committed ends the wait. */
    private static final int STILL_POLL_MILLIS = 5000;

    /**
     * From 16 on, a walsender that is just going to sleep can miss a commit, and then sleeps until the next one or until it hears
     * from us. Whoever writes marks waits for them with rows locked, so a stream that has had one speaks up after this much silence,
     * and then ever more rarely.
     */
    private static final int FIRST_NUDGE_MILLIS = 4;

    /** A transaction that is sent this long after its commit is part of a backlog. */
    private static final long BEHIND_MICROS = 50_000;

    private static final long ASK_AFTER_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long DOUBT_AFTER_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long GIVE_UP_AFTER_NANOS = TimeUnit.MINUTES.toNanos(5);

    /** In an XLogData message: its kind, two positions and the time of sending. */
    private static final int DATA_HEADER_BYTES = 1 + 3 * Long.BYTES;

    /** Says nothing of what is flushed. A server that shuts down then goes by what was received, and does not wait for targets. */
    private static final long NO_POSITION = 0;

    private final Connections connections;
    private final PostgresConnection connection;
    private final Faults faults;
    private final KeptSession<PostgresConnection> catalog;
    private final Decoder decoder;
    private final Pace pace;
    private final Inbox inbox;
    private final Outbox outbox;
    private final Proof proof;
    private final Witnessing witnessing;
    private final boolean sameServer;

    private long sentMicros;
    private long passed;
    private int silentPolls;
    private int pollMillis = POLL_MILLIS;
    private long movedNanos = System.nanoTime();

    private volatile long polledNanos = System.nanoTime();
    private volatile long received;
    private volatile long delayMicros;
    private volatile long clockOffsetMicros;

    private SlotStream(
            Connections connections,
            PostgresConnection connection,
            String name,
            long epoch,
            Position from,
            List<TableLayout> tables,
            int maxRowBytes)
            throws SQLException, IOException {
        this.connections = connections;
        this.connection = connection;
        faults = connections.faults();
        catalog = new KeptSession<>(connections);
        decoder = new Decoder(tables, Lookup.in(catalog), maxRowBytes);
        pace = new Pace(connection);
        // An update may hold both the old row and the new.
        inbox = new Inbox(connection.socket().getInputStream(), (int)
                Math.min(Integer.MAX_VALUE - 1024, Math.max(2L * maxRowBytes, Inbox.BUFFER_BYTES)));
        inbox.passOver(SlotStream::isLogicalMessage);
        outbox = new Outbox(connection.socket().getOutputStream());
        Server server = connection.server();
        Witness witness = Witness.of(from).orElseGet(() -> Witness.at(server, from.number()));
        proof = new Proof(
                from, witness, claimSlot(connection, name, epoch, from, witness).confirmed());
        witnessing = new Witnessing(proof, witness.on(server));
        sameServer = witness.isFrom(server);
        passed = proof.start();
        received = passed;
    }

    /** The slot and its publication share the name, which needs no quoting. */
    public static SlotStream open(
            Connections connections,
            String name,
            long epoch,
            Position from,
            List<TableLayout> tables,
            int maxRowBytes) {
        PostgresConnection connection = connections.openReplication(Holder.applicationName(name, epoch));
        Faults faults = connections.faults();
        boolean started = false;
        try {
            connections.requirePrimary(connection.server());
            Sql.execute(connection, "SET wal_sender_timeout = '60s'");
            SlotStream stream = new SlotStream(connections, connection, name, epoch, from, tables, maxRowBytes);
            stream.start("START_REPLICATION SLOT " + name + " LOGICAL " + Lsn.format(Position.of(stream.proof.start()))
                    + " (proto_version '1', binary 'true', messages 'true', publication_names '" + name + "')");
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
        polledNanos = System.nanoTime();
        witnessing.passTo(sink);
        try {
            if (!inbox.hasMessage()) {
                pace.fill(inbox, delayMicros > BEHIND_MICROS, delayMicros);
            }
            silentPolls = 0;
            while (inbox.hasMessage()) {
                handle(inbox.take(), witnessing);
                pace.took(inbox.end() - inbox.body());
            }
            if (sentMicros != 0) {
                clockOffsetMicros = sentMicros - nowMicros();
            }
            fitWait();
            received = passed;
            return delayMicros > BEHIND_MICROS;
        } catch (SocketTimeoutException e) {
            return pollMillis < POLL_MILLIS ? nudge() : silence(e);
        } catch (Inbox.OversizedException e) {
            throw decoder.tooLarge(ByteBuffer.wrap(inbox.bytes()).position(inbox.body() + DATA_HEADER_BYTES));
        } catch (IOException e) {
            throw faults.of(e, DOING);
        }
    }

    /**
     * Confirming would put the evidence out of a proof's reach, so it waits for the proof. Only a stream that nobody polls, as
     * when the spool is full, does without, and only on the running server that the position came from.
     */
    @Override
    public void confirm(Position position) {
        boolean trusted = proof.isDone() || (sameServer && System.nanoTime() - polledNanos > ASK_AFTER_NANOS);
        sendStatus(trusted ? position.number() : NO_POSITION, false);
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

    /** The body of the CopyData message. */
    @Override
    public byte[] lastRecord() {
        return Arrays.copyOfRange(inbox.bytes(), inbox.body(), Math.min(inbox.end(), inbox.body() + RECORD_BYTES));
    }

    /** Beside a message there is its old row, and a new row that may repeat the old one's values. */
    @Override
    public void takeTurns(Allowance allowance) {
        inbox.takeTurns(bytes -> allowance.hold(4 * bytes));
    }

    @Override
    public void close() {
        connection.close();
        catalog.close();
    }

    /** Makes sure that the slot is free, and has all of the log from this position on. */
    private static SlotState claimSlot(
            PostgresConnection connection, String name, long epoch, Position from, Witness witness)
            throws SQLException {
        boolean published = new Fence(name, epoch).admit(connection);
        Optional<Holder> stranger = Holder.displace(connection, name, epoch);
        SlotState slot = SlotState.read(connection, name);
        Optional<Fault> fault = slot.loss(witness.timeline()).or(() -> slot.gap(from));
        if (fault.isPresent()) {
            throw new FaultException(fault.get());
        }
        if (stranger.isPresent() && slot.active()) {
            throw ConnectionFault.SERVER_BUSY.exception(
                    "Process " + stranger.get().pid() + " of the source, which is not Tailrace's, has replication slot "
                            + name + ".",
                    "Stop that reader. Whatever it confirms is lost to the pipeline.");
        }
        // From 18 on, a server only warns of a publication that is missing, and skips every change.
        if (!published) {
            throw ConnectionFault.LOG_HOLD_LOST.exception("Publication " + name + " is gone from the source.");
        }
        return slot;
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
            case 'E' -> throw failure(inbox.error());
            // The server ends the stream when it shuts down.
            case 'c', 'C' -> throw new EOFException();
            default -> {
                // Notices and changed settings.
            }
        }
    }

    private FaultException failure(SQLException error) {
        return NO_SUCH_FILE.equals(error.getSQLState())
                ? PipelineFault.LOG_GAP.exception(faults.message(DOING, "a file of the log has been removed"))
                : faults.of(error, DOING);
    }

    private void copyData(ChangeSink sink) {
        byte[] bytes = inbox.bytes();
        int at = inbox.body();
        int length = inbox.end() - at;
        if (isLogicalMessage(bytes, at, length) && !decoder.inTransaction()) {
            // It is no mark. Its position must not count as passed, or the keep-alive that reports that would be taken
            // for old.
            return;
        }
        if (length > DATA_HEADER_BYTES && bytes[at] == 'w') {
            if (bytes[at + DATA_HEADER_BYTES] == 'B' && length > DATA_HEADER_BYTES + Long.BYTES) {
                witnessing.announce(Bytes.getLong(bytes, at + DATA_HEADER_BYTES + 1));
            }
            decoder.decode(ByteBuffer.wrap(bytes, at + DATA_HEADER_BYTES, length - DATA_HEADER_BYTES), sink);
            sentMicros = Bytes.getLong(bytes, at + 1 + 2 * Long.BYTES) + Lsn.EPOCH_MICROS;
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

    private static boolean isLogicalMessage(byte[] bytes, int at, int length) {
        return length > DATA_HEADER_BYTES && bytes[at] == 'w' && bytes[at + DATA_HEADER_BYTES] == 'M';
    }

    /** Between transactions, the server's position says that every commit before it has been sent. */
    private void keepAlive(long position, long serverMicros, boolean wantsReply, ChangeSink sink) {
        sentMicros = serverMicros + Lsn.EPOCH_MICROS;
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

    private void fitWait() throws SocketException {
        if (received != passed || decoder.inTransaction()) {
            movedNanos = polledNanos;
        }
        if (decoder.inTransaction()) {
            waitFor(POLL_MILLIS);
        } else if (decoder.hasMarks() && received != passed) {
            waitFor(FIRST_NUDGE_MILLIS);
        } else if (pollMillis >= POLL_MILLIS) {
            waitFor(polledNanos - movedNanos > DOUBT_AFTER_NANOS ? STILL_POLL_MILLIS : POLL_MILLIS);
        }
    }

    private void waitFor(int millis) throws SocketException {
        if (millis != pollMillis) {
            pollMillis = millis;
            connection.socket().setSoTimeout(millis);
        }
    }

    private boolean nudge() {
        sendStatus(NO_POSITION, false);
        try {
            waitFor(Math.min(POLL_MILLIS, 3 * pollMillis));
        } catch (SocketException e) {
            throw faults.of(e, DOING);
        }
        return false;
    }

    private boolean silence(SocketTimeoutException timeout) {
        long silentNanos = TimeUnit.MILLISECONDS.toNanos((long) ++silentPolls * pollMillis);
        // A walsender that decodes much and sends nothing may not answer for long, so the server is asked about it.
        if (silentNanos >= GIVE_UP_AFTER_NANOS
                || (silentNanos % DOUBT_AFTER_NANOS == 0 && !connections.attends(connection))) {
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
                    .putLong(nowMicros() - Lsn.EPOCH_MICROS)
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
