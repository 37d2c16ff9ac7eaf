package dev.tailrace.spi.source;

/**
 * What a database makes of some rows without sending them. It does not depend on their order, and that of all the rows is the sum
 * of those of any parts.
 *
 * @param sum of a 64-bit hash of each row, modulo 2^64
 */
public record Digest(long rows, long sum) {
    public static final Digest EMPTY = new Digest(0, 0);

    public Digest plus(Digest other) {
        return new Digest(rows + other.rows, sum + other.sum);
    }

    public Digest minus(Digest other) {
        return new Digest(rows - other.rows, sum - other.sum);
    }
}
