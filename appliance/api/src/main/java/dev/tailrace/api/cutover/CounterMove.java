package dev.tailrace.api.cutover;

/**
 * A sequence, identity or auto-increment of a target. Its numbers can pass 64 bits, and are text.
 *
 * @param name the column that it numbers, or the sequence, as the target names it
 * @param was the number that it would have given next
 * @param next the number that it gives next; the same when it was far enough already
 */
public record CounterMove(String name, String was, String next) {
    public boolean moved() {
        return !was.equals(next);
    }
}
