package dev.tailrace.api.faults;

import static dev.tailrace.api.faults.Recovery.OPERATOR;

/** Reasons why a table cannot be replicated as it is. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum TableFault implements FaultCode {
    TABLE_NOT_FOUND(
            OPERATOR,
            "The source has no table of that name that can be replicated.",
            "List the connection's tables, and check the spelling and the letter case."),
    TABLE_WITHOUT_IDENTITY(
            OPERATOR,
            "The log cannot say which row of the table an update or a delete means.",
            "Give the table a primary key, or have the source log whole rows."),
    TABLE_NOT_LOGGED(
            OPERATOR,
            "Changes to the table, or to a part of it, are not written to the source's log.",
            "Make the table a logged one, or leave it out of the pipeline."),
    TABLE_STORAGE_UNSUPPORTED(
            OPERATOR,
            "The table is stored in a way that has no consistent snapshot, or that hides some of its rows.",
            "Store it as an ordinary transactional table, or leave it out of the pipeline."),
    CASCADE_NOT_LOGGED(
            OPERATOR,
            "A foreign key deletes or changes the table's rows, and the source does not write that to its log.",
            "Take the action off the foreign key and have the application make those changes, or leave the table out of the pipeline. MySQL logs them from 9.6 on, while innodb_native_foreign_keys is off."),
    TABLE_NOT_OWNED(
            OPERATOR,
            "Only a table's owner may publish its changes.",
            "Make the user a member of the role that owns the table."),
    TABLE_NOT_READABLE(
            OPERATOR,
            "The user may not read the table, or not all of its rows.",
            "Let the user read every row of the table."),
    COLUMN_TYPE_UNSUPPORTED(
            OPERATOR,
            "A column has a type whose values would not arrive as they left.",
            "Change the column's type, or leave the table out of the pipeline."),
    TABLE_IDENTITY_LOST(
            OPERATOR,
            "A replicated table lost what identified its rows. Tailrace stopped publishing it, so that the application can go on updating it.",
            "Give the table a primary key, or have the source log whole rows. Then resync the table."),
    TABLE_REPLACED(
            OPERATOR,
            "A replicated table was dropped or renamed, or another took its name.",
            "Resync the table once one has that name, or remove it from the pipeline."),
    TABLE_NOT_PUBLISHED(
            OPERATOR, "The source stopped sending a table's changes, or some of them.", "Resync the table."),
    TABLE_CHANGED_UNLOGGED(
            OPERATOR,
            "The source changed a table's rows without writing the changes to its log.",
            "Compare the table and repair what differs, or resync it."),
    TABLE_MAY_DIFFER(
            OPERATOR,
            "A table or a partition was rewritten, or went on past a change of schema by decision. That may have changed its rows without a trace in the log.",
            "Compare the table, which ends the doubt if it is equal, or resync it."),
    TARGET_TABLE_IN_USE(
            OPERATOR,
            "Another pipeline is running that writes the same target table, under whatever connection or address.",
            "Pause or stop that pipeline, or leave the table out of one of them."),
    TARGET_TABLE_HELD(
            OPERATOR,
            "A pipeline that is paused or has failed keeps a target table that a new load would take from it.",
            "Confirm the load to take the table. The other pipeline then needs a reload."),
    TARGET_TABLE_TAKEN(
            OPERATOR,
            "Another pipeline has loaded one of this pipeline's target tables, so this one cannot go on from where it was.",
            "Reload the pipeline to take the table back, or stop it and leave the table out."),
    TARGET_TABLE_MISMATCH(
            OPERATOR,
            "A table or a type on the target cannot take the source's rows as they are.",
            "Alter it to match the source, or drop it and prepare the pipeline again."),
    TARGET_TABLE_INTERFERES(
            OPERATOR,
            "A trigger, a rule or a policy on the target would act on replicated rows.",
            "Turn it off for replication."),
    TARGET_LACKS_PREREQUISITE(
            OPERATOR,
            "The target lacks an extension, a collation or a type that a table needs, and Tailrace cannot create it.",
            "Install it on the target, and prepare the pipeline again."),
    TARGET_ENCODING_NARROWER(
            OPERATOR,
            "The target's encoding lacks characters that the source can hold. The pipeline stops at the first one.",
            "Use a target database whose encoding is UTF-8."),
    COLUMN_DOES_NOT_FIT(
            OPERATOR,
            "The target's engine has no type that holds every value of a column, or does not allow its name.",
            "Create the table on the target yourself, change the column on the source, or leave the table out of the pipeline."),
    VALUE_DOES_NOT_FIT(
            OPERATOR,
            "A column on the target cannot hold a value as it is. The pipeline stops before that change.",
            "Widen the column, or choose a mapping under the target's values, and start the pipeline again."),
    VALUE_UNREADABLE(
            OPERATOR,
            "A value on the source has no exact form outside it, such as bytes that are no character in their column's character set.",
            "Correct the value on the source, and reload the pipeline."),
    ROW_REJECTED(
            OPERATOR,
            "The database refused a row, because of a constraint or a value that does not fit.",
            "Make the target's table accept what the source's does, and start the pipeline again.");

    private final Explanation explanation;

    TableFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
