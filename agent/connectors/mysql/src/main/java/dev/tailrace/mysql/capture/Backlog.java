package dev.tailrace.mysql.capture;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.catalog.Expiry;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.events.FileHead;
import dev.tailrace.mysql.positions.Bookmark;
import dev.tailrace.mysql.positions.Gtids;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.positions.Provenance;
import dev.tailrace.mysql.positions.Witness;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Retention;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Measures the binlog that a pipeline has yet to read, and how long the server will keep it. It is for one thread. */
final class Backlog {
    /** A pipeline that keeps up still needs a file for a moment after the server has left it, and is in no danger for that. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    private final ServerLog log;
    private final FileIndex index;

    Backlog(ServerLog log) {
        this.log = log;
        index = new FileIndex(log.binlog());
    }

    Retention after(Position needed, MysqlConnection connection) throws SQLException {
        Bookmark bookmark = Bookmark.of(needed);
        Gtids executed = bookmark instanceof Gtids ? ServerLog.executed(connection) : null;
        Place end = ServerLog.end(connection);
        Position last = log.position(executed == null ? end : executed);
        Expiry expiry = Expiry.read(connection);
        Provenance provenance = Provenance.of(needed, log.id());
        boolean isForeign = provenance.server() != log.id();
        if (!needed.isBefore(last) || (isForeign && executed == null)) {
            return new Retention(last, 0, false, expiry.totalBytes(), null);
        }
        Witness witness = isForeign ? null : provenance.last();
        Place near = bookmark instanceof Place place ? place : witness == null ? null : witness.start();
        if (near != null && near.file().equals(end.file())) {
            return new Retention(last, Math.max(0, end.offset() - near.offset()), false, expiry.totalBytes(), null);
        }
        try {
            List<String> files = index.files(connection, end);
            String oldest = bookmark instanceof Gtids read
                    ? index.newest(files, head -> read.containsAll(head.before()))
                    : ((Place) bookmark).file();
            long bytes = index.bytesAfter(near != null && near.file().equals(oldest) ? near : Place.startOf(oldest));
            Duration age = expiry.age();
            Duration left = age == null || oldest.equals(end.file())
                    ? null
                    : left(files, oldest, witness, age, ServerLog.now(connection));
            return new Retention(last, bytes, false, expiry.totalBytes(), left);
        } catch (FaultException e) {
            index.forget();
            if (e.fault().is(PipelineFault.LOG_GAP)) {
                // A file was purged since it was listed. Whether it was needed shows at the next look.
                return new Retention(last, 0, false, expiry.totalBytes(), null);
            }
            throw e;
        }
    }

    /** Files expire as the server begins a new one, which is also when they are listed again. */
    boolean reachesBackTo(Position position, MysqlConnection connection) throws SQLException {
        List<String> files = index.files(connection, ServerLog.end(connection));
        Bookmark bookmark = Bookmark.of(position);
        try {
            return bookmark instanceof Gtids read
                    ? read.containsAll(index.head(files.get(0)).before())
                    : files.contains(((Place) bookmark).file());
        } catch (FaultException e) {
            index.forget();
            throw e;
        }
    }

    /** No statement tells when a file was last written. That is when the next was begun, unless the server was down in between. */
    private @Nullable Duration left(
            List<String> files, String file, @Nullable Witness witness, Duration age, Instant now) {
        int at = files.indexOf(file);
        if (at < 0) {
            return Duration.ZERO;
        }
        FileHead next = index.head(files.get(at + 1));
        Duration sinceLeft = Duration.between(next.begun(), now);
        if (sinceLeft.compareTo(GRACE) < 0 && sinceLeft.compareTo(age.dividedBy(2)) < 0) {
            return null;
        }
        Instant written = next.begun();
        if (next.atStart()) {
            Instant begun = index.head(file).begun();
            Instant read = witness == null ? begun : Instant.EPOCH.plus(witness.commitMicros(), ChronoUnit.MICROS);
            written = read.isAfter(begun) ? read : begun;
        }
        Duration left = Duration.between(now, written.plus(age));
        return left.isNegative() ? Duration.ZERO : left;
    }
}
