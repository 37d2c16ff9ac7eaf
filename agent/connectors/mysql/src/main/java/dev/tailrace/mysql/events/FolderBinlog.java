package dev.tailrace.mysql.events;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.LogFiles;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The binlog as files in a folder, followed from one to the next while the server writes them. */
public record FolderBinlog(LogFiles files, String folder) implements Binlog {
    /** A file ends with an event that names the next, unless the server stopped. So an idle folder is listed now and then. */
    private static final Duration LOOK_AHEAD = Duration.ofSeconds(1);

    @Override
    public Events open(Place from, int maxEventBytes) {
        return new Following(from, maxEventBytes);
    }

    @Override
    public List<String> files(String sibling) {
        return sizes(sibling).keySet().stream()
                .sorted(Comparator.comparingLong(Place::number))
                .toList();
    }

    /** The files of the log that this one belongs to. */
    private Map<String, Long> sizes(String file) {
        return files.list(folder).stream()
                .filter(entry -> entry.name().equals(Place.sibling(file, Place.number(entry.name()))))
                .collect(Collectors.toMap(LogFiles.Entry::name, LogFiles.Entry::bytes));
    }

    private final class Following implements Events {
        private final int maxEventBytes;
        private volatile FileEvents current;
        private volatile boolean closed;
        private Allowance allowance = Allowance.UNSHARED;
        private long lookedAt = System.nanoTime() - LOOK_AHEAD.toNanos();

        Following(Place from, int maxEventBytes) {
            this.maxEventBytes = maxEventBytes;
            current = openFile(from, sizes(from.file()));
        }

        @Override
        public @Nullable Event next(int waitMillis) {
            if (!current.hasEnded()) {
                return current.next(waitMillis);
            }
            String file = current.end().file();
            Map<String, Long> sizes = sizes(file);
            if (!hasLater(file, sizes)) {
                if (closed) {
                    throw ConnectionFault.CONNECTION_CUT.exception("The agent has closed the binlog.");
                }
                // The server names the next file a moment before it makes it.
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(Math.min(waitMillis, 20)));
                return null;
            }
            current.close();
            current = openFile(Place.startOf(Place.sibling(file, Place.number(file) + 1)), sizes);
            current.takeTurns(allowance);
            if (closed) {
                current.close();
            }
            return current.next(0);
        }

        @Override
        public Place start() {
            return current.start();
        }

        @Override
        public Place end() {
            return current.end();
        }

        @Override
        public @Nullable Event latest() {
            return current.latest();
        }

        @Override
        public @Nullable Event description() {
            return current.description();
        }

        @Override
        public boolean isReady() {
            return current.isReady();
        }

        @Override
        public void takeTurns(Allowance allowance) {
            this.allowance = allowance;
            current.takeTurns(allowance);
        }

        @Override
        public void close() {
            closed = true;
            current.close();
        }

        private FileEvents openFile(Place from, Map<String, Long> sizes) {
            String file = from.file();
            Long size = sizes.get(file);
            if (size == null || (size < from.offset() && from.offset() > Place.FIRST_EVENT)) {
                throw PipelineFault.LOG_GAP.exception("The binlog is needed from " + from + ", and that file in "
                        + folder + (size == null ? " has been purged." : " ends at " + size + "."));
            }
            return new FileEvents(
                    from, offset -> files.open(folder, file, offset), () -> isFinished(file), maxEventBytes);
        }

        private boolean isFinished(String file) {
            if (System.nanoTime() - lookedAt < LOOK_AHEAD.toNanos()) {
                return false;
            }
            lookedAt = System.nanoTime();
            return hasLater(file, sizes(file));
        }

        private static boolean hasLater(String file, Map<String, Long> sizes) {
            return sizes.keySet().stream().anyMatch(other -> Place.number(other) > Place.number(file));
        }
    }
}
