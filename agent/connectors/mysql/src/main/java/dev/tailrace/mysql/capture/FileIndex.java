package dev.tailrace.mysql.capture;

import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.events.Binlog;
import dev.tailrace.mysql.events.FileHead;
import dev.tailrace.mysql.positions.Place;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A server's binlog files, with their sizes and heads. Listing them opens every one on the server, and a head takes a session,
 * so both are remembered for as long as the server writes to the same file. It is for one thread.
 */
final class FileIndex {
    private final Binlog binlog;
    private final Map<String, FileHead> heads = new HashMap<>();
    private final Map<String, Long> sizes = new LinkedHashMap<>();
    private @Nullable Place listedAt;

    FileIndex(Binlog binlog) {
        this.binlog = binlog;
    }

    /** The files up to the end of the log, oldest first. Some may have been purged since they were listed. */
    List<String> files(MysqlConnection connection, Place end) throws SQLException {
        if (listedAt != null && end.isBefore(listedAt)) {
            forget();
        }
        if (listedAt == null || !listedAt.file().equals(end.file())) {
            sizes.clear();
            Sql.list(connection, "SHOW BINARY LOGS", row -> Map.entry(row.getString(1), row.getLong(2))).stream()
                    .filter(file -> Place.number(file.getKey()) <= Place.number(end.file()))
                    .forEach(file -> sizes.put(file.getKey(), file.getValue()));
            heads.keySet().retainAll(sizes.keySet());
        }
        listedAt = end;
        sizes.put(end.file(), end.offset());
        return List.copyOf(sizes.keySet());
    }

    void forget() {
        listedAt = null;
        heads.clear();
    }

    FileHead head(String file) {
        return heads.computeIfAbsent(file, name -> FileHead.of(binlog, name));
    }

    /** The newest of these files whose head passes a test, which all before it pass too; or else the oldest. */
    String newest(List<String> files, Predicate<FileHead> test) {
        int low = 0;
        int high = files.size() - 1;
        // Nearly always it is the last.
        for (int probe = high; low < high; probe = (low + high + 1) / 2) {
            if (test.test(head(files.get(probe)))) {
                low = probe;
            } else {
                high = probe - 1;
            }
        }
        return files.get(low);
    }

    /** In the files as they were last listed. */
    long bytesAfter(Place place) {
        long number = Place.number(place.file());
        return sizes.entrySet().stream()
                .filter(file -> Place.number(file.getKey()) >= number)
                .mapToLong(file ->
                        Math.max(0, file.getValue() - (file.getKey().equals(place.file()) ? place.offset() : 0)))
                .sum();
    }
}
