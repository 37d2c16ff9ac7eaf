package dev.tailrace.mysql.capture;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.events.Event;
import dev.tailrace.mysql.positions.Bookmark;
import dev.tailrace.mysql.positions.Gtid;
import dev.tailrace.mysql.positions.Gtids;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.positions.Provenance;
import dev.tailrace.mysql.positions.Witness;
import dev.tailrace.mysql.transactions.LogReader;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.tables.TableLayout;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A pipeline's stream. The server keeps its log by time alone, so there is nothing to confirm to it. */
public final class BinlogStream implements ChangeStream {
    /** Every transaction is read, so the position needs no asking for: a poll only has to end soon. */
    private static final int WAIT_MILLIS = 100;

    private static final int EVENTS_PER_POLL = 4096;

    private final Connections connections;
    private final Function<Bookmark, LogReader> readers;
    private final long clockOffsetMicros;
    private final long resolutionMicros;

    private final Deque<Gtids> waypoints;
    private final LogReader.Numbering numbering = new Progress();
    private volatile LogReader reader;
    private volatile boolean closed;
    private Allowance allowance = Allowance.UNSHARED;
    private Bookmark reached;
    private Provenance provenance;

    /** Whether a transaction was passed over on the way to a waypoint. */
    private boolean owes;

    private long told;
    private volatile long delayMicros;

    /** The offset is how far the source's clock is ahead of this one. */
    public BinlogStream(
            Connections connections,
            ServerLog log,
            Course.Plan plan,
            List<TableLayout> tables,
            int maxRowBytes,
            long clockOffsetMicros) {
        this.connections = connections;
        this.clockOffsetMicros = clockOffsetMicros;
        resolutionMicros = log.server().isMariaDb() ? TimeUnit.SECONDS.toMicros(1) : 0;
        reached = Bookmark.of(plan.from());
        provenance = plan.provenance();
        waypoints = new ArrayDeque<>(plan.waypoints());
        told = reached.ordinal();
        readers = from -> log.read(from, tables, maxRowBytes);
        reader = readers.apply(reached);
    }

    public static long localMicros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    @Override
    public boolean poll(ChangeSink sink) {
        connections.requireUnmoved();
        Runnable commit = () -> tell(sink);

        boolean more = true;
        for (int count = 0; more && count < EVENTS_PER_POLL; count++) {
            LogReader.Step step = reader.step(WAIT_MILLIS, numbering, sink, commit);
            if (step == LogReader.Step.IDLE && !reader.isInGroup()) {
                delayMicros = 0;
            }
            if (step != LogReader.Step.INSIDE && !reader.isInGroup() && reached instanceof Place place) {
                Place end = reader.events().end();
                reached = place.isBefore(end) ? end : place;
            }
            more = step == LogReader.Step.INSIDE
                    || (step == LogReader.Step.BETWEEN && reader.events().isReady());
            if (!waypoints.isEmpty()
                    && reached.ordinal() >= waypoints.getFirst().ordinal()) {
                leaveWaypoint();
            }
        }
        if (reached.ordinal() > told) {
            tell(sink);
        }
        return more;
    }

    @Override
    public void confirm(Position position) {}

    @Override
    public void askPosition() {}

    @Override
    public long sourceMicros() {
        return localMicros() + clockOffsetMicros;
    }

    @Override
    public long delayMicros() {
        return delayMicros;
    }

    @Override
    public byte[] lastRecord() {
        Event event = reader.stumbledOn();
        return event == null ? new byte[0] : event.encode(RECORD_BYTES);
    }

    @Override
    public void takeTurns(Allowance allowance) {
        this.allowance = allowance;
        reader.takeTurns(allowance);
    }

    @Override
    public void close() {
        closed = true;
        reader.close();
    }

    private void leaveWaypoint() {
        waypoints.removeFirst();
        if (owes) {
            owes = false;
            reader.close();
            reader = readers.apply(reached);
            reader.takeTurns(allowance);
            if (closed) {
                reader.close();
            }
        }
    }

    private void tell(ChangeSink sink) {
        told = reached.ordinal();
        sink.commit(provenance.vouchFor(reached));
    }

    private final class Progress implements LogReader.Numbering {
        @Override
        public boolean admits(@Nullable Gtid gtid, Witness group) {
            boolean onTheWay =
                    gtid == null || waypoints.isEmpty() || waypoints.getFirst().contains(gtid);
            owes |= !onTheWay;
            return onTheWay;
        }

        @Override
        public long next(@Nullable Gtid gtid, Witness group, Place end) {
            provenance = provenance.after(group);
            if (!(reached instanceof Gtids gtids)) {
                reached = end;
            } else if (gtid == null || !gtids.add(gtid)) {
                throw PipelineFault.LOG_GAP.exception("The pipeline follows GTIDs, and the transaction that ends at "
                        + end + (gtid == null ? " has none." : " has one that is out of order."));
            }
            delayMicros = Math.max(0, sourceMicros() - group.commitMicros() - resolutionMicros);
            return reached.ordinal();
        }
    }
}
