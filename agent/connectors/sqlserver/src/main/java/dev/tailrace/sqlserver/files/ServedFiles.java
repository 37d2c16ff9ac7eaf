package dev.tailrace.sqlserver.files;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.database.DatabaseFiles;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The server's files, by its own paths, as the broker on its host serves them. That host's system need not be the agent's. */
public final class ServedFiles {
    private static final Pattern WINDOWS = Pattern.compile("[A-Za-z]:|\\\\\\\\");

    private final LogFiles files;
    private final List<String> logPaths;
    private final @Nullable String logFolder;

    public ServedFiles(Session session, SourceSettings settings) throws SQLException {
        files = requireNonNull(settings.logFiles(), "The mode needs a broker");
        logPaths = List.copyOf(DatabaseFiles.ofLog(session).values());
        logFolder = settings.logPath();
    }

    public static FaultException held(String path) {
        return ConnectionFault.LOG_FILES_UNREADABLE.exception(
                "The broker finds " + path
                        + " and cannot open it. A running server on Windows holds its files exclusively.",
                "Use mode cdc or polling, which ask the server.");
    }

    /** Why a backup cannot be read, as far as its history says. */
    public static Optional<Fault> refusal(DatabaseFiles.LogBackup backup) {
        return backup.obstacle()
                .or(() -> Optional.of("is compressed").filter(any -> backup.compressed()))
                .or(() -> Optional.of("holds several backups").filter(any -> backup.position() > 1))
                .map(reason -> ConnectionFault.LOG_FILES_UNREADABLE.fault(
                        "The log backup " + backup.path() + " " + reason + ", and cannot be read.",
                        "Back up the log WITH NO_COMPRESSION, each time to one file of its own, or use mode polling."));
    }

    public List<String> logPaths() {
        return logPaths;
    }

    public StoredFile open(String path) {
        return served(path);
    }

    /** Empty for a file that the server keeps to itself. */
    public Optional<? extends StoredFile> openUnlessHeld(String path) {
        return servedUnlessHeld(path);
    }

    Optional<ServedFile> servedUnlessHeld(String path) {
        try {
            return Optional.of(served(path));
        } catch (FaultException e) {
            if (e.fault().is(BrokerFault.BROKER_PATH_UNREADABLE)
                    && WINDOWS.matcher(path).lookingAt()
                    && entry(path).isPresent()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    ServedFile served(String path) {
        LongSupplier size = () -> entry(path)
                .orElseThrow(() -> ConnectionFault.LOG_FILES_UNREADABLE.exception(
                        "The broker finds no " + name(path) + " in " + folder(path) + "."))
                .bytes();
        return new ServedFile(path, size, () -> files.open(folder(path), name(path), 0));
    }

    private Optional<LogFiles.Entry> entry(String path) {
        boolean windows = WINDOWS.matcher(path).lookingAt();
        return files.list(folder(path)).stream()
                .filter(entry -> windows
                        ? entry.name().equalsIgnoreCase(name(path))
                        : entry.name().equals(name(path)))
                .findFirst();
    }

    /** The user's path stands for the folder of the log, and so for whatever else lies in it or below it. */
    private String folder(String path) {
        String own = parent(path);
        String ofLog = parent(logPaths.get(0));
        if (logFolder == null || logFolder.isBlank() || !(own + separator(path)).startsWith(ofLog + separator(path))) {
            return own.isEmpty() || own.endsWith(":") ? own + separator(path) : own;
        }
        return logFolder + own.substring(ofLog.length()).replace(separator(path), separator(logFolder));
    }

    private static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf(separator(path))));
    }

    private static String name(String path) {
        return path.substring(path.lastIndexOf(separator(path)) + 1);
    }

    private static char separator(String path) {
        return WINDOWS.matcher(path).lookingAt() ? '\\' : '/';
    }
}
