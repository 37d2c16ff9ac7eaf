package dev.tailrace.sqlserver.polling;

import dev.tailrace.connectors.jdbc.Spill;
import dev.tailrace.sqlserver.database.DatabaseFiles;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The records of some backups, by page. The server reads a backup only from end to end, so each is read once and sorted into piles. */
final class PageRecords {
    private static final int PILES = 64;
    private static final long MOST_KEPT_BYTES = 16 << 20;

    private final List<Spill.Pile> piles;

    /** The first LSN of each backup that it has, and the first that the backup lacks. */
    private final NavigableMap<Lsn, Lsn> covered = new TreeMap<>();

    /** Those of the page that was last asked for. */
    private final Map<Lsn, byte[]> kept = new HashMap<>();

    private long keptPage = -1;

    PageRecords(Spill spill) {
        piles = Stream.generate(spill::pile).limit(PILES).toList();
    }

    boolean covers(Lsn lsn) {
        Map.Entry<Lsn, Lsn> backup = covered.floorEntry(lsn);
        return backup != null && lsn.isBefore(backup.getValue());
    }

    /** An entry is an LSN and then a record. */
    void add(byte[] entry) {
        long page = pageOf(entry);
        if (page >= 0) {
            piles.get((int) (page % PILES)).add(entry);
        }
    }

    /** Says that all of a backup's have been added. */
    void cover(DatabaseFiles.LogBackup backup) {
        covered.put(backup.first(), backup.end());
        keptPage = -1;
    }

    Optional<byte[]> find(Lsn lsn, long page) {
        if (page != keptPage) {
            kept.clear();
            keptPage = page;
            long bytes = 0;
            for (byte[] entry : piles.get((int) (page % PILES))) {
                if (pageOf(entry) == page && bytes < MOST_KEPT_BYTES) {
                    bytes += entry.length;
                    kept.put(Lsn.of(entry), entry);
                }
            }
        }
        return Optional.ofNullable(kept.get(lsn));
    }

    /** Where a record would name its page. Whoever finds it checks that it does. */
    private static long pageOf(byte[] entry) {
        return entry.length < Lsn.BYTES + 30 ? -1 : Span.of(entry).unsigned(Lsn.BYTES + 24, 6);
    }
}
