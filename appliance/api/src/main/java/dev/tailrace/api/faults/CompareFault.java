package dev.tailrace.api.faults;

/** What comes of comparing, repairing and resyncing. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum CompareFault implements FaultCode {
    CANNOT_COMPARE(
            Recovery.OPERATOR,
            "A compare or a repair follows the stream, so the pipeline and the table must be streaming.",
            "Start the pipeline, or wait until the table is in step, and try again."),
    DRIFT_FOUND(
            Recovery.OPERATOR,
            "A compare found rows on a target that are not as the source has them.",
            "Repair the keys or resync the table, and find out what else writes to the target."),
    KEY_INVALID(
            Recovery.OPERATOR,
            "A key to repair is not a JSON object with a fitting value for each key column, and nothing else.",
            "Write it as a compare lists it."),
    REPAIR_SKIPPED(
            Recovery.OPERATOR,
            "Rows that differ were not repaired, because there are too many or their table has no key.",
            "Repair them by hand, or resync the table."),
    REPAIR_FAILED(
            Recovery.OPERATOR,
            "Rows that differ could not be repaired. The target is as it was.",
            "Mend what the message names and repair again, or resync the table.");

    private final Explanation explanation;

    CompareFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
