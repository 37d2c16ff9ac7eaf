package dev.tailrace.mysql.load;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.mysql.capture.ServerLog;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.positions.Gtids;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts the sessions of a snapshot, and finds the one point of the log that they will show.
 *
 * <p>MySQL can neither share a transaction's view nor say where in the log it lies, short of locking every table. So the
 * sessions start between a place that is sure to be visible and the end of the log. They agree on every row that the
 * transactions in that window left alone, and the rest is taken from the log, as an {@link Overlay}.
 */
public final class SnapshotStart {
    private static final int TRIES = 40;

    private final Connections connections;
    private final ServerLog log;
    private final List<TableLayout> tables;
    private final boolean byGtid;
    private final List<ReadView> views = new ArrayList<>();
    private @Nullable ReadView reference;

    private SnapshotStart(Connections connections, ServerLog log, List<TableLayout> tables, boolean byGtid) {
        this.connections = connections;
        this.log = log;
        this.tables = tables;
        this.byGtid = byGtid;
    }

    public static WindowedSnapshot open(
            Connections connections,
            KeptSession<MysqlConnection> catalog,
            ServerLog log,
            List<TableLayout> tables,
            int readers,
            boolean byGtid) {
        SnapshotStart start = new SnapshotStart(connections, log, tables, byGtid);
        try {
            return start.open(catalog, readers);
        } catch (RuntimeException e) {
            start.views.forEach(ReadView::close);
            start.dropReference();
            throw e;
        }
    }

    private WindowedSnapshot open(KeptSession<MysqlConnection> catalog, int readers) {
        while (views.size() < readers) {
            views.add(new ReadView(connections, log.charsets()));
        }
        if (!tables.stream().allMatch(TableLayout::hasKey)) {
            reference = new ReadView(connections, log.charsets());
        }
        return connections.with("opening a snapshot", connection -> {
            for (int tries = 0; tries < TRIES; tries++) {
                try {
                    return attempt(connection, catalog, Duration.ofMillis(10L * tries));
                } catch (Window.UnfitException e) {
                    // The next window holds other transactions.
                }
            }
            throw ConnectionFault.SERVER_BUSY.exception(
                    "No snapshot could be opened in " + TRIES
                            + " tries: each met a very large transaction, or a change to the same row of a table with no key.",
                    "Nothing, unless it lasts: then give the busiest tables a primary key.");
        });
    }

    private WindowedSnapshot attempt(MysqlConnection connection, KeptSession<MysqlConnection> catalog, Duration pause)
            throws SQLException {
        Place first = Barrier.find(log, connection);
        Place referenceEnd = first;
        Place start = first;
        if (reference != null) {
            reference.begin();
            referenceEnd = ServerLog.end(connection);
            LockSupport.parkNanos(pause.toNanos());
            start = Barrier.find(log, connection);
        }
        views.forEach(ReadView::begin);
        // Read between the window's two ends, it lacks only GTIDs that are in the window.
        Gtids gtids = byGtid ? ServerLog.executed(connection) : null;
        Place end = ServerLog.end(connection);

        Map<String, Overlay> overlays = new HashMap<>();
        Place from = start.isBefore(first) ? start : first;
        if (from.isBefore(end)) {
            try (Window window = new Window(log, from, tables)) {
                window.readTo(end);
                for (TableLayout table : tables) {
                    List<Window.Change> changes = window.changes().get(table.id());
                    if (changes != null) {
                        overlays.put(
                                table.id(),
                                table.hasKey()
                                        ? Overlay.Keyed.of(table, changes)
                                        : Overlay.Keyless.of(changes, referenceEnd.ordinal(), start.ordinal()));
                    }
                }
                if (gtids != null) {
                    window.gtids().forEach(gtids::add);
                }
            }
        }
        if (overlays.values().stream()
                .noneMatch(overlay -> overlay instanceof Overlay.Keyless keyless
                        && !keyless.growth().isEmpty())) {
            dropReference();
        }
        Moment moment = new Moment(log.position(gtids == null ? end : gtids), "");
        Views readers = new Views(views);
        Views counter = new Views(Stream.ofNullable(reference).toList());
        RightOfWay rightOfWay = new RightOfWay(connections, List.of(readers, counter));
        rightOfWay.start();
        return new WindowedSnapshot(moment, readers, counter, rightOfWay, overlays, catalog, log.charsets());
    }

    private void dropReference() {
        if (reference != null) {
            reference.close();
            reference = null;
        }
    }
}
