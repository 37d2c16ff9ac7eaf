package dev.tailrace.engine.spool;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A pipeline's captured frames. One thread appends, and each reader has a cursor that sees only what is durable. */
public final class Spool implements AutoCloseable {
    /** The most frames to append between two syncs. Targets see only what is synced. */
    public static final int GROUP_FRAMES = 16;

    private static final long LOOK_AT_VOLUME_EVERY_BYTES = 8L << 20;
    private static final long UNDAMAGED = Long.MAX_VALUE;

    private final SpoolSettings settings;
    private final Scheduler scheduler;
    private final Volume volume;
    private final RecentFrames recent;

    // The appending thread's own.
    private @Nullable SegmentFile file;
    private Segment current;
    private long offset;
    private Position appended;
    private long sinceLook;
    private volatile long unfinishedBytes;

    // Guarded by this, which is notified whenever they change.
    private final Deque<Segment> segments = new ArrayDeque<>();
    private Position end;
    private long bytes;
    private long damagedSegment = UNDAMAGED;
    private final List<Pin> pins = new ArrayList<>();
    private final Milestones milestones = new Milestones();

    private volatile boolean overLimit;
    private volatile boolean volumeLow;
    private volatile long neededBytes;

    private Spool(SpoolSettings settings, Scheduler scheduler, SpoolRecovery found) {
        this.settings = settings;
        recent = new RecentFrames(settings.buffers());
        this.scheduler = scheduler;
        volume = new Volume(settings.disk(), settings.folder());
        found.segments().forEach(this::add);
        end = found.end();
        appended = end;
        current = add(new Segment(segments.isEmpty() ? 1 : segments.getLast().number + 1, end, 0));
        lookAtVolume();
    }

    /**
     * Opens what is left of a spool. It writes nothing yet, so a full volume can be drained.
     *
     * @param floor no reader needs what came before. The spool's {@link #end}, where capture goes on, is not before it
     */
    public static Spool open(SpoolSettings settings, Scheduler scheduler, Position floor) {
        try {
            return new Spool(settings, scheduler, SpoolRecovery.of(settings, floor));
        } catch (IOException e) {
            throw Disk.failed(settings.folder(), e);
        }
    }

    public void append(Frame frame) {
        if (sinceLook >= LOOK_AT_VOLUME_EVERY_BYTES) {
            sinceLook = 0;
            lookAtVolume();
            if (volumeLow && volume.isExhausted()) {
                throw new FaultException(volume.lacks(unfinishedBytes));
            }
        }
        try {
            if (file == null) {
                file = SegmentFile.create(settings, current.number, current.start);
                offset = file.firstOffset();
            }
            long next = file.append(frame, offset);
            recent.add(current.number, offset, next, frame);
            sinceLook += next - offset;
            long unfinished = frame.end() == null ? unfinishedBytes + next - offset : 0;
            unfinishedBytes = unfinished;
            offset = next;
            appended = Objects.requireNonNullElse(frame.end(), appended);
        } catch (IOException e) {
            throw Disk.failed(settings.folder(), e);
        }
        if (frame.endsSegment()) {
            endSegment();
        }
    }

    /** Makes what was appended durable, and shows it to cursors. */
    public void sync() {
        if (file == null || offset == current.length) {
            return;
        }
        try {
            file.sync();
        } catch (IOException e) {
            throw Disk.failed(settings.folder(), e);
        }
        synchronized (this) {
            bytes += offset - current.length;
            current.length = offset;
            end = appended;
            milestones.note(end, current.base + offset - unfinishedBytes);
            judgeSize();
            notifyAll();
        }
    }

    /** Has the next frame begin a file. It is for between transactions, where every layout will be given again. */
    public void endSegment() {
        if (file != null) {
            sync();
            closeFile();
            current = add(new Segment(current.number + 1, appended, 0));
        }
    }

    /** How much has been appended of a transaction whose end has not. Only opening the spool again takes that back. */
    public long unfinishedBytes() {
        return unfinishedBytes;
    }

    /** Counts as full until the volume has room for a transaction that is known to be at least this large. */
    public void expect(long transactionBytes) {
        neededBytes = transactionBytes;
        lookAtVolume();
    }

    /** Others fill and free the volume too, so this is to be called every second or so. */
    public void lookAtVolume() {
        // A little more than enough, so that each file that goes does not open a stream.
        volumeLow = !volume.hasRoomFor(neededBytes + (volumeLow ? 2 * LOOK_AT_VOLUME_EVERY_BYTES : 0));
        if (!volumeLow) {
            neededBytes = 0;
        }
    }

    /**
     * Whether capture should wait before its next transaction. A spool that has reached its limit stays full until half of it is
     * released, since each new stream has the source read its held log again.
     */
    public boolean isFull() {
        return overLimit || volumeLow;
    }

    public @Nullable Fault whyFull() {
        if (volumeLow) {
            return volume.lacks(neededBytes);
        }
        return overLimit ? PipelineFault.SPOOL_FULL.fault("The spool is at its limit, so capture waits.") : null;
    }

    public synchronized Position start() {
        return segments.getFirst().start;
    }

