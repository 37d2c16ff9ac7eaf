package dev.tailrace.engine.compare;

/** Takes rows as their hashes. */
@FunctionalInterface
interface Prints {
    /**
     * One row, or some copies of it.
     *
     * @param print a hash for each column, which is not to be changed
     * @param copies 1, except that a table with no key may gain or lose any number
     */
    void accept(Key identity, long[] print, long copies);
}
