package dev.tailrace.mysql.catalog;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.events.FileHead;
import dev.tailrace.mysql.events.FolderBinlog;
import dev.tailrace.spi.source.SourceSettings;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where the binlog's files lie on the database's host. It is text, because that host's system need not be the agent's. */
public final class LogFolder {
    private static final Pattern WINDOWS = Pattern.compile("[A-Za-z]:|\\\\\\\\");

    public static final String REMEDY =
            "Have the broker and the log path lead to this server's own files. If its server_id was just changed, run FLUSH BINARY LOGS.";

    private LogFolder() {}

    /** Why a folder cannot be this server's, judged by the file that the server says it is writing. */
    public static Optional<String> mismatch(MysqlConnection connection, FolderBinlog binlog, String current)
            throws SQLException {
        if (!binlog.files(current).contains(current)) {
            return Optional.of("The server is writing " + current + ", and the broker finds no such file in "
                    + binlog.folder() + ".");
        }
        long own = Sql.one(connection, "SELECT @@global.server_id", row -> row.getLong(1));
        long writer = FileHead.of(binlog, current).serverId();
        return writer == own
                ? Optional.empty()
                : Optional.of("The broker's " + current + " in " + binlog.folder()
                        + " was written by the server with the server_id " + writer + ", and the source's is " + own
                        + ".");
    }

    /** The path that the user has set, or else the server's own. */
    public static String of(MysqlConnection connection, SourceSettings settings) throws SQLException {
        return of(Variables.read(connection), settings);
    }

    static String of(Variables variables, SourceSettings settings) {
        String chosen = settings.logPath();
        if (chosen != null && !chosen.isBlank()) {
            return chosen;
        }
        String base = variables.get("log_bin_basename");
        if (base.isEmpty()) {
            throw ConnectionFault.LOG_NOT_DETAILED.exception(
                    "The server writes no binlog.", "Turn log_bin on. The connection test says how.");
        }
        // A server that was given a relative path may report it so.
        if (!base.startsWith("/") && !WINDOWS.matcher(base).lookingAt()) {
            base = variables.get("datadir") + base.replaceFirst("^\\.[/\\\\]", "");
        }
        boolean windows = WINDOWS.matcher(base).lookingAt();
        int last = Math.max(base.lastIndexOf('/'), windows ? base.lastIndexOf('\\') : 0);
        boolean root = last == 0 || (windows && base.charAt(last - 1) == ':');
        return base.substring(0, root ? last + 1 : last);
    }
}
