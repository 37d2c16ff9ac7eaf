package dev.tailrace.engine.simulation.time;

import java.util.List;
import java.util.stream.Stream;

/** An effect of the engine on the world outside it. An agent can be struck just before each, or just after. */
public enum CrashPoint {
    HOLD_TAKEN(Seam.SOURCE),
    SOURCE_CONFIRMED(Seam.SOURCE),
    HOLD_ADVANCED(Seam.SOURCE),
    HOLD_RELEASED(Seam.SOURCE),
    NOTE_WRITTEN(Seam.DISK),
    NOTE_SAVED(Seam.DISK),
    MARKS_SAVED(Seam.DISK),
    SEGMENT_CREATED(Seam.DISK),
    FRAME_WRITTEN(Seam.DISK),
    SPOOL_SYNCED(Seam.DISK),
    SEGMENT_CUT(Seam.DISK),
    SEGMENT_DELETED(Seam.DISK),
    SPOOL_DELETED(Seam.DISK),
    FOLDER_SYNCED(Seam.DISK),
    LEDGER_CLAIMED(Seam.TARGET),
    TARGET_EMPTIED(Seam.TARGET),
    LEDGER_BEGUN(Seam.TARGET),
    COPY_BEGUN(Seam.TARGET),
    COPY_MENDED(Seam.TARGET),
    RANGE_COMMITTED(Seam.TARGET),
    COPY_FINISHED(Seam.TARGET),
    TABLE_JOINED(Seam.TARGET),
    BATCH_WRITTEN(Seam.TARGET),
    BATCH_COMMITTED(Seam.TARGET);

    public enum Seam {
        SOURCE,
        DISK,
        TARGET
    }

    /** One side of a point. */
    public record Edge(CrashPoint point, boolean after) {
        public static final List<Edge> ALL = Stream.of(values())
                .flatMap(point -> Stream.of(point.before(), point.after()))
                .toList();

        @Override
        public String toString() {
            return (after ? "after " : "before ") + point;
        }
    }

    private final Seam seam;

    CrashPoint(Seam seam) {
        this.seam = seam;
    }

    public Seam seam() {
        return seam;
    }

    public Edge before() {
        return new Edge(this, false);
    }

    public Edge after() {
        return new Edge(this, true);
    }
}
