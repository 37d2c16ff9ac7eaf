package dev.tailrace.engine.spool;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.engine.stored.Disk;
import java.nio.file.Path;
import java.util.Optional;

/** The room that a spool leaves on its volume, which other spools and programs share. */
public final class Volume {
    /** With less free, capture waits. With a quarter of it, even a transaction under way is given up. */
    private static final long RESERVED_BYTES = 256L << 20;

    private static final long SMALLEST_BYTES = 2 * RESERVED_BYTES;

    private final Disk disk;
    private final Path folder;

    public Volume(Disk disk, Path folder) {
        this.disk = disk;
        this.folder = folder;
    }

    /** Why no spool can work here. */
    public Optional<Fault> refusal() {
        long total = disk.space(folder).totalBytes();
        return total >= SMALLEST_BYTES
                ? Optional.empty()
                : Optional.of(PipelineFault.SPOOL_VOLUME_TOO_SMALL.fault(
                        "The volume of " + folder + " has " + (total >> 20) + " MiB in all."));
    }

    public long defaultLimitBytes() {
        return disk.space(folder).totalBytes() / 4;
    }

    /** Whether that much can be written with the reserve left whole. */
    public boolean hasRoomFor(long bytes) {
        return freeBytes() - bytes >= RESERVED_BYTES;
    }

    boolean isExhausted() {
        return freeBytes() < RESERVED_BYTES / 4;
    }

    /** The wording leaves out what is free, so that it stays the same fault while that drifts. */
    public Fault lacks(long bytes) {
        return PipelineFault.SPOOL_FULL.fault(
                "The volume of " + folder + " has less than " + ((RESERVED_BYTES + bytes) >> 20) + " MiB free"
                        + (bytes >> 20 == 0 ? "" : ", the least that the next transaction needs")
                        + ", so capture waits.",
                "Free space on that volume. Capture goes on by itself.");
    }

    private long freeBytes() {
        return disk.space(folder).freeBytes();
    }
}
