package dev.tailrace.mysql;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.mysql.capture.BinlogStream;
import dev.tailrace.mysql.capture.Course;
import dev.tailrace.mysql.capture.Handover;
import dev.tailrace.mysql.capture.ServerLog;
import dev.tailrace.mysql.capture.WatchedLog;
import dev.tailrace.mysql.catalog.LogFolder;
import dev.tailrace.mysql.catalog.MysqlSourceCatalog;
import dev.tailrace.mysql.catalog.ServerPresent;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.cutover.MysqlSourceCutover;
import dev.tailrace.mysql.events.FolderBinlog;
import dev.tailrace.mysql.load.SnapshotReader;
import dev.tailrace.mysql.load.SnapshotStart;
import dev.tailrace.mysql.positions.Bookmark;
import dev.tailrace.mysql.positions.Gtids;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.positions.Witness;
import dev.tailrace.mysql.schemas.Explainer;
import dev.tailrace.mysql.transactions.Continuity;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.cutover.SourceCutover;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB database that changes come from. */
final class MysqlSource implements Source {
    private final Connections connections;
    private final SourceSettings settings;
    private final KeptSession<MysqlConnection> session;
    private final Explainer explainer;
    private final Course course = new Course(this::log);
    private @Nullable ServerLog log;

    /** What the stream's position is made of. Positions compare only with their own kind, so that outranks what the server offers by now. */
    private volatile @Nullable Boolean streamsByGtid;

    MysqlSource(Connections connections, SourceSettings settings) {
        this.connections = connections;
        this.settings = settings;
        session = new KeptSession<>(connections);
        explainer = new Explainer(new ServerPresent(connections));
    }

    @Override
    public SourceCatalog catalog() {
        return new MysqlSourceCatalog(connections, settings);
    }

    @Override
    public LogHold hold(Tenure tenure) {
        return new WatchedLog(session, this::log, this::endOfLog, explainer);
    }

    @Override
    public ChangeStream stream(Tenure tenure, Position from, List<TableLayout> tables, int maxRowBytes) {
        streamsByGtid = Bookmark.of(from) instanceof Gtids;
        Course.Plan plan = course.begin(from);
        if (plan.isHandover()) {
            Handover.prove(connections, log(), plan, tables);
        }
        verify(plan);
        long clockOffset = session.with(
                "reading the clock", connection -> ChronoUnit.MICROS.between(Instant.now(), ServerLog.now(connection)));
        return new BinlogStream(connections, log(), plan, tables, maxRowBytes, clockOffset);
    }

    @Override
    public void expect(Position held) {
        streamsByGtid = Bookmark.of(held) instanceof Gtids;
        course.expect(held);
    }

    @Override
    public Position endOfLog() {
        boolean byGtid = byGtid();
        return session.with(
                "finding the end of the binlog",
                connection -> log().position(byGtid ? ServerLog.executed(connection) : ServerLog.end(connection)));
    }

    /** It waits until all that is in the log is visible, and the log has every table, so nothing is left for {@link #settling}. */
    @Override
    public Snapshot snapshot(List<TableLayout> tables, int readers) {
        return SnapshotStart.open(connections, session, log(), tables, readers, byGtid());
    }

    @Override
    public TableReader reader(int maxRowBytes) {
        return new SnapshotReader(maxRowBytes);
    }

    /** A snapshot shows exactly the log up to its end, and a transaction's id is its place in the log. */
    @Override
    public LongPredicate seenAt(Moment moment) {
        course.expect(moment.end());
        long end = Bookmark.of(moment.end()).ordinal();
        return id -> id <= end;
    }

    @Override
    public String describe(Position position) {
        return Bookmark.of(position).toString();
    }

    @Override
    public long statementsSent() {
        return connections.statementsSent();
    }

    @Override
    public Optional<SourceCutover> cutover() {
        return Optional.of(new MysqlSourceCutover(connections));
    }

    @Override
    public void close() {
        connections.close();
        LogFiles files = settings.logFiles();
        if (files != null) {
            files.close();
        }
    }

    /** Makes sure that this server's log is still the one that the plan's positions were read from. */
    private void verify(Course.Plan plan) {
        Place end = session.with("finding the end of the binlog", ServerLog::end);
        if (log().binlog() instanceof FolderBinlog folder) {
            session.with(
                            "looking at the binlog's files",
                            connection -> LogFolder.mismatch(connection, folder, end.file()))
                    .ifPresent(mismatch -> {
                        throw PipelineFault.SOURCE_REPLACED.exception(mismatch, LogFolder.REMEDY);
                    });
        }
        Witness witness = plan.provenance().last();
        if (witness != null) {
            Continuity.verify(log().binlog(), witness, end);
        }
        if (!plan.waypoints().isEmpty()) {
            Gtids executed = session.with("finding the end of the binlog", ServerLog::executed);
            if (!plan.waypoints().stream().allMatch(executed::containsAll)) {
                throw PipelineFault.LOG_GAP.exception(
                        "A target has transactions that the source no longer has: its binlog was reset or restored.");
            }
        }
    }

    private boolean byGtid() {
        Boolean pinned = streamsByGtid;
        return pinned == null ? log().offersGtids() : pinned;
    }

    private synchronized ServerLog log() {
        if (log == null) {
            log = ServerLog.of(connections, settings);
        }
        return log;
    }
}
