package dev.tailrace.engine.compare;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetView;
import dev.tailrace.spi.values.Decimals;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What counts as the same value in one table on one target. Bytes decide, except for what a database is free to change: the scale
 * of a decimal and the spelling of JSON in another engine or another type, and what its {@link TargetView.Leveller} evens out.
 * It is safe for use by many threads.
 */
final class Meaning {
    /** The hash of an absent value, and of no other. */
    static final long UNKNOWN = 0;

    private static final long NULL = 1;

    /** Hashes one value. */
    private interface Rule {
        long hash(byte[] value, int offset, int length);
    }

    private final TableLayout layout;
    private final Hasher64 hasher;
    private final int[] key;
    private final Rule[] rules;
    private final TargetView.@Nullable Leveller[] levellers;

    /** {@code foreign} says that the target is of another engine. */
    Meaning(TableLayout layout, TargetView.Scan target, boolean foreign, long seed) {
        this.layout = layout;
        hasher = Hashing.komihash5_0(seed);
        key = layout.key().stream().mapToInt(Integer::intValue).toArray();
        rules = new Rule[layout.columns().size()];
        levellers = new TargetView.Leveller[rules.length];
        for (int column = 0; column < rules.length; column++) {
            LogicalType type = layout.columns().get(column).type();
            boolean respelled = foreign || target.isRetyped(column);
            TargetView.Leveller leveller = type == LogicalType.DECIMAL ? decimals(respelled) : target.leveller(column);
            levellers[column] = leveller;
            boolean json = (type == LogicalType.JSON && respelled) || target.readsTextAsJson(column);
            rules[column] = json ? new JsonHash(hasher)::of : bytes(leveller);
        }
    }

    TableLayout layout() {
        return layout;
    }

    Hasher64 hasher() {
        return hasher;
    }

    /** The same from either side, and one that both can look up. The table has a key. */
    Key key(Row row) {
        int size = Short.BYTES;
        for (int column : key) {
            size += Integer.BYTES + Math.max(0, row.valueLength(column));
        }
        ByteBuffer out = ByteBuffer.allocate(size).putShort((short) key.length);
        for (int column : key) {
            int length = row.valueLength(column);
            out.putInt(length).put(row.bytes(), row.valueOffset(column), Math.max(0, length));
            TargetView.Leveller leveller = levellers[column];
            if (leveller != null && length >= 0) {
                leveller.level(out.array(), out.position() - length, length);
            }
        }
        return new Key(out.array());
    }

    /** A hash for each column. */
    long[] print(Row row) {
        long[] print = new long[rules.length];
        for (int column = 0; column < print.length; column++) {
            int length = row.valueLength(column);
            if (length >= 0) {
                long hash = rules[column].hash(row.bytes(), row.valueOffset(column), length);
                print[column] = hash == UNKNOWN || hash == NULL ? ~hash : hash;
            } else {
                print[column] = length == Row.NULL ? NULL : UNKNOWN;
            }
        }
        return print;
    }

    /** One hash for a whole print. */
    long hash(long[] print) {
        long hash = 0;
        for (long column : print) {
            hash = hasher.hashLongLongToLong(hash, column);
        }
        return hash;
    }

    /** What a row goes by: its key, or with none all of it. */
    Key identity(Row row, long[] print) {
        return key.length > 0 ? key(row) : Key.ofRow(hash(print));
    }

    private Rule bytes(TargetView.@Nullable Leveller leveller) {
        if (leveller == null) {
            return hasher::hashBytesToLong;
        }
        return (value, offset, length) -> {
            byte[] copy = Arrays.copyOfRange(value, offset, offset + length);
            leveller.level(copy, 0, length);
            return hasher.hashBytesToLong(copy);
        };
    }

    /** The scale of an infinity means nothing anywhere. */
    private static TargetView.Leveller decimals(boolean respelled) {
        return (value, offset, length) -> {
            if (respelled || !Decimals.isFinite(value, offset)) {
                Decimals.trimScale(value, offset);
            }
        };
    }
}
