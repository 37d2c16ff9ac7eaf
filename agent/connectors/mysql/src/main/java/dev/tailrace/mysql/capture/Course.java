package dev.tailrace.mysql.capture;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.positions.Bookmark;
import dev.tailrace.mysql.positions.Gtids;
import dev.tailrace.mysql.positions.Provenance;
import dev.tailrace.spi.changes.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a stream's positions in one order with those that the pipeline holds from other servers.
 *
 * <p>Sets of GTIDs are ordered by their size, which is right only while each holds all smaller ones. One server's log makes it
 * so. A second server may have the same transactions in another order, with others between them. So a position that lies ahead
 * of a stream's start becomes a waypoint: until the stream is there it takes only that position's transactions, and it comes
 * back for the rest. A position that becomes known too late for that is refused.
 *
 * <p>It is safe for use by many threads.
 */
public final class Course {
    private final Supplier<ServerLog> log;
    private final NavigableSet<Position> held = new TreeSet<>();
    private @Nullable Position start;

    /**
     * How a stream is to go.
     *
     * @param provenance of its positions
     * @param waypoints in order
     * @param isHandover whether the start or a waypoint comes from another server
     */
    public record Plan(Position from, Provenance provenance, List<Gtids> waypoints, boolean isHandover) {}

    public Course(Supplier<ServerLog> log) {
        this.log = log;
    }

    public synchronized void expect(Position position) {
        if (held.contains(position) || !(Bookmark.of(position) instanceof Gtids)) {
            return;
        }
        Position below = held.lower(position);
        Position above = held.higher(position);
        if ((below != null && !gtids(position).containsAll(gtids(below)))
                || (above != null && !gtids(above).containsAll(gtids(position)))) {
            throw offCourse(position);
        }
        if (start != null) {
            judge(position, start);
            if (start.isBefore(position) && isForeign(position)) {
                throw offCourse(position);
            }
        }
        held.add(position);
    }

    public synchronized Plan begin(Position from) {
        long server = log.get().id();
        Provenance was = Provenance.of(from, server);
        boolean isHandover = isForeign(from);
        long since = isHandover ? Bookmark.of(from).ordinal() : was.since();
        List<Gtids> waypoints = new ArrayList<>();
        if (Bookmark.of(from) instanceof Gtids) {
            held.headSet(from).forEach(position -> judge(position, from));
            Position previous = from;
            for (Position position : held.tailSet(from, false)) {
                judge(position, previous);
                previous = position;
                waypoints.add(gtids(position));
                if (isForeign(position)) {
                    isHandover = true;
                    since = Math.max(since, gtids(position).ordinal());
                }
            }
            start = from;
        }
        return new Plan(
                from, new Provenance(server, since, isForeign(from) ? null : was.last()), waypoints, isHandover);
    }

    /** One that lies behind must also have been on the way: it is of the same server, or from before the change of servers. */
    private void judge(Position position, Position reached) {
        long server = log.get().id();
        Provenance way = Provenance.of(reached, server);
        boolean fits = position.isBefore(reached)
                ? gtids(reached).containsAll(gtids(position))
                        && (Provenance.of(position, server).server() == way.server()
                                || gtids(position).ordinal() <= way.since())
                : gtids(position).containsAll(gtids(reached));
        if (!fits) {
            throw offCourse(position);
        }
    }

    private boolean isForeign(Position position) {
        long server = log.get().id();
        return Provenance.of(position, server).server() != server;
    }

    private static Gtids gtids(Position position) {
        return (Gtids) Bookmark.of(position);
    }

    private static FaultException offCourse(Position position) {
        return PipelineFault.LOG_GAP.exception(
                "A target, or a table that is being loaded, stands at " + gtids(position)
                        + ". The source has changed servers, and the binlog that was read since may not pass through that point.");
    }
}
