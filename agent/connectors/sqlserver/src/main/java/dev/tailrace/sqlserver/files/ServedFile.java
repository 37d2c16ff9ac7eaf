package dev.tailrace.sqlserver.files;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.sqlserver.log.Span;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** A file that a broker serves. Reading on from where the last read ended fetches more and more at a time, and keeps it. */
final class ServedFile extends StoredFile {
    private static final int LEAST_BYTES = 4096;
    private static final int MOST_BYTES = 256 << 10;

    private final String path;
    private final LogFiles.Tail tail;
    private final LongSupplier measure;
    private long size;
    private long windowAt;
    private Span window = Span.EMPTY;

    /** It is measured first, since that says best what is wrong with a path. */
    ServedFile(String path, LongSupplier measure, Supplier<LogFiles.Tail> opening) {
        this.path = path;
        this.measure = measure;
        size = measure.getAsLong();
        tail = opening.get();
    }

    /** As it was when it was last measured. */
    @Override
    long size() {
        return size;
    }

    void measure() {
        size = measure.getAsLong();
        forget();
    }

    /** Has the next read see the file as it is then. */
    void forget() {
        window = Span.EMPTY;
    }

    @Override
    Span read(long offset, int length) {
        if (offset < windowAt || offset + length > windowAt + window.length()) {
            boolean onwards = offset >= windowAt && offset <= windowAt + window.length();
            byte[] bytes = new byte
                    [Math.max(length, Math.max(LEAST_BYTES, onwards ? Math.min(MOST_BYTES, 2 * window.length()) : 0))];
            int filled = 0;
            for (int count = 1; filled < length && count > 0; filled += count) {
                count = tail.peek(offset + filled, bytes, filled, bytes.length - filled);
            }
            windowAt = offset;
            window = Span.of(bytes).slice(0, filled);
        }
        return window.slice((int) (offset - windowAt), length);
    }

    @Override
    FaultException unusable(String why, String remedy) {
        return ConnectionFault.LOG_FILES_UNREADABLE.exception(
                path + " " + why + ".", remedy + " Mode polling has the server read it.");
    }

    @Override
    FaultException damaged(long offset, String how) {
        return PipelineFault.LOG_DAMAGED.exception(path + " is damaged at byte " + offset + ": " + how + ".");
    }

    @Override
    public void close() {
        tail.close();
    }
}
