package dev.tailrace.engine.simulation.disk;

import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Timeline;
import dev.tailrace.spi.changes.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A file's content as its readers see it, and as the platter has it. */
final class Inode {
    /** Ciphertext differs from run to run, so a shorter tear could by chance leave the bytes that were meant. */
    private static final int SHORTEST_TEAR = 8;

    /** A write or, with no bytes, a truncation. */
    private static final class Change {
        final int at;
        final byte[] bytes;

        Change(int at, byte[] bytes) {
            this.at = at;
            this.bytes = bytes;
        }

        void applyTo(Bytes content) {
            int end = bytes == null ? at : at + bytes.length;
            int size = content.size();
            if (end > size) {
                content.extend(end - size);
                Arrays.fill(content.array(), size, end, (byte) 0);
            }
            if (bytes == null) {
                content.cut(at);
            } else {
                System.arraycopy(bytes, 0, content.array(), at, bytes.length);
            }
        }
    }

    private final Bytes cached = new Bytes(0);
    private final Bytes durable = new Bytes(0);
    private final List<Change> unsynced = new ArrayList<>();

    /** The bits that read back wrong, by offset. They are kept apart so that a check can still see what was synced. */
    private final NavigableMap<Integer, Integer> rot = new TreeMap<>();

    int size() {
        return cached.size();
    }

    int unsyncedChanges() {
        return unsynced.size();
    }

    ByteBuffer durable() {
        return durable.view();
    }

    int read(int at, byte[] into, int offset, int length, Timeline timeline) {
        int count = Math.max(0, Math.min(length, size() - at));
        if (count > 0) {
            System.arraycopy(cached.array(), at, into, offset, count);
            rot.subMap(at, at + count).forEach((place, bits) -> {
                into[offset + place - at] ^= bits.byteValue();
                timeline.met(Hazard.ROT_READ);
            });
        }
        return count;
    }

    void write(int at, byte[] bytes) {
        rot.subMap(at, at + bytes.length).clear();
        change(new Change(at, bytes));
    }

    void truncate(int size) {
        if (size < size()) {
            rot.tailMap(size).clear();
            change(new Change(size, null));
        }
    }

    void sync() {
        unsynced.forEach(change -> change.applyTo(durable));
        unsynced.clear();
    }

    void flip(int at, int bit) {
        rot.put(at, 1 << bit);
    }

    /** Each change since the last sync is kept, lost or torn, whatever became of the others. */
    void losePower(Timeline timeline) {
        boolean gap = false;
        for (Change change : unsynced) {
            int fate = timeline.random().nextInt(3);
            if (fate == 0) {
                change.applyTo(durable);
                if (gap) {
                    timeline.met(Hazard.WRITES_REORDERED);
                }
            } else if (fate == 1 && change.bytes != null && change.bytes.length > SHORTEST_TEAR) {
                byte[] part =
                        Arrays.copyOf(change.bytes, 1 + timeline.random().nextInt(change.bytes.length - SHORTEST_TEAR));
                // The file's new length may have been stored without the data.
                new Change(change.at, timeline.oneIn(2) ? part : Arrays.copyOf(part, change.bytes.length))
                        .applyTo(durable);
                timeline.met(Hazard.WRITE_TORN);
            } else {
                timeline.met(Hazard.WRITE_LOST);
            }
            gap |= fate != 0;
        }
        unsynced.clear();
        cached.cut(0);
        cached.put(durable.array(), 0, durable.size());
    }

    private void change(Change change) {
        change.applyTo(cached);
        unsynced.add(change);
    }
}
