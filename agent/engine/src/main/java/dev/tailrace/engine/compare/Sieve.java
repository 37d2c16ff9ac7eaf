package dev.tailrace.engine.compare;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds out where two sets of rows differ, in any order and in fixed memory. Each side adds its rows' hashes into cells that
 * their keys choose, and a cell whose two sums differ is suspect. A finer sieve takes only the rows of suspect cells, and spreads
 * them anew.
 */
final class Sieve {
    /** Small, since most tables are equal. */
    private static final int FIRST_CELLS = 1 << 14;

    /** Enough that most stay clear with as many differences as are listed. */
    private static final int FINER_CELLS = 1 << 18;

    /** One side's cells. It belongs to one thread. */
    final class Side implements Prints {
        private final long[] sums = new long[cells];

        /** The memory that a listing would take for each. */
        private final int[] weights = new int[cells];

        private long rows;

        @Override
        public void accept(Key identity, long[] print, long copies) {
            rows += copies;
            if (earlier.test(identity)) {
                int cell = cell(identity);
                sums[cell] += copies * meaning.hash(print);
                weights[cell] = (int) Math.min(Integer.MAX_VALUE, weights[cell] + Listing.memory(identity, print));
            }
        }

        /** All that it was given, suspect or not. */
        long rows() {
            return rows;
        }
    }

    private final Meaning meaning;
    private final int level;
    private final int cells;
    private final Predicate<Key> earlier;
    private final Side source;
    private final Side target;

    Sieve(Meaning meaning) {
        this(meaning, 0, key -> true);
    }

    private Sieve(Meaning meaning, int level, Predicate<Key> earlier) {
        this.meaning = meaning;
        this.level = level;
        this.earlier = earlier;
        cells = level == 0 ? FIRST_CELLS : FINER_CELLS;
        source = new Side();
        target = new Side();
    }

    Side source() {
        return source;
    }

    Side target() {
        return target;
    }

    boolean isClear() {
        return source.rows == target.rows && Arrays.equals(source.sums, target.sums);
    }

    /** The memory that it would take to list every suspect row. */
    long suspectBytes() {
        return suspectCells().mapToLong(this::weight).sum();
    }

    /** Whether {@link #suspects} leaves any out. */
    boolean exceeds(long budget) {
        return suspectBytes() > budget && suspectCells().count() > 1;
    }

    /** Whether so much is suspect, even in the finest cells, that far more rows differ than are listed. */
    boolean isSwamped() {
        return level > 0 && suspectCells().count() > cells / 2;
    }

    Sieve finer() {
        return new Sieve(meaning, level + 1, suspects(Long.MAX_VALUE));
    }

    /** Tells the keys of as many suspect cells as fit into some memory, and of one at least. It keeps only a bit for each cell. */
    Predicate<Key> suspects(long budget) {
        BitSet chosen = new BitSet(cells);
        long left = budget;
        for (int cell : suspectCells().toArray()) {
            left -= weight(cell);
            if (left < 0 && !chosen.isEmpty()) {
                break;
            }
            chosen.set(cell);
        }
        return earlier.and(new Mesh(meaning, level, cells, chosen));
    }

    private IntStream suspectCells() {
        return IntStream.range(0, cells).filter(cell -> source.sums[cell] != target.sums[cell]);
    }

    private long weight(int cell) {
        return Math.max(source.weights[cell], target.weights[cell]);
    }

    private int cell(Key key) {
        return cell(meaning, level, cells, key);
    }

    private static int cell(Meaning meaning, int level, int cells, Key key) {
        return (int) meaning.hasher().hashLongLongToLong(key.hash(), level) & (cells - 1);
    }

    private record Mesh(Meaning meaning, int level, int cells, BitSet chosen) implements Predicate<Key> {
        @Override
        public boolean test(Key key) {
            return chosen.get(cell(meaning, level, cells, key));
        }
    }
}
