package dev.tailrace.engine.simulation.time;

/** What must hold in every schedule. */
public enum Invariant {
    /** A target's committed rows are the source's, as of where its ledger says they are. */
    SOURCE_STATE,
    /** No row and no range arrives twice, and no position goes back. */
    NOTHING_DOUBLED,
    /** The source is let off only what the targets have committed or, near its limit, what the spool has synced. */
    CONFIRMED_IS_DURABLE,
    /** Once an epoch has claimed a ledger, no earlier one commits. */
    FENCING,
    /** A paired agent is at no database for longer than its lease after the appliance last heard it. */
    LEASE_KEPT,
    /** A pipeline asks for an operator only with good reason, and for a reload only when the only copy was destroyed. */
    JUSTIFIED_FAULTS,
    /** Whoever waits for a pipeline to catch up is told so only when every target has. */
    CAUGHT_UP_IS_TRUE,
    NO_INTERNAL_ERROR,
    /** Threads neither deadlock nor spin, and wait with no monitor but the one that they wait on. */
    PROGRESS,
    /** Once faults end, every target comes to equal the source, and the source gets its log back. */
    CONVERGENCE
}
