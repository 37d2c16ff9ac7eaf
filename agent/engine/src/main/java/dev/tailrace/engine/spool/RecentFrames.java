package dev.tailrace.engine.spool;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.memory.Buffers;
import java.util.ArrayDeque;
import java.util.Deque;

/** The last frames in the clear, so that a target that keeps up reads no file. They are borrowed from the agent's buffers. */
final class RecentFrames {
    /** Cursors see a group of frames only once it is synced, by when part of the next has been appended. */
    private static final int KEPT = Spool.GROUP_FRAMES * 3 / 2;

    private record Kept(long segment, long offset, long next, Frame frame) {}

    private final Buffers buffers;
    private final Deque<Kept> kept = new ArrayDeque<>();
    private boolean fresh;

    RecentFrames(Buffers buffers) {
        this.buffers = buffers;
    }

    /** The oldest frame's buffer is used again unless it is far too large, so each is accounted for by its capacity. */
    synchronized void add(long segment, long offset, long next, Frame frame) {
        fresh = true;
        Frame oldest = kept.size() == KEPT ? dropOldest() : null;
        Frame copy = oldest != null
                        && oldest.body().array().length / 4 <= frame.body().size()
                ? oldest
                : new Frame();
        copy.copyFrom(frame);
        while (!buffers.take(copy.body().array().length)) {
            if (kept.isEmpty()) {
                return;
            }
            dropOldest();
        }
        kept.add(new Kept(segment, offset, next, copy));
    }

    /** Returns the offset after the frame, or -1 when it is not here. */
    synchronized long copy(long segment, long offset, Frame into) {
        for (Kept each : kept) {
            if (each.segment == segment && each.offset == offset) {
                into.copyFrom(each.frame);
                return each.next;
            }
        }
        return -1;
    }

    /** Gives all back, unless a frame has come since the last call. */
    synchronized void age() {
        if (!fresh) {
            clear();
        }
        fresh = false;
    }

    synchronized void clear() {
        while (!kept.isEmpty()) {
            dropOldest();
        }
    }

    private Frame dropOldest() {
        Frame oldest = kept.remove().frame;
        buffers.giveBack(oldest.body().array().length);
        return oldest;
    }
}
