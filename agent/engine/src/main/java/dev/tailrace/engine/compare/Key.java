package dev.tailrace.engine.compare;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A row's key as a {@link Row} of those columns alone, spelled as {@link Meaning#key} has it. */
final class Key implements Comparable<Key> {
    /** About what a key takes in a map, beside its values. */
    private static final int OVERHEAD_BYTES = 96;

    private static final Hasher64 HASHER = Hashing.komihash5_0();

    private final byte[] bytes;
    private final long hash;

    /** It keeps the array. */
    Key(byte[] bytes) {
        this.bytes = bytes;
        hash = HASHER.hashBytesToLong(bytes);
    }

    /** What stands for a whole row of a table with no key. */
    static Key ofRow(long rowHash) {
        return new Key(ByteBuffer.allocate(Short.BYTES + Integer.BYTES + Long.BYTES)
                .putShort((short) 1)
                .putInt(Long.BYTES)
                .putLong(rowHash)
                .array());
    }

    /** Hands keys over as readers and writers take them: a bounded number at a time, in rows whose other values are absent. */
    static void inBatches(TableLayout layout, Collection<Key> keys, BiConsumer<List<Key>, Rows> action) {
        List<Key> all = List.copyOf(keys);
        for (int from = 0; from < all.size(); from += TableReader.MAX_KEYS) {
            List<Key> batch = all.subList(from, Math.min(all.size(), from + TableReader.MAX_KEYS));
            action.accept(batch, Rows.of(batch.size(), index -> batch.get(index).widen(layout)));
        }
    }

    Row values() {
        return new Row().wrap(bytes, 0, bytes.length);
    }

    long hash() {
        return hash;
    }

    int memory() {
        return OVERHEAD_BYTES + bytes.length;
    }

    @Override
    public int compareTo(Key other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key && hash == key.hash && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(hash);
    }

    /** In a row whose other values are absent. */
    Row widen(TableLayout layout) {
        Row values = values();
        Bytes row = new Bytes(0).putShort(layout.columns().size());
        int next = 0;
        for (int column = 0; column < layout.columns().size(); column++) {
            if (next < layout.key().size() && layout.key().get(next) == column) {
                values.copyColumn(next++, row);
            } else {
                row.putInt(Row.ABSENT);
            }
        }
        return new Row().wrap(row.array(), 0, row.size());
    }
}
