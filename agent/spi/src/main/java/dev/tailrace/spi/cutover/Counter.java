package dev.tailrace.spi.cutover;

import dev.tailrace.api.tables.TableName;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sequence, an identity or an auto-increment.
 *
 * @param name the sequence's, or else its table's
 * @param columns those of the pipeline's tables that it numbers
 * @param next past all that it has given, or has put into a cache to give; absent when this login may not read it
 * @param step negative when it descends
 * @param limit the last number that it can give
 * @param cycles whether it begins again after that, so that old rows say nothing of where it should stand
 */
public record Counter(
        TableName name,
        boolean sequence,
        List<Numbered> columns,
        @Nullable BigInteger next,
        BigInteger step,
        BigInteger limit,
        boolean cycles) {
    /**
     * A column that takes its default from a counter.
     *
     * @param plain whether it holds the very numbers, and not something made of them
     */
    public record Numbered(TableName table, String column, boolean plain) {
        @Override
        public String toString() {
            return table + "." + column;
        }
    }

    public boolean ascends() {
        return step.signum() > 0;
    }

    /** Whether it comes to one number before another. */
    public boolean precedes(BigInteger one, BigInteger other) {
        return other.compareTo(one) == step.signum();
    }

    /** For people to read: its column, when it has just one. */
    public String label() {
        return columns.size() == 1 ? columns.get(0).toString() : name.toString();
    }
}
