package dev.tailrace.samples.faults;

/** The product has broken a promise, or has not recovered by itself. */
final class Violation extends RuntimeException {
    Violation(String message) {
        super(message);
    }
}
