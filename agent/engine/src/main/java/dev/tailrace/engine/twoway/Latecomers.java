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
    /** {@code row} is a copy: the new row, or the old one of a delete. A truncation has none. */
    record Late(
            Version version, TableLayout layout, @Nullable Row row) {}

    private final Set<ByteBuffer> keys;
    private final Map<ByteBuffer, Late> heard = new LinkedHashMap<>();

    /** The keys do not change afterwards. */
    Latecomers(Set<ByteBuffer> keys) {
        this.keys = keys;
    }

    void hear(Version version, TableLayout layout, @Nullable Row row) {
        if (keys.contains(version.key())) {
            Row copy = row == null
                    ? null
                    : new Row()
                            .wrap(
                                    Arrays.copyOfRange(row.bytes(), row.offset(), row.offset() + row.length()),
                                    0,
                                    row.length());
            synchronized (this) {
                heard.put(version.key(), new Late(version, layout, copy));
            }
        }
    }

    /** The last write to each key since the previous call. */
    synchronized List<Late> take() {
        List<Late> taken = List.copyOf(heard.values());
        heard.clear();
        return taken;
    }
}
