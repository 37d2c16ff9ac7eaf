package dev.tailrace.engine.spool;

import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.stored.Disk;
import java.nio.file.Path;
import javax.crypto.SecretKey;

/**
 * Where a spool lives, and its bounds.
 *
 * @param limitBytes capture waits above this, between transactions
 * @param buffers lends the room for the last frames
 */
public record SpoolSettings(Disk disk, Path folder, SecretKey key, long limitBytes, Buffers buffers) {
    private static final long LARGEST_SEGMENT_BYTES = 32L << 20;

    /** A file ends at the first commit past this size. Room is won back a file at a time, so a small spool has small ones. */
    long segmentBytes() {
        return Math.min(LARGEST_SEGMENT_BYTES, limitBytes / 4);
    }

    Path path(long segment) {
        return folder.resolve(Segment.fileName(segment));
    }
}
