package dev.tailrace.sqlserver.database;

import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.Lsn;
import java.sql.SQLException;
import java.time.OffsetDateTime;

/**
 * How far the log reaches at one moment.
 *
 * @param oldest the first LSN that the online log is sure to have
 * @param end all before it is on disk, and so is every commit that anyone can see
 * @param checkpoint of a record that exists
 * @param vlfBytes the mean size of a virtual log file
 * @param now by the server's clock, in its zone
 */
public record LogStats(Lsn oldest, Lsn end, Lsn checkpoint, long vlfBytes, OffsetDateTime now) {
    private static final String QUERY = """
            SELECT log_min_lsn, log_end_lsn, log_checkpoint_lsn, CAST(total_log_size_mb * 1048576 / total_vlf_count AS bigint), SYSDATETIMEOFFSET()
            FROM sys.dm_db_log_stats(DB_ID())""";

    public static LogStats read(Session session) throws SQLException {
        return Sql.one(session, QUERY, row -> {
            Lsn end = Lsn.parse(row.getString(2));
            // The server names the block that it will write next. Should it name a record, that one is written.
            return new LogStats(
                    Lsn.parse(row.getString(1)),
                    end.slot() > 1 ? end.next() : end.first(),
                    Lsn.parse(row.getString(3)),
                    row.getLong(4),
                    row.getObject(5, OffsetDateTime.class));
        });
    }

    /** Roughly. */
    public long bytesAfter(Lsn lsn) {
        return Math.max(0, (end.vlf() - lsn.vlf()) * vlfBytes + (end.block() - lsn.block()) * Block.SECTOR_BYTES);
    }
}
