package dev.tailrace.api.faults;

/** Faults of a pipeline that runs the other way, and of two that run at once. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum ReverseFault implements FaultCode {
    NOT_REVERSIBLE(
            Recovery.OPERATOR,
            "A way back needs a pipeline with one target that can be a source, and whose rules do no more than name tables.",
            "Give those tables a pipeline of their own."),
    REVERSE_MISMATCH(
            Recovery.OPERATOR,
            "A reverse pipeline does not lead the other's tables from its target back to its source.",
            "Create it with tailrace pipeline reverse."),
    REVERSE_OUT_OF_TURN(
            Recovery.OPERATOR,
            "A reverse pipeline loads nothing, so it begins only where both sides are in step, and the other cannot load while it runs.",
            "Do first what the message names."),
    SIDES_TAKEN_AS_EQUAL(
            Recovery.OPERATOR,
            "A reverse pipeline loads nothing, and nothing has kept its two sides in step, so it carries only what changes after its start.",
            "Confirm that they hold the same rows, and compare the pipeline once it streams."),
    BOTH_WAYS_UNSUPPORTED(
            Recovery.OPERATOR,
            "Both directions run among PostgreSQL, MySQL and MariaDB, on one agent with no relay, for tables that have a key.",
            "Leave the rest to a pipeline that runs one way."),
    BOTH_WAYS_FIXED(
            Recovery.OPERATOR,
            "While both directions run, neither side's rows may be replaced, and the tables, rules and policy stay as they are.",
            "Stop writing to one side, wait until both have caught up, and stop the reverse pipeline. Start it again after the change."),
    PARTNER_AWAY(
            Recovery.TRANSIENT,
            "A change is applied only once the target's own writes are known, and the pipeline that reads those is not doing so.",
            "Start that pipeline, or mend its fault. This one then goes on by itself."),
    BOTH_WAYS_HELD_UP(
            Recovery.TRANSIENT,
            "A batch cannot commit, because one of the two databases answers slowly or its users hold the same rows.",
            "Look for long transactions and locks on both. The pipeline goes on by itself."),
    BOTH_WAYS_SCHEMA_DIFFERS(
            Recovery.TRANSIENT,
            "While both directions run, Tailrace alters no table, and one side has been altered without the other.",
            "Make the same change on the other side. The pipeline then goes on by itself."),
    TRUNCATE_CONFLICTS(
            Recovery.OPERATOR,
            "One side truncated a table while the other wrote to it. No policy for single rows settles that.",
            "Stop the reverse pipeline, resync the table from the side that is right, and start the reverse pipeline again.");

    private final Explanation explanation;

    ReverseFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
