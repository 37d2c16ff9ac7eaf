package dev.tailrace.mysql.events;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.positions.Bookmark;
import dev.tailrace.mysql.positions.DomainGtids;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.mysql.wire.Packets;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.source.Allowance;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The events that a server sends, one to a packet. */
final class ServerEvents implements Events {
    /** How often an idle server is asked to show that it is there. */
    static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private static final Duration SILENCE = HEARTBEAT.multipliedBy(10);

    /** MariaDB sends no heartbeat while it looks through a file for a GTID. */
    private static final Duration FIRST_SILENCE = Duration.ofMinutes(2);

    private static final int CANNOT_SEND_LOG = 1236;
    private static final String DOING = "reading the binlog";

    private final Connections connections;
    private final MysqlConnection connection;
    private final Bookmark from;
    private final Packets packets;
    private final EventReader reader;

    private Duration silence;
    private long silentMillis;
    private String file = "";
    private long start;
    private long end;

    /** The server has met the end of a file in the middle of an event, and sends no more. */
    static final class TornException extends RuntimeException {}

    ServerEvents(Connections connections, MysqlConnection connection, Bookmark from, int maxEventBytes) {
        this.connections = connections;
        this.connection = connection;
        this.from = from;
        packets = new Packets(connection);
        reader = new EventReader(packets, maxEventBytes);
        silence = from instanceof DomainGtids ? FIRST_SILENCE : SILENCE;
    }

    /** Returns once the server has said where it begins, so a log that is gone is a fault here. */
    void request(Bytes request) {
        try {
            connection.countStatement();
            packets.send(request);
            packets.limitSilence(FIRST_SILENCE);
            read();
            packets.limitSilence(SILENCE);
        } catch (IOException e) {
            throw fault(e);
        }
    }

    @Override
    public @Nullable Event next(int waitMillis) {
        try {
            if (reader.isInsidePayload()) {
                return reader.read();
            }
            int millis = (int) Math.min(waitMillis, silence.toMillis());
            if (packets.await(millis)) {
                silentMillis = 0;
                return read();
            }
            silentMillis += millis;
            if (silentMillis >= silence.toMillis()) {
                throw new SocketTimeoutException();
            }
            return null;
        } catch (IOException e) {
            reader.close();
            if (e instanceof Packets.ErrorPacket error
                    && error.number() == CANNOT_SEND_LOG
                    && error.text().contains("truncated in the middle of event")) {
                throw new TornException();
            }
            throw fault(e);
        }
    }

    @Override
    public Place start() {
        return new Place(file, start);
    }

    @Override
    public Place end() {
        return new Place(file, end);
    }

    @Override
    public @Nullable Event latest() {
        return reader.latest();
    }

    @Override
    public @Nullable Event description() {
        return reader.description();
    }

    @Override
    public boolean isReady() {
        try {
            return reader.isInsidePayload() || packets.isReady();
        } catch (IOException e) {
            throw fault(e);
        }
    }

    @Override
    public void takeTurns(Allowance allowance) {
        reader.takeTurns(allowance);
    }

    @Override
    public void close() {
        connection.close();
    }

    private Event read() throws IOException {
        if (packets.next() != Packets.OK) {
            throw new EOFException();
        }
        Event event = reader.read();
        switch (event.type()) {
            case EventTypes.ROTATE -> {
                Fields body = event.body();
                end = body.number(Long.BYTES);
                start = end;
                file = body.text(body.remaining());
            }
            case EventTypes.HEARTBEAT, EventTypes.HEARTBEAT_V2 -> silence = SILENCE;
            // These are sent for every file, also when reading begins in the middle of it.
            case EventTypes.FORMAT_DESCRIPTION, EventTypes.START_ENCRYPTION -> end = Math.max(end, reader.nextOffset());
            case EventTypes.MARIADB_GTID -> {
                silence = SILENCE;
                advance();
            }
            default -> advance();
        }
        return event;
    }

    /** The server leaves some events out, so offsets cannot be added up; and the header has only their low bits, or none. */
    private void advance() {
        if (reader.nextOffset() != 0) {
            end += (reader.nextOffset() - end) & 0xFFFF_FFFFL;
            start = end - reader.length();
        }
    }

    private FaultException fault(IOException e) {
        if (e instanceof EventReader.DamagedException) {
            return Binlog.damaged(end(), requireNonNull(e.getMessage()));
        }
        if (e instanceof SocketTimeoutException) {
            return ConnectionFault.CONNECTION_TIMED_OUT.exception(
                    "Connection " + connections.name() + ": the server missed its heartbeat for " + silence.toSeconds()
                            + " seconds while sending the binlog.");
        }
        // This error names files, offsets and GTIDs, and never a row.
        if (e instanceof Packets.ErrorPacket error && error.number() == CANNOT_SEND_LOG) {
            return error.text().contains("same server_")
                    ? ConnectionFault.CONNECTION_CUT.exception(
                            "Connection " + connections.name() + ": another reader of the binlog took this one's id.")
                    : PipelineFault.LOG_GAP.exception("Connection " + connections.name()
                            + " cannot send its binlog after " + (file.isEmpty() ? from : end())
                            + ", which may have been purged. It says: " + error.text());
        }
        return Packets.fault(connections, e, DOING);
    }
}
