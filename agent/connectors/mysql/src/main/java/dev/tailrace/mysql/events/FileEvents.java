package dev.tailrace.mysql.events;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.LogFiles;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The events of one binlog file, which may be growing. */
final class FileEvents implements AutoCloseable {
    private static final int MAGIC = 0xFE62696E;
    private static final int ENCRYPTED_MAGIC = 0xFD62696E;
    private static final int BUFFER_BYTES = 256 * 1024;
    private static final int MID_EVENT_WAIT_MILLIS = 200;

    private final String file;
    private final BooleanSupplier isFinished;
    private final Input input = new Input();
    private final EventReader reader;

    private volatile LogFiles.Tail tail;
    private long start;
    private long end;
    private boolean ended;

    /**
     * Opens a file, and reads what it says of itself.
     *
     * @param tails opens the file at an offset
     * @param isFinished whether the server has stopped writing to it
     */
    FileEvents(Place from, LongFunction<LogFiles.Tail> tails, BooleanSupplier isFinished, int maxEventBytes) {
        file = from.file();
        this.isFinished = isFinished;
        reader = new EventReader(input, maxEventBytes);
        tail = tails.apply(0);
        try {
            readHead();
            if (from.offset() > end) {
                // MariaDB says in its second event that the rest is encrypted.
                next(MID_EVENT_WAIT_MILLIS);
                reader.close();
                tail.close();
                tail = tails.apply(from.offset());
                input.at = input.filled;
                end = from.offset();
                reader.expectAt(end);
            }
        } catch (RuntimeException e) {
            tail.close();
            throw e;
        }
    }

    @Nullable
    Event next(int waitMillis) {
        if (!reader.isInsidePayload() && (ended || !input.await(waitMillis))) {
            return null;
        }
        try {
            return read();
        } catch (EOFException e) {
            // A crash can tear the last event. Its transaction never committed.
            if (!reader.isInUse()) {
                throw Binlog.damaged(end(), "ends in the middle of an event");
            }
            reader.close();
            return null;
        } catch (IOException e) {
            reader.close();
            throw Binlog.damaged(end(), requireNonNull(e.getMessage()));
        }
    }

    Place start() {
        return new Place(file, start);
    }

    Place end() {
        return new Place(file, end);
    }

    @Nullable
    Event description() {
        return reader.description();
    }

    @Nullable
    Event latest() {
        return reader.latest();
    }

    boolean isReady() {
        return reader.isInsidePayload() || input.at < input.filled || input.filled == BUFFER_BYTES;
    }

    /** Whether it has been read to its end, and will not grow. */
    boolean hasEnded() {
        return ended;
    }

    void takeTurns(Allowance allowance) {
        reader.takeTurns(allowance);
    }

    @Override
    public void close() {
        tail.close();
    }

    private void readHead() {
        try {
            byte[] magic = input.readNBytes(Integer.BYTES);
            int number = magic.length < Integer.BYTES ? 0 : Bytes.getInt(magic, 0);
            if (number == ENCRYPTED_MAGIC) {
                throw encrypted();
            }
            end = Place.FIRST_EVENT;
            if (number != MAGIC || read().type() != EventTypes.FORMAT_DESCRIPTION) {
                throw notABinlog();
            }
        } catch (IOException e) {
            throw notABinlog();
        }
    }

    private Event read() throws IOException {
        boolean inner = reader.isInsidePayload();
        Event event = reader.read();
        if (!inner) {
            start = end;
            end += reader.length();
        }
        if (event.type() == EventTypes.START_ENCRYPTION) {
            throw encrypted();
        }
        ended |= event.type() == EventTypes.ROTATE;
        return event;
    }

    private FaultException notABinlog() {
        return PipelineFault.LOG_DAMAGED.exception(
                "The file " + file + " does not begin as a binlog does.",
                "Check that it is a binlog of MySQL or MariaDB.");
    }

    private FaultException encrypted() {
        return PipelineFault.LOG_RECORD_UNKNOWN.exception(
                "The binlog file " + file + " is encrypted, and only the server has its key.",
                "Read the log from the server, in the mode binlog.");
    }

    /** The file's bytes. In the middle of an event it waits for as long as the file may grow. */
    private final class Input extends InputStream {
        final byte[] buffer = new byte[BUFFER_BYTES];
        int at;
        int filled;

        boolean await(int millis) {
            if (at < filled || fill(millis)) {
                return true;
            }
            // What was written before the file was found finished must be read first.
            ended = isFinished.getAsBoolean() && !fill(0);
            return at < filled;
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            if (length == 0) {
                return 0;
            }
            while (!await(MID_EVENT_WAIT_MILLIS)) {
                if (ended) {
                    return -1;
                }
            }
            int count = Math.min(length, filled - at);
            System.arraycopy(buffer, at, into, offset, count);
            at += count;
            return count;
        }

        private boolean fill(int millis) {
            at = 0;
            filled = tail.read(buffer, 0, buffer.length, millis);
            return filled > 0;
        }
    }
}
