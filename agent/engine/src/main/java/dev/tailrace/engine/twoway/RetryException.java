package dev.tailrace.engine.twoway;

/** The partner's scribe has gone or fallen behind, or the target's users were in the way. A rollback and another try will do. */
public final class RetryException extends RuntimeException {
    RetryException() {
        super(null, null, false, false);
    }
}
