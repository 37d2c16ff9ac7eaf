package dev.tailrace.engine.twoway;

import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Crossing.Version;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Tells the keys that a target's own users write from now on, or have written without the source knowing yet. Their rows may differ
 * with nothing wrong. It belongs to one thread.
 */
public final class OwnWrites implements AutoCloseable {
    private final Oncoming oncoming;
    private final Scribe scribe;
    private final Runnable release;
    private final Stamp since;

    public OwnWrites(Tandem tandem, Oncoming oncoming) {
        this.oncoming = oncoming;
        scribe = unlessGone(oncoming::present);
        release = unlessGone(() -> scribe.keepAll(oncoming.patience()));
        since = new Stamp(tandem.seen(), 0);
    }

    /** Which of some rows of a table, under its name on the target, have such a key. */
    public BitSet among(TableLayout layout, TableName table, List<Row> rows) {
        Keys digests = new Keys(layout, table);
        List<ByteBuffer> keys = rows.stream().map(digests::of).toList();
        Map<ByteBuffer, Version> versions = unlessGone(() -> {
            oncoming.overtake();
            return scribe.versions(keys.stream().distinct().toList(), oncoming.patience());
        });
        BitSet written = new BitSet();
        IntStream.range(0, keys.size())
                .forEach(index -> written.set(index, since.missed(versions.get(keys.get(index)))));
        return written;
    }

    @Override
    public void close() {
        release.run();
    }

    private static <T> T unlessGone(Supplier<T> work) {
        try {
            return work.get();
        } catch (RetryException e) {
            throw CompareFault.CANNOT_COMPARE.exception(
                    "The other direction is not keeping up, so the target's own writes cannot be told from differences.",
                    "Try again once both directions are streaming.");
        }
    }
}
