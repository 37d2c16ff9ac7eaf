package dev.tailrace.sqlserver.checks;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.database.DatabaseFiles;
import dev.tailrace.sqlserver.database.DatabaseOptions;
import dev.tailrace.sqlserver.files.ServedFiles;
import dev.tailrace.sqlserver.files.StoredFile;
import dev.tailrace.sqlserver.polling.PolledLog;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether the log can be had: online, and from its backups once it is not. */
record LogChecks(Session session, SourceSettings settings, DatabaseOptions database, List<Check> checks) {
    private static final String FILES = "Log files";
    private static final String BACKUPS = "Log backups";
    private static final int MINUTES_IN_DAY = 24 * 60;

    void run() throws SQLException {
        if (!DatabaseFiles.hasChain(session)) {
            checks.add(Check.failed(
                    BACKUPS,
                    ConnectionFault.LOG_NOT_DETAILED.fault(
                            "The database has no backup chain, so the server drops its log at each checkpoint.",
                            "Take a full backup, and back up the log regularly."),
                    "BACKUP DATABASE " + Sql.quote(database.name()) + " TO DISK = "
                            + Sql.literal(database.name() + ".bak")));
            return;
        }
        if (database.inGroup()) {
            checks.add(
                    Check.warning(
                            "Availability group",
                            ConnectionFault.LOG_RETENTION_SHORT.fault(
                                    "The database is in an availability group, and only the primary's own history of backups is read.",
                                    "Back up the log on the primary, or use mode cdc. A backup that a secondary takes is a gap for a pipeline that needs it.")));
        }
        CaptureMode mode = CaptureMode.of(settings.mode());
        Optional<DatabaseFiles.LogBackup> latest = DatabaseFiles.latest(session);
        Optional<Fault> unread =
                latest.flatMap(backup -> mode.readsFiles() ? ServedFiles.refusal(backup) : PolledLog.refusal(backup));
        if (mode.readsFiles()) {
            ServedFiles files = new ServedFiles(session, settings);
            unread = unread.or(() -> latest.flatMap(
                    backup -> failure(() -> files.open(backup.path()).close())));
            files(mode, files, latest.isPresent() && unread.isEmpty());
        }
        checks.add(unread.map(fault -> Check.warning(
                        BACKUPS,
                        new Fault(
                                fault.code(),
                                fault.message() + " A pipeline that falls behind the online log must then be reloaded.",
                                fault.remedy())))
                .orElse(Check.passed(
                        BACKUPS,
                        latest.map(backup -> "The latest is " + backup.path() + ".")
                                .orElse("The chain has begun, and has no backup of the log yet."))));
    }

    private void files(CaptureMode mode, ServedFiles files, boolean readsBackups) throws SQLException {
        if (mode == CaptureMode.RECONSTRUCTION && files.logPaths().size() > 1) {
            checks.add(Check.failed(
                    FILES,
                    ConnectionFault.LOG_FILES_UNREADABLE.fault(
                            "The database has " + files.logPaths().size()
                                    + " log files, and Reconstruction needs there to be one.",
                            "Remove the others, or use mode polling or cdc.")));
            return;
        }
        List<String> paths = new ArrayList<>(files.logPaths());
        if (mode == CaptureMode.RECONSTRUCTION) {
            paths.addAll(DatabaseFiles.ofRows(session).values());
        }
        for (String path : paths) {
            Optional<Fault> failure =
                    failure(() -> files.openUnlessHeld(path).ifPresentOrElse(StoredFile::close, () -> {
                        throw ServedFiles.held(path);
                    }));
            if (failure.isPresent()) {
                boolean held = failure.get().equals(ServedFiles.held(path).fault());
                checks.add(
                        held && mode == CaptureMode.DIRECTLOG && readsBackups
                                ? backupsAlone(failure.get())
                                : Check.failed(FILES, failure.get()));
                return;
            }
        }
        checks.add(Check.passed(FILES, "The broker serves " + String.join(", ", paths) + "."));
    }

    private Check backupsAlone(Fault held) throws SQLException {
        long backups = DatabaseFiles.backupsInLastDay(session);
        String lag = backups == 0
                ? "there was none in the last day"
                : "at the last day's rate that is a lag of up to " + MINUTES_IN_DAY / backups + " minutes";
        return Check.warning(
                FILES,
                new Fault(
                        held.code(),
                        held.message()
                                + " Changes then arrive only with each backup of the log, and loads and compares wait for one; "
                                + lag + ".",
                        held.remedy()));
    }

    private static Optional<Fault> failure(Runnable attempt) {
        try {
            attempt.run();
            return Optional.empty();
        } catch (FaultException e) {
            return Optional.of(e.fault());
        }
    }
}
