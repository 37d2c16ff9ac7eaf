package dev.tailrace.api.faults;

import static dev.tailrace.api.faults.Recovery.OPERATOR;
import static dev.tailrace.api.faults.Recovery.TRANSIENT;

/** Faults in starting and running a pipeline. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum PipelineFault implements FaultCode {
    ENGINE_NOT_INSTALLED(
            OPERATOR,
            "The agent has no connector for the connection's engine or mode.",
            "Use an agent that lists the engine, or upgrade this one."),
    NO_TABLE_MATCHES(
            OPERATOR,
            "A pattern under tables matches no table that the login can see.",
            "Write it as schema.table, in the table's own letter case; tailrace connection tables lists them."),
    TARGET_IS_SOURCE(
            OPERATOR,
            "A target is the same database as the source, under whatever address.",
            "Choose another database as the target."),
    TARGET_NAME_CLASH(
            OPERATOR,
            "Two source tables would be written to the same target table, or one to the ledger's schema.",
            "Leave one of them out, or change the target's schema setting."),
    TABLE_NOT_PREPARED(
            OPERATOR,
            "A table does not exist on the target, and a start never creates one.",
            "Run tailrace pipeline prepare."),
    TARGET_NOT_EMPTY(
            OPERATOR,
            "A new load would empty target tables that hold rows, and that was not confirmed.",
            "Start the pipeline with --yes to empty them."),
    SCHEMA_CHANGED(
            OPERATOR,
            "A table's columns or key changed on the source while it was being copied, or in a way that its log does not spell out.",
            "Resync the table."),
    ROW_MISSING(
            OPERATOR,
            "The target lacks a row that the source updated or deleted, so something else has changed the target.",
            "Resync the table, or put the row back and start the pipeline."),
    ROW_TOO_LARGE(
            OPERATOR,
            "A row is larger than its share of the agent's heap, which is a fifth.",
            "Raise -Xmx or -Dtailrace.maxRowBytes in the agent's TAILRACE_JAVA_OPTS, and start the pipeline."),
    LARGE_ROW_GAVE_WAY(
            TRANSIENT,
            "A large row kept the agent's memory from another for too long, so its connection was ended.",
            "Nothing: it is tried again, with twice the time. With a larger -Xmx, more rows pass at once."),
    TABLE_REWRITTEN(
            TRANSIENT,
            "A table was truncated, rewritten or repartitioned while it was being loaded.",
            "Nothing: its load begins again."),
    LOG_GAP(OPERATOR, "The source no longer has all of the log that the targets need.", "Reload the pipeline."),
    LOG_RECORD_UNKNOWN(
            OPERATOR,
            "The source's log holds something that Tailrace cannot read, and capture stopped before it.",
            "Save the record with tailrace pipeline save-raw-log, report it with the source's version, and reload the pipeline."),
    LOG_DAMAGED(
            OPERATOR,
            "Part of the source's log is not as the server wrote it, and reading stopped before it.",
            "Check the source's disk, and start the pipeline. If it stops there again, reload it."),
    SOURCE_REPLACED(
            OPERATOR,
            "The source connection now leads to another database than the one that was loaded.",
            "Point the connection at the original database, or reload the pipeline."),
    FENCED(
            OPERATOR,
            "A later start of this pipeline has taken over the target, or its hold on the source.",
            "Make sure that no copy of this agent or appliance runs elsewhere, then reload the pipeline."),
    POSITION_MALFORMED(
            OPERATOR,
            "A position, in a target's ledger or given as a mark, is not one that Tailrace wrote for this source.",
            "Pass a mark exactly as it was answered. If you gave none, reload the pipeline."),
    LEDGER_LOST(
            OPERATOR,
            "The target's ledger is missing, or does not say what this pipeline wrote to it. The target may have been restored or replaced.",
            "Reload the pipeline."),
    TARGET_RESTORED(
            OPERATOR,
            "A target is at an earlier position than one that it had committed. It was restored, or failed over to a copy that was behind.",
            "Start the pipeline to apply those changes again, if the source or the spool still has them. Otherwise reload it."),
    RESTARTS_EXHAUSTED(
            OPERATOR,
            "The pipeline needed a fifth restart within half an hour, so it waits for an operator.",
            "Mend the fault that the message names, and start the pipeline."),
    SPOOL_VOLUME_TOO_SMALL(
            OPERATOR,
            "The volume of the agent's data folder has no room for a workable spool.",
            "Put the agent's data folder on a volume of at least 512 MiB."),
    SPOOL_LOST(
            OPERATOR,
            "Part of the spool is damaged or missing, and the source no longer has those changes.",
            "Check the agent's disk, and reload the pipeline."),
    PIPELINE_DOES_NOT_FIT(
            OPERATOR,
            "The agent's heap has no room for the pipeline beside those that it runs.",
            "Raise -Xmx in the agent's TAILRACE_JAVA_OPTS, or use another agent."),
    SPOOL_FULL(
            TRANSIENT,
            "The spool is at its limit or its volume is nearly full, so capture waits while the source holds the log.",
            "Let the targets catch up, free space in the agent's data folder, or raise -Dtailrace.spoolLimitBytes."),
    SPOOL_DAMAGED(
            TRANSIENT,
            "Part of the spool cannot be read back as it was written.",
            "Nothing: the changes are read from the source again. Check the disk if it recurs."),
    AGENT_DISK_FAILED(
            TRANSIENT,
            "The agent could not read or write a pipeline's files.",
            "Check the free space and the permissions of the agent's data folder."),
    FORMAT_TOO_NEW(
            OPERATOR, "A later release of Tailrace wrote this pipeline's files or ledger.", "Upgrade the agent."),
    LIMIT_INVALID(
            OPERATOR,
            "A limit in the agent's TAILRACE_JAVA_OPTS cannot be read.",
            "Give a whole number of bytes, or one that ends in k, m, g or t, such as 50g."),
    OUT_OF_MEMORY(
            TRANSIENT,
            "The agent ran out of heap, perhaps for another pipeline's sake.",
            "If it recurs, raise -Xmx in the agent's TAILRACE_JAVA_OPTS, or move a pipeline to another agent."),
    INTERNAL_ERROR(
            OPERATOR,
            "Tailrace met a state that it should never be in.",
            "Start the pipeline again, and report the fault with the agent's log.");

    private final Explanation explanation;

    PipelineFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
