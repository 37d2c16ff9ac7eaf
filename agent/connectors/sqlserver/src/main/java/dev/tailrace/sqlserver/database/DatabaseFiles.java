package dev.tailrace.sqlserver.database;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.log.Lsn;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** The database's files and the backups of its log, by their paths on the server. */
public final class DatabaseFiles {
    /** How long after the server has let go of some log its backup may still be missing from the history. */
    public static final long HISTORY_DELAY_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final String FILES =
            "SELECT file_id, physical_name FROM sys.database_files WHERE type = ? AND state = 0 ORDER BY file_id";

    private static final String BACKUP = """
            SELECT TOP (1) b.first_lsn, b.last_lsn, b.position, f.physical_device_name,
                (SELECT MAX(s.family_sequence_number) FROM msdb.dbo.backupmediafamily s WHERE s.media_set_id = b.media_set_id), m.is_compressed,
                CASE WHEN f.device_type IN (2, 102) THEN 1 ELSE 0 END
            FROM msdb.dbo.backupset b
                JOIN msdb.dbo.backupmediaset m ON m.media_set_id = b.media_set_id
                JOIN msdb.dbo.backupmediafamily f ON f.media_set_id = b.media_set_id AND f.family_sequence_number = 1 AND f.mirror = 0
            WHERE b.database_name = DB_NAME() AND b.type = 'L' AND b.last_lsn > CAST(? AS numeric(25, 0))
                AND b.last_recovery_fork_guid = (SELECT recovery_fork_guid FROM sys.database_recovery_status WHERE database_id = DB_ID())
            ORDER BY %s, b.is_copy_only""";

    private static final String CHAIN =
            "SELECT last_log_backup_lsn FROM sys.database_recovery_status WHERE database_id = DB_ID()";

    private static final String INTERVAL = """
            SELECT COUNT(*) FROM msdb.dbo.backupset
            WHERE database_name = DB_NAME() AND type = 'L' AND backup_finish_date > DATEADD(hour, -24, GETDATE())""";

    /**
     * One backup of the log.
     *
     * @param end the first LSN that it lacks
     * @param position among the backups in its file, from 1
     */
    public record LogBackup(
            Lsn first, Lsn end, int position, String path, int stripes, boolean compressed, boolean onDisk) {
        /** Why no mode can read it, as a clause. */
        public Optional<String> obstacle() {
            return !onDisk
                    ? Optional.of("went to a URL or to a backup product")
                    : stripes > 1 ? Optional.of("is one of several stripes") : Optional.empty();
        }
    }

    private DatabaseFiles() {}

    /** By file id. */
    public static Map<Integer, String> ofLog(Session session) throws SQLException {
        return files(session, 1);
    }

    public static Map<Integer, String> ofRows(Session session) throws SQLException {
        return files(session, 0);
    }

    /**
     * The backup that has a record which the online log has not, or empty when none has been made since.
     *
     * @throws FaultException when the chain has a gap there
     */
    public static Optional<LogBackup> having(Session session, Lsn lsn) throws SQLException {
        Optional<LogBackup> backup = after(session, lsn);
        if (backup.isPresent() && lsn.isBefore(backup.get().first())) {
            throw gap(
                    lsn, "the next backup of the log begins at " + backup.get().first());
        }
        return backup;
    }

    /** The first that ends after an LSN. */
    public static Optional<LogBackup> after(Session session, Lsn lsn) throws SQLException {
        return backup(session, lsn, "b.first_lsn");
    }

    public static Optional<LogBackup> latest(Session session) throws SQLException {
        return backup(session, Lsn.ZERO, "b.last_lsn DESC");
    }

    /** Until a full backup begins one, the server drops its log at each checkpoint, whatever the recovery model. */
    public static boolean hasChain(Session session) throws SQLException {
        return Sql.one(session, CHAIN, row -> row.getBigDecimal(1) != null);
    }

    public static long backupsInLastDay(Session session) throws SQLException {
        return Sql.number(session, INTERVAL);
    }

    /** {@code why} is a clause on the backups. */
    public static FaultException gap(Lsn lsn, String why) {
        return PipelineFault.LOG_GAP.exception(
                "The log at " + lsn + " is no longer online, and " + why + ".",
                "If another replica took the missing backup, bring its file and its history to this server. Otherwise reload the pipeline.");
    }

    private static Optional<LogBackup> backup(Session session, Lsn after, String order) throws SQLException {
        return Sql.list(
                        session,
                        BACKUP.formatted(order),
                        row -> new LogBackup(
                                Lsn.of(row.getBigDecimal(1)),
                                Lsn.of(row.getBigDecimal(2)),
                                row.getInt(3),
                                row.getString(4),
                                row.getInt(5),
                                row.getBoolean(6),
                                row.getBoolean(7)),
                        after.number().toPlainString())
                .stream()
                .findFirst();
    }

    private static Map<Integer, String> files(Session session, int type) throws SQLException {
        Map<Integer, String> files = new TreeMap<>();
        Sql.each(session, FILES, List.of(type), row -> files.put(row.getInt(1), row.getString(2)));
        return files;
    }
}
