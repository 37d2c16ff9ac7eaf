package dev.tailrace.spi.source;

/**
 * One thread's claim on the memory that an agent keeps for large rows. Readers take turns at it, so that those who meet large
 * rows at the same time do not exhaust the heap.
 */
@FunctionalInterface
public interface Allowance {
    /** For a reader that has the heap to itself. */
    Allowance UNSHARED = bytes -> {};

    /**
     * Gives back what was held, and waits until this much can be. Call it before taking memory for a row, with all that its copies
     * will take, and again when nothing refers to them. A small amount costs nothing and never waits.
     */
    void hold(long bytes);
}
