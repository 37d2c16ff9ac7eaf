package dev.tailrace.api.faults;

/** Why a cut-over is refused, or is a no-go. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum CutoverFault implements FaultCode {
    CUTOVER_RUNNING(
            Recovery.OPERATOR,
            "A pipeline has one cut-over at a time.",
            "Wait for it with tailrace pipeline cutover NAME --last, or end it with --cancel."),
    CUTOVER_UNSUPPORTED(
            Recovery.OPERATOR,
            "The source's engine cannot say what a cut-over has to know.",
            "Stop the application, then wait until caught up, compare and stop the pipeline by hand."),
    CUTOVER_NOT_IN_STEP(
            Recovery.OPERATOR,
            "A cut-over needs a running pipeline with every table in step.",
            "See tailrace pipeline status, mend what it names, and cut over again."),
    CUTOVER_SOURCE_BUSY(
            Recovery.OPERATOR,
            "Something still writes to the source, so the targets would miss what comes after the stop.",
            "Stop whatever writes to the source, and cut over again."),
    CUTOVER_NOT_COMPARED(
            Recovery.OPERATOR,
            "The cut-over's compare did not judge every table.",
            "Run tailrace pipeline compare, mend what it names, and cut over again."),
    CUTOVER_TARGET_LACKS(
            Recovery.OPERATOR,
            "The source has tables, indexes, views, grants or the like that a target lacks.",
            "Create them on the target, or name them with --accept."),
    CUTOVER_STATEMENT_REFUSED(
            Recovery.OPERATOR,
            "A target refused a statement that creates an index, a foreign key, a check or a default, or moves a counter.",
            "Mend what the message names and cut over again. What was done before it stays, and is not done twice."),
    CUTOVER_TIMED_OUT(
            Recovery.OPERATOR,
            "A cut-over did not end within the time that it was given.",
            "Cut over again with a longer --timeout, or with none."),
    CUTOVER_INTERRUPTED(
            Recovery.OPERATOR,
            "A cut-over was cancelled, or the appliance, the agent or the pipeline was restarted or changed during it.",
            "Cut over again. Each step can be repeated.");

    private final Explanation explanation;

    CutoverFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
