package dev.tailrace.engine.spool;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.stored.Disk;
import java.nio.file.Path;
import javax.crypto.SecretKey;

/**
 * Where a spool lives, and its bounds.
 *
 * @param limitBytes capture waits above this, between transactions
 * @param maxRowBytes the largest change that a frame may hold
 */
public record SpoolSettings(Disk disk, Path folder, SecretKey key, long limitBytes, int maxRowBytes) {
    private static final long LARGEST_SEGMENT_BYTES = 32L << 20;

    /** A file ends at the first commit past this size. Room is won back a file at a time, so a small spool has small ones. */
    long segmentBytes() {
        return Math.min(LARGEST_SEGMENT_BYTES, limitBytes / 4);
    }

    /** An update may hold each value twice, and a frame a little besides. */
    int maxFrameBytes() {
        return (int) Math.min(Integer.MAX_VALUE - 1_000_000, 2L * maxRowBytes + 2 * Frame.BYTES);
    }

    Path path(long segment) {
        return folder.resolve(Segment.fileName(segment));
    }
}
