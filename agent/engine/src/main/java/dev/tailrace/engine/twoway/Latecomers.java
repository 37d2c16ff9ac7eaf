package dev.tailrace.engine.twoway;

import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Crossing.Version;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The writes to some keys that a scribe reads while an applier is writing those keys. It is safe for use by many threads. */
final class Latecomers {
    private static final long MOST_BYTES = 4 << 20;

    /** {@code row} is a copy: the new row, or the old one of a delete. A truncation has none. */
    record Late(
            Version version, TableLayout layout, @Nullable Row row) {}

    private final Set<ByteBuffer> keys;

    // Guarded by this.
    private final Map<ByteBuffer, Late> heard = new LinkedHashMap<>();
    private long bytes;

    /** The keys do not change afterwards. */
    Latecomers(Set<ByteBuffer> keys) {
        this.keys = keys;
    }

    void hear(Version version, TableLayout layout, @Nullable Row row) {
        if (keys.contains(version.key())) {
            keep(version, layout, row);
        }
    }

    /**
     * The last write to each key since the previous call.
     *
     * @throws RetryException when they were too large to keep. The next try knows of them from the start
     */
    synchronized List<Late> take() {
        if (bytes > MOST_BYTES) {
            throw new RetryException();
        }
        List<Late> taken = List.copyOf(heard.values());
        heard.clear();
        bytes = 0;
        return taken;
    }

    private synchronized void keep(Version version, TableLayout layout, @Nullable Row row) {
        bytes += row == null ? 0 : row.length();
        if (bytes <= MOST_BYTES) {
            heard.put(version.key(), new Late(version, layout, row == null ? null : copy(row)));
        }
    }

    private static Row copy(Row row) {
        return new Row()
                .wrap(Arrays.copyOfRange(row.bytes(), row.offset(), row.offset() + row.length()), 0, row.length());
    }
}
