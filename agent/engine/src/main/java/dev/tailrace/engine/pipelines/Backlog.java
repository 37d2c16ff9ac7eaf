package dev.tailrace.engine.pipelines;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.spool.SpoolCursor;
import dev.tailrace.spi.changes.Position;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the oldest change in the spool that a target lacks, for when its applier cannot say. It belongs to one thread. */
final class Backlog {
    private final Spool spool;

    private @Nullable Position after;
    private @Nullable Position searchedTo;
    private long commitMicros;

    Backlog(Spool spool) {
        this.spool = spool;
    }

    /** When the source committed the first change after a position, or 0 when the spool has none. */
    long oldestAfter(Position position) {
        if (searchedTo == null || !position.equals(after)) {
            after = position;
            searchedTo = position;
            commitMicros = 0;
        }
        Position end = spool.end();
        if (commitMicros == 0 && searchedTo.isBefore(end)) {
            Frame frame = new Frame();
            // A mark may be older than the target's ledger, so it is no damage that the spool begins after it.
            try (SpoolCursor cursor = spool.after(Collections.max(List.of(searchedTo, spool.start())))) {
                while (commitMicros == 0 && cursor.hasNext()) {
                    cursor.next(frame);
                    commitMicros = FrameReader.firstCommitMicros(frame);
                }
            }
            searchedTo = end;
        }
        return commitMicros;
    }
}
