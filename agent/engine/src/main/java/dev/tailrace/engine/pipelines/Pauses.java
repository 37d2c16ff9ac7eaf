package dev.tailrace.engine.pipelines;

/** The pauses between tries at something that is waited out: they double, and begin again after a try that lasted. */
final class Pauses {
    private static final long FIRST_MILLIS = 250;
    private static final long LONGEST_MILLIS = 10_000;

    private long next = FIRST_MILLIS;

    long after(long triedMillis) {
        long pause = triedMillis > LONGEST_MILLIS ? FIRST_MILLIS : next;
        next = Math.min(LONGEST_MILLIS, 2 * pause);
        return pause;
    }
}
