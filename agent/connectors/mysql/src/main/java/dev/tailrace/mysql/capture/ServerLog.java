package dev.tailrace.mysql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.catalog.LogFolder;
import dev.tailrace.mysql.catalog.Present;
import dev.tailrace.mysql.catalog.ServerPresent;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.charsets.ServerCodeTables;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Server;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.events.Binlog;
import dev.tailrace.mysql.events.Events;
import dev.tailrace.mysql.events.FolderBinlog;
import dev.tailrace.mysql.events.ServerBinlog;
import dev.tailrace.mysql.positions.Bookmark;
import dev.tailrace.mysql.positions.DomainGtids;
import dev.tailrace.mysql.positions.GtidSet;
import dev.tailrace.mysql.positions.Gtids;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.positions.Provenance;
import dev.tailrace.mysql.rows.RowDecoder;
import dev.tailrace.mysql.transactions.LogReader;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;

/**
 * One server's binlog, and what it takes to read it.
 *
 * @param id a digest of the server's identity
 * @param ignoresCase whether a statement may spell a table's name in any case
 * @param ordersGtids whether GTIDs are on, and counting them orders the log
 * @param offersGtids whether a new load is to follow them
 * @param ordersCommits whether transactions become visible in the log's order
 */
public record ServerLog(
        Binlog binlog,
        Server server,
        long id,
        Charsets charsets,
        Present present,
        boolean ignoresCase,
        boolean ordersGtids,
        boolean offersGtids,
        boolean ordersCommits) {

    /** A position names every server that ever wrote, and is stored with every transaction. Past this, file and offset serve better. */
    private static final int MAX_GTIDS_LENGTH = 4096;

    private static final String MYSQL = """
            SELECT @@lower_case_table_names <> 0, @@binlog_order_commits,
                   @@gtid_mode = 'ON' AND @@binlog_order_commits, LENGTH(@@global.gtid_executed) <= ?
            """;

    /** Outside strict mode a sequence number may go down. */
    private static final String MARIADB =
            "SELECT @@lower_case_table_names <> 0, TRUE, @@gtid_strict_mode, LENGTH(@@gtid_binlog_pos) <= ?";

    public static ServerLog of(Connections connections, SourceSettings settings) {
        return connections.with("looking at the binlog's settings", connection -> {
            LogFiles files = settings.logFiles();
            Binlog binlog = files == null
                    ? new ServerBinlog(connections)
                    : new FolderBinlog(files, LogFolder.of(connection, settings));
            return Sql.one(
                    connection,
                    connection.server().isMariaDb() ? MARIADB : MYSQL,
                    row -> new ServerLog(
                            binlog,
                            connection.server(),
                            UUID.nameUUIDFromBytes(connections.identity().getBytes(UTF_8))
                                    .getLeastSignificantBits(),
                            new Charsets(new ServerCodeTables(connections)),
                            new ServerPresent(connections),
                            row.getBoolean(1),
                            row.getBoolean(3),
                            files == null && row.getBoolean(3) && row.getBoolean(4),
                            row.getBoolean(2)),
                    MAX_GTIDS_LENGTH);
        });
    }

    /** A position that this server has given. */
    public Position position(Bookmark bookmark) {
        return Provenance.on(id).vouchFor(bookmark);
    }

    public boolean logsCascades() {
        return !server.isMariaDb() && server.atLeast(9, 6, 0);
    }

    /** How far the log has been written. What is there may not be visible yet. */
    public static Place end(MysqlConnection connection) throws SQLException {
        Server server = connection.server();
        String query = server.isMariaDb() || !server.atLeast(8, 2, 0) ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS";
        return Sql.list(connection, query, row -> new Place(row.getString(1), row.getLong(2))).stream()
                .findFirst()
                .orElseThrow(() -> ConnectionFault.LOG_NOT_DETAILED.exception(
                        "The source keeps no binlog.", "Turn log_bin on, and reload the pipeline."));
    }

    public static Instant now(MysqlConnection connection) throws SQLException {
        String query = "SELECT CAST(UNIX_TIMESTAMP(NOW(6)) * 1000000 AS SIGNED)";
        return Instant.EPOCH.plus(Sql.one(connection, query, row -> row.getLong(1)), ChronoUnit.MICROS);
    }

    /** The transactions that have committed. */
    public static Gtids executed(MysqlConnection connection) throws SQLException {
        return connection.server().isMariaDb()
                ? DomainGtids.parse(Sql.one(connection, "SELECT @@gtid_binlog_pos", row -> row.getString(1)))
                : GtidSet.parse(Sql.one(connection, "SELECT @@global.gtid_executed", row -> row.getString(1)));
    }

    /** Reads the changes of some tables from a bookmark on. */
    public LogReader read(Bookmark from, List<TableLayout> tables, int maxRowBytes) {
        int maxEventBytes = RowDecoder.maxEventBytes(maxRowBytes);
        Events events;
        if (from instanceof Place place) {
            events = binlog.open(place, maxEventBytes);
        } else if (binlog instanceof ServerBinlog sent) {
            events = sent.open((Gtids) from, maxEventBytes);
        } else {
            throw PipelineFault.LOG_GAP.exception(
                    "The pipeline's position is a set of GTIDs, and files are read by offset.");
        }
        return new LogReader(binlog, events, new PipelineScope(tables, this), charsets, maxRowBytes);
    }
}
