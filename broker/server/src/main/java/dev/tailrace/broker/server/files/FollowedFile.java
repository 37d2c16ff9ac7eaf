package dev.tailrace.broker.server.files;

import dev.tailrace.api.faults.BrokerFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * An open file that may still be growing. It is polled, because Windows tells of a write only once it has reached the disk.
 * The pause is a small part of the time since the file last grew: a busy file is seen at once, and an idle one costs little.
 */
public final class FollowedFile implements AutoCloseable {
    private static final long SHORTEST_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(250);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
    private static final int QUIET_PER_PAUSE = 64;
    private static final long CHECK_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Path path;
    private final Object identity;
    private final SeekableByteChannel channel;
    private long grewAt = System.nanoTime();
    private long checkedAt = grewAt;

    FollowedFile(Path path, Object identity, SeekableByteChannel channel) {
        this.path = path;
        this.identity = identity;
        this.channel = channel;
    }

    /** Reads what comes next, and returns 0 when nothing has come by the end of the wait. */
    public int read(ByteBuffer buffer, int waitMillis) {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
        try {
            while (true) {
                int count = channel.read(buffer);
                long now = System.nanoTime();
                if (count > 0) {
                    grewAt = now;
                    return count;
                }
                if (now - checkedAt >= CHECK_INTERVAL_NANOS) {
                    checkedAt = now;
                    requireFuture();
                }
                if (deadline - now <= 0) {
                    return 0;
                }
                long pause =
                        Math.max(SHORTEST_PAUSE_NANOS, Math.min(LONGEST_PAUSE_NANOS, (now - grewAt) / QUIET_PER_PAUSE));
                LockSupport.parkNanos(Math.min(pause, deadline - now));
            }
        } catch (IOException e) {
            throw Folder.unreadable(path, e);
        }
    }

    /** Reads what is at an offset now. */
    public int peek(long offset, ByteBuffer buffer) {
        try {
            channel.position(Math.min(offset, channel.size()));
        } catch (IOException e) {
            throw Folder.unreadable(path, e);
        }
        return read(buffer, 0);
    }

    /** Nothing more would come of a file that has lost its name, and what came after a cut would be out of place. */
    private void requireFuture() throws IOException {
        boolean named = hasItsName();
        long unread = channel.size() - channel.position();
        if (unread < 0 || (unread == 0 && !named)) {
            throw BrokerFault.BROKER_FILE_CHANGED.exception(
                    path + (named ? " was cut short" : " was removed or replaced") + " while it was being read.");
        }
    }

    private boolean hasItsName() {
        try {
            return Folder.identity(path).equals(identity);
        } catch (IOException gone) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
