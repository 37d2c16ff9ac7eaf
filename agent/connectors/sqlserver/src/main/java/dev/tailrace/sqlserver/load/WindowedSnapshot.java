package dev.tailrace.sqlserver.load;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.connection.Faults;
import dev.tailrace.sqlserver.connection.Session;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Sessions under snapshot isolation, which are lent to readers in turn. */
final class WindowedSnapshot implements Snapshot {
    private final Faults faults;
    private final List<Session> sessions;
    private final BlockingQueue<Session> idle;
    private final Map<String, TableView> views;
    private final Moment moment;

    /** Work on one table. */
    interface Reading<T> {
        T run(Session session, TableView view) throws SQLException;
    }

    WindowedSnapshot(Faults faults, List<Session> sessions, Map<String, TableView> views, Moment moment) {
        this.faults = faults;
        this.sessions = sessions;
        this.views = views;
        this.moment = moment;
        idle = new LinkedBlockingQueue<>(sessions);
    }

    @Override
    public Moment moment() {
        return moment;
    }

    @Override
    public Split split(TableLayout table, int workers) {
        return with(table, (session, view) -> KeyRanges.split(session, view.table(), workers));
    }

    @Override
    public List<Long> weigh(List<TableLayout> tables) {
        return tables.stream()
                .map(table -> Optional.ofNullable(views.get(table.id()))
                        .map(view -> view.table().rows() + 1)
                        .orElse(1L))
                .toList();
    }

    @Override
    public void close() {
        sessions.forEach(Session::close);
    }

    <T> T with(TableLayout table, Reading<T> reading) {
        TableView view = views.get(table.id());
        if (view == null) {
            throw PipelineFault.SCHEMA_CHANGED.exception(
                    "Table " + table.name() + " no longer has the columns that it is being copied with.");
        }
        String doing = "reading table " + table.name();
        try {
            Session session = idle.take();
            try {
                return reading.run(session, view);
            } catch (SQLException e) {
                // The error has ended its transaction, and what it read from now on would be of another state.
                session.close();
                throw faults.of(e, doing);
            } finally {
                idle.add(session);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw faults.of(new InterruptedIOException(), doing);
        }
    }
}
