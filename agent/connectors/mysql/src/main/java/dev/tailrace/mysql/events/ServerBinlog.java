package dev.tailrace.mysql.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.positions.Bookmark;
import dev.tailrace.mysql.positions.GtidSet;
import dev.tailrace.mysql.positions.Gtids;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.spi.changes.Bytes;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** The binlog as the server sends it to a replica. */
public record ServerBinlog(Connections connections) implements Binlog {
    private static final int DUMP = 0x12;
    private static final int DUMP_GTID = 0x1E;
    private static final int THROUGH_GTID = 0x04;

    /** Under both of the names that servers know each by. Naming a checksum, even none, says that the reader understands them. */
    private static final String SESSION = "SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE',"
            + " @master_heartbeat_period = " + ServerEvents.HEARTBEAT.toNanos() + ", @source_heartbeat_period = "
            + ServerEvents.HEARTBEAT.toNanos() + ", @mariadb_slave_capability = 4";

    @Override
    public Events open(Place from, int maxEventBytes) {
        // The request has 32 bits for the offset.
        Place asked = from.offset() >> Integer.SIZE == 0 ? from : Place.startOf(from.file());
        Events events = new PastCrashes(this, start(from, "", dump(asked), maxEventBytes), maxEventBytes);
        while (asked.isBefore(from) && events.end().isBefore(from)) {
            events.next(Integer.MAX_VALUE);
        }
        return events;
    }

    /** Reads every transaction that is not among these. */
    public Events open(Gtids after, int maxEventBytes) {
        if (!(after instanceof GtidSet set)) {
            String state = ", @slave_gtid_strict_mode = 1, @slave_connect_state = " + Sql.literal(after.toString());
            return new PastCrashes(this, start(after, state, dump(Place.startOf("")), maxEventBytes), maxEventBytes);
        }
        Bytes encoded = new Bytes(0);
        set.encode(encoded);
        Bytes request = new Bytes(0).putByte(DUMP_GTID);
        Fields.putLittle(request, THROUGH_GTID, Short.BYTES);
        Fields.putLittle(request, replicaId(), Integer.BYTES);
        Fields.putLittle(request, 0, Integer.BYTES);
        Fields.putLittle(request, Place.FIRST_EVENT, Long.BYTES);
        Fields.putLittle(request, encoded.size(), Integer.BYTES);
        request.put(encoded.array(), 0, encoded.size());
        return new PastCrashes(this, start(after, "", request, maxEventBytes), maxEventBytes);
    }

    @Override
    public List<String> files(String sibling) {
        return connections.with(
                "listing the binlog's files",
                connection -> Sql.list(connection, "SHOW BINARY LOGS", row -> row.getString(1)));
    }

    /** Just what the server sends from the start of a file. */
    Events send(Place start, int maxEventBytes) {
        return start(start, "", dump(start), maxEventBytes);
    }

    private Events start(Bookmark from, String settings, Bytes request, int maxEventBytes) {
        MysqlConnection connection = connections.open();
        try {
            Sql.execute(connection, SESSION + settings);
            ServerEvents events = new ServerEvents(connections, connection, from, maxEventBytes);
            events.request(request);
            return events;
        } catch (SQLException e) {
            connection.close();
            throw connections.faults().of(e, "asking for the binlog");
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private static Bytes dump(Place from) {
        Bytes request = new Bytes(0).putByte(DUMP);
        Fields.putLittle(request, from.offset(), Integer.BYTES);
        Fields.putLittle(request, 0, Short.BYTES);
        Fields.putLittle(request, replicaId(), Integer.BYTES);
        byte[] name = from.file().getBytes(UTF_8);
        return request.put(name, 0, name.length);
    }

    /** The server ends any other reader that has the same id, so each takes its own, from a range that people do not pick from. */
    private static long replicaId() {
        return ThreadLocalRandom.current().nextLong(0xF000_0000L, 0xFFFF_0000L);
    }
}
