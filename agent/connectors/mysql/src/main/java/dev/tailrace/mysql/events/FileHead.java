package dev.tailrace.mysql.events;

import dev.tailrace.mysql.positions.DomainGtids;
import dev.tailrace.mysql.positions.GtidSet;
import dev.tailrace.mysql.positions.Gtids;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.mysql.values.MalformedException;
import java.time.Instant;

/**
 * What a binlog file says of itself in its first events.
 *
 * @param serverId of the server that began it
 * @param begun by that server's clock
 * @param atStart whether the server began it on starting, so that the file before may have ended long ago
 * @param before the transactions of all earlier files, purged or not
 */
public record FileHead(long serverId, Instant begun, boolean atStart, Gtids before) {
    private static final int WAIT_MILLIS = 200;
    private static final int MAX_EVENT_BYTES = 8 << 20;

    /** The log's version and the server's. */
    private static final int VERSIONS_BYTES = 52;

    public static FileHead of(Binlog binlog, String file) {
        Place start = Place.startOf(file);
        try (Events events = binlog.open(start, MAX_EVENT_BYTES)) {
            while (!events.hasEnded() && events.end().file().equals(file)) {
                Event event = events.next(WAIT_MILLIS);
                Event description = events.description();
                if (event == null || description == null) {
                    continue;
                }
                if (event.type() == EventTypes.PREVIOUS_GTIDS) {
                    return of(description, GtidSet.decode(event.body()));
                }
                if (event.type() == EventTypes.GTID_LIST) {
                    return of(description, DomainGtids.decode(event.body()));
                }
            }
        } catch (MalformedException e) {
            throw Binlog.damaged(start, "has a malformed head");
        }
        throw Binlog.damaged(start, "does not say what came before it");
    }

    private static FileHead of(Event description, Gtids before) {
        Fields body = description.body();
        body.take(VERSIONS_BYTES);
        return new FileHead(
                description.serverId(), Instant.ofEpochSecond(description.seconds()), body.u32() != 0, before);
    }
}
