package dev.tailrace.engine.spool;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.spi.changes.Position;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One reader's place in a spool. It begins at the start of a file, so that it meets every layout, and leaves out the
 * transactions up to its position. It belongs to one thread.
 */
public final class SpoolCursor implements AutoCloseable {
    private final SpoolSettings settings;
    private final RecentFrames recent;
    private final Position after;
    private final LongConsumer onDamage;

    /** The frames before this offset of the first file end at or before the position. */
    private long skippedUntil;

    /** The headers before this offset chose that. Only a frame's seal proves its header, so these come from the file, never from memory. */
    private long trustedUntil;

    private boolean past;
    private Segment segment;
    private Position reached;

    /** Opened for the segment's first frame, and until then the offset is 0. */
    private @Nullable SegmentFile file;

    private long offset;

    SpoolCursor(SpoolSettings settings, RecentFrames recent, Segment first, Position after, LongConsumer onDamage) {
        this.settings = settings;
        this.recent = recent;
        this.after = after;
        this.onDamage = onDamage;
        segment = first;
        reached = first.start;
    }

    public boolean hasNext() {
        for (Segment at = segment; at != null; at = at.next) {
            if ((at == segment ? offset : 0) < at.length) {
                return true;
            }
        }
        return false;
    }

    /** Reads the frame that {@link #hasNext} has announced. */
    public void next(Frame into) {
        try {
            while (offset >= segment.length) {
                enter(requireNonNull(segment.next));
            }
            SegmentFile open = file == null ? open() : file;
            long next = offset < trustedUntil ? -1 : recent.copy(segment.number, offset, into);
            offset = next >= 0 ? next : open.read(offset, Frame.MAX_BYTES, into);
        } catch (IOException e) {
            throw fault(e);
        }
        reached = Objects.requireNonNullElse(into.end(), reached);
        if (offset <= skippedUntil) {
            FrameReader.dropAll(into);
        } else if (!past) {
            past = true;
            FrameReader.dropThrough(into, after);
        }
    }

    /** Where the last frame ended. It rises from frame to frame, and is the same for every cursor until the spool is opened again. */
    public long place() {
        return segment.base + offset;
    }

    /** Whether the transaction that the last frame left open is known to end within so many bytes. It ends in the same file. */
    public boolean endsWithin(long bytes) {
        try {
            for (long at = offset; at < segment.length && at - offset < bytes; ) {
                SegmentFile.Header header = requireNonNull(file).header(at);
                if (header.end() != null) {
                    return true;
                }
                at = header.next();
            }
            return false;
        } catch (IOException e) {
            throw fault(e);
        }
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            // It was only read.
        }
        file = null;
    }

    private SegmentFile open() throws IOException {
        SegmentFile opened = SegmentFile.open(settings, segment.number);
        file = opened;
        if (!opened.start().equals(segment.start)) {
            throw new SegmentFile.DamageException("it is not the file that was written");
        }
        offset = opened.firstOffset();
        trustedUntil = 0;
        skippedUntil = segment.start.isBefore(after) ? findSkipped(opened) : 0;
        return opened;
    }

    private long findSkipped(SegmentFile in) throws IOException {
        long until = 0;
        for (long at = offset; at < segment.length; ) {
            SegmentFile.Header header = in.header(at);
            at = header.next();
            trustedUntil = at;
            Position end = header.end();
            if (end != null) {
                if (after.isBefore(end)) {
                    break;
                }
                until = at;
            }
        }
        return until;
    }

    private void enter(Segment next) throws IOException {
        if (!next.start.equals(reached)) {
            throw new SegmentFile.DamageException("what should follow it is missing");
        }
        close();
        segment = next;
        offset = 0;
    }

    private FaultException fault(IOException e) {
        Path path = settings.path(segment.number);
        if (!(e instanceof NoSuchFileException || e instanceof SegmentFile.DamageException)) {
            return Disk.failed(path, e);
        }
        onDamage.accept(segment.number);
        return PipelineFault.SPOOL_DAMAGED.exception(
                path + (e instanceof NoSuchFileException ? " is missing." : " is damaged: " + e.getMessage() + "."));
    }
}