    /** The last durable position. */
    public synchronized Position end() {
        return end;
    }

    public synchronized long bytes() {
        return bytes;
    }

    /** How much of it follows a position. It errs on the high side, and the more the further back that is. */
    public synchronized long bytesAfter(Position position) {
        Segment last = segments.getLast();
        long passed = Math.max(segments.getFirst().base, milestones.placeAtOrBefore(position));
        return last.base + last.length - passed;
    }

    public long limitBytes() {
        return settings.limitBytes();
    }

    public long segmentBytes() {
        return settings.segmentBytes();
    }

    /** Whether a reader has found that something is not there. */
    public synchronized boolean isDamaged() {
        return damagedSegment != UNDAMAGED;
    }

    /**
     * Makes sure that the spool begins at or before a position.
     *
     * @throws FaultException when it does not
     */
    public synchronized void requireFrom(Position position) {
        if (position.isBefore(segments.getFirst().start)) {
            damaged(0);
            throw PipelineFault.SPOOL_DAMAGED.exception(
                    "The spool in " + settings.folder() + " lacks the first changes that a target needs.");
        }
    }

    /** Reads the transactions after a position, which is not past the end. */
    public SpoolCursor after(Position position) {

        Segment first;
        synchronized (this) {
            requireFrom(position);
            if (end.isBefore(position)) {
                throw new IllegalArgumentException(position + " is past " + end);
            }
            first = segments.getFirst();
        }
        for (Segment next = first.next; next != null && !position.isBefore(next.start); next = next.next) {
            first = next;
        }
        return new SpoolCursor(settings, recent, first, position, this::damaged);
    }

    /**
     * Reads back the transaction that follows a position, if it is still here.
     *
     * @throws FaultException when that finds damage
     */
    public void verifyAfter(Position position) {
        if (position.isBefore(start()) || !position.isBefore(end())) {
            return;
        }
        Frame frame = new Frame();
        try (SpoolCursor cursor = after(position)) {
            Position read = position;
            while (!position.isBefore(read) && cursor.hasNext()) {
                cursor.next(frame);
                read = Objects.requireNonNullElse(frame.end(), read);
            }
        }
    }

    /** Waits until the condition holds, testing it whenever the spool changes or is woken. Returns whether it does. */
    public synchronized boolean await(BooleanSupplier condition, long millis) {
        return scheduler.waitUntil(this, condition, millis);
    }

    public synchronized void wake() {
        notifyAll();
    }

    /** Keeps all after a position that nobody can have released yet, such as where a target stands when it is asked. */
    public Pin pin(Supplier<Position> position) {
        synchronized (this) {
            Pin pin = new Pin(position.get());
            pins.add(pin);
            return pin;
        }
    }

    /** Keeps part of the spool until it is closed, or the spool is. */
    public final class Pin implements AutoCloseable {
        private final Position position;

        private Pin(Position position) {
            this.position = position;
        }

        public Position position() {
            return position;
        }

        @Override
        public void close() {
            synchronized (Spool.this) {
                pins.remove(this);
            }
        }
    }

    /** Deletes the files that hold nothing after a position, unless they are pinned. */
    public void release(Position position) {
        recent.age();
        for (Segment done = takeBefore(position); done != null; done = takeBefore(position)) {
            Path path = settings.path(done.number);
            try {
                settings.disk().delete(path);
            } catch (IOException e) {
                throw Disk.failed(path, e);
            }
        }
    }

    /** Drops the files that follow any damage. That leaves it in the newest, where the next opening cuts it off. */
    @Override
    public void close() {
        recent.clear();
        closeFile();
        long damaged;
        synchronized (this) {
            damaged = damagedSegment;
        }
        if (damaged != UNDAMAGED) {
            try {
                SpoolRecovery.dropAfter(settings, damaged);
            } catch (IOException e) {
                // A reader meets the damage again, and reports it again.
            }
        }
    }

    private void closeFile() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            // All that anyone relies on was synced before.
        }
        file = null;
    }

    private synchronized void damaged(long segment) {
        damagedSegment = Math.min(damagedSegment, segment);
    }

    /** The file being written cannot be released, so it alone never fills the spool. */
    private synchronized void judgeSize() {
        overLimit = segments.size() > 1 && bytes >= (overLimit ? settings.limitBytes() / 2 : settings.limitBytes());
    }

    private synchronized Segment add(Segment segment) {
        if (!segments.isEmpty()) {
            segment.base = segments.getLast().base + segments.getLast().length;
            segments.getLast().next = segment;
        }
        milestones.note(segment.start, segment.base);
        segments.add(segment);
        bytes += segment.length;
        judgeSize();
        return segment;
    }

    private synchronized @Nullable Segment takeBefore(Position position) {
        Segment next = segments.getFirst().next;
        if (next == null
                || position.isBefore(next.start)
                || pins.stream().anyMatch(pin -> pin.position.isBefore(next.start))) {
            return null;
        }
        Segment done = segments.removeFirst();
        bytes -= done.length;
        milestones.forgetBefore(next.start);
        judgeSize();
        notifyAll();
        return done;
    }
}
