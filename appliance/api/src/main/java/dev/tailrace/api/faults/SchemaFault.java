package dev.tailrace.api.faults;

/** What stands in the way of adding, removing, resyncing or reshaping a table. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum SchemaFault implements FaultCode {
    DECISION_NEEDED(
            Recovery.OPERATOR,
            "A table changed on the source in a way that cannot be proven, or that the target refused. It waits while the others stream.",
            "Read the statements in tailrace pipeline schemas or on the Schemas page. Then run them, skip them, or resync the table."),
    ALTER_NOT_PERMITTED(
            Recovery.OPERATOR,
            "The target's user may not alter a table, which therefore cannot follow a change on the source.",
            "Give the user the right to alter the target's tables."),
    REVIEW_OUTDATED(
            Recovery.OPERATOR,
            "The table is not waiting for the decision that was given.",
            "Look at the table's status again."),
    TABLE_NOT_IN_PIPELINE(
            Recovery.OPERATOR,
            "The pipeline does not replicate a table of that name.",
            "Name it as the source does, with its schema. tailrace pipeline schemas lists the tables."),
    TABLE_NOT_ADDED(
            Recovery.OPERATOR,
            "A table matches the pipeline's patterns and is not replicated, because it could not be added without an operator.",
            "Mend what the message names and add it with tailrace pipeline add-tables, or leave it out with tailrace pipeline remove-tables."),
    RESYNC_BREAKS_FOREIGN_KEY(
            Recovery.OPERATOR,
            "A table on the target that the pipeline does not write has a foreign key onto the table, and a resync could leave its rows without parents.",
            "Add that table to the pipeline or drop its foreign key, or else compare and repair the keys that differ.");

    private final Explanation explanation;

    SchemaFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
