package dev.tailrace.engine.load;

import static java.util.Objects.requireNonNull;

import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.ledger.Seen;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.spool.SpoolCursor;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TableWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Brings the ranges that an interrupted load had copied up to a new snapshot, so that the load can go on from there. The
 * spool names the keys that changed between the two; those are deleted, and read again where they now lie in a copied range.
 * The table then once more shows part of a single state of the source, so its unique keys hold throughout.
 */
public final class Mend {
    private static final int KEYS_AT_ONCE = 10_000;
    private static final int KEY_BYTES_AT_ONCE = 1 << 20;

    private final Source source;
    private final Predicate<Position> awaitSpooled;
    private final Spool spool;

    /** {@code awaitSpooled} waits for the spool to reach a position, and says whether it did. */
    public Mend(Source source, Predicate<Position> awaitSpooled, Spool spool) {
        this.source = source;
        this.awaitSpooled = awaitSpooled;
        this.spool = spool;
    }

    /** A table that is loading, and what it is to be mended to. */
    record Job(
            TableRecord table, Position loadStart, List<Split.Range> copied, Snapshot snapshot, Allowance allowance) {}

    /** Returns false when the table must be copied from the start. The caller commits. */
    boolean run(Job job, TableReader reader, TableWriter writer) {
        TableLayout layout = job.table().layout();
        // All stale rows go before any comes back, because a unique value may have passed from one to another.
        return awaitSpooled.test(job.snapshot().moment().end())
                && scan(job, writer::deleteIfPresent)
                && scan(job, keys -> {
                    for (int from = 0; from < keys.size(); from += TableReader.MAX_KEYS) {
                        int first = from;
                        Rows some = Rows.of(
                                Math.min(TableReader.MAX_KEYS, keys.size() - first), index -> keys.get(first + index));
                        restore(
                                layout,
                                some,
                                (wanted, sink) -> reader.readKeys(job.snapshot(), layout, job.copied(), wanted, sink),
                                writer);
                    }
                });
    }

    /**
     * Reads the rows of some keys again. Any of them may have come back already. The source may find a row under another spelling
     * of its key, which the target need not hold equal, so such a row is then dealt with under its own.
     */
    static void restore(TableLayout layout, Rows keys, BiConsumer<Rows, Consumer<Row>> source, TableWriter writer) {
        Set<ByteBuffer> asked = new HashSet<>();
        for (int index = 0; index < keys.size(); index++) {
            asked.add(ChangedKeys.keyOf(layout, keys.get(index)));
        }
        List<ByteBuffer> respelled = new ArrayList<>();
        writer.deleteIfPresent(keys);
        writer.load(sink -> source.accept(keys, row -> {
            ByteBuffer key = ChangedKeys.keyOf(layout, row);
            if (asked.contains(key)) {
                sink.accept(row);
            } else {
                respelled.add(key);
            }
        }));
        if (!respelled.isEmpty()) {
            Rows own = ChangedKeys.rows(respelled);
            writer.deleteIfPresent(own);
            writer.load(sink -> source.accept(own, sink));
        }
    }

    private boolean scan(Job job, Consumer<Rows> action) {
        Seen now = Seen.at(job.snapshot().moment(), source::seenAt);
        Seen then = Seen.at(requireNonNull(job.table().moment()), source::seenAt);
        ChangedKeys changed = new ChangedKeys(job.table().layout(), job.loadStart(), then, now);
        FrameReader reader = new FrameReader(job.allowance());
        Frame frame = new Frame();
        try (SpoolCursor cursor = spool.after(job.loadStart())) {
            while (changed.position().isBefore(now.end())) {
                cursor.next(frame);
                reader.replay(frame, changed);
                if (changed.isUntraceable()) {
                    return false;
                }
                // Reading rows again needs the allowance, which a change that is being joined holds.
                if (!reader.isJoining() && (changed.count() >= KEYS_AT_ONCE || changed.bytes() >= KEY_BYTES_AT_ONCE)) {
                    action.accept(changed.take());
                }
            }
        } finally {
            reader.reset();
        }
        if (changed.count() > 0) {
            action.accept(changed.take());
        }
        return true;
    }
}
