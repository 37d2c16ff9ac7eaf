package dev.tailrace.sqlserver.stream;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.connectors.jdbc.Spill;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.database.Feed;
import dev.tailrace.sqlserver.database.LogStats;
import dev.tailrace.sqlserver.database.Writers;
import dev.tailrace.sqlserver.files.ServedLog;
import dev.tailrace.sqlserver.files.ServedPages;
import dev.tailrace.sqlserver.log.Log;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.pages.RowImages;
import dev.tailrace.sqlserver.polling.DumpedPages;
import dev.tailrace.sqlserver.polling.PolledLog;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.tables.Tables;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** DirectLog, Reconstruction and Polling. They differ only in where the records come from, and the rest of a row that is logged in part. */
public record LogFeed(Connections connections, SourceSettings settings, Supplier<Spill> spills) implements Feed {
    /** A transaction that commits after the end is open by the second question, or began after the checkpoint that the first gave. */
    @Override
    public Position mark(Session session, List<Table> tables) throws SQLException {
        Lsn checkpoint = LogStats.read(session).checkpoint();
        Lsn restart = Writers.oldestBegin(session)
                .map(begin -> Lsn.earlier(begin, checkpoint))
                .orElse(checkpoint);
        String stamp = Tables.stamp(session);
        Map<String, Table> today =
                Tables.of(session, tables.stream().map(Table::layout).toList());
        long storage = Storage.hash(Storage.today(session, List.copyOf(today.values())));
        Lsn end = LogStats.read(session).end();
        return new Bookmark(end, restart, stamp.equals(Tables.stamp(session)) ? storage : 0).position();
    }

    @Override
    public ChangeStream open(Position from, List<TableLayout> tables, int maxRowBytes, Consumer<Lsn> onConfirmed) {
        CaptureMode mode = CaptureMode.of(settings.mode());
        Bookmark bookmark = Bookmark.of(from);
        KeptSession<Session> session = new KeptSession<>(connections);
        Supplier<Log> logs =
                () -> mode.readsFiles() ? new ServedLog(session, settings) : new PolledLog(session, spills.get());
        RowImages images = mode.needsMarks()
                ? null
                : new RowImages(
                        mode.readsFiles() ? new ServedPages(session, settings) : new DumpedPages(session), logs.get());
        LogStream.Parts parts = new LogStream.Parts(session, logs.get(), images, spills.get());
        try {
            return new LogStream(
                    parts, new StorageHistory(session, tables, logs, spills), bookmark, maxRowBytes, onConfirmed);
        } catch (MalformedException e) {
            parts.close();
            throw PipelineFault.LOG_DAMAGED.exception(
                    "In the log after " + bookmark.restart() + ", " + e.getMessage() + ".");
        } catch (RuntimeException e) {
            parts.close();
            throw e;
        }
    }
}
