package dev.tailrace.engine.simulation.time;

/** A broken invariant. */
public final class Violation extends AssertionError {
    private final Invariant invariant;

    public Violation(Invariant invariant, String what) {
        super(invariant + ": " + what);
        this.invariant = invariant;
    }

    public Invariant invariant() {
        return invariant;
    }
}
