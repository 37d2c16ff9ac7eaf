package dev.tailrace.api.faults;

import static dev.tailrace.api.faults.Recovery.OPERATOR;
import static dev.tailrace.api.faults.Recovery.TRANSIENT;

/** What is worth knowing of a pipeline that goes on all the same. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum PipelineWarning implements FaultCode {
    LOAD_QUEUED(
            TRANSIENT,
            "The agent runs only so many loads at a time, and this one waits for its turn.",
            "Wait, use another agent, or raise -Dtailrace.concurrentLoads in the agent's TAILRACE_JAVA_OPTS."),
    CAPTURE_STALLED(
            TRANSIENT,
            "The source has log that capture is not getting, or it has stopped answering.",
            "Look on the source for a very large transaction, a stuck server or a blocked network. A large row may also be waiting for the agent's memory."),
    APPLY_BEHIND(
            TRANSIENT,
            "A target is further behind than the pipeline's lag goal.",
            "It should pass after a load or a burst. If it lasts, look at the target's load, indexes and disk."),
    NOTHING_LANDS(
            TRANSIENT,
            "Changes are being captured, and a target has committed none of them for some time.",
            "If the target has a fault, mend that. Otherwise look there for a lock that blocks Tailrace's session. A very large transaction lands only when it is whole."),
    LOG_UNGUARDED(
            TRANSIENT,
            "The agent cannot measure or move the pipeline's hold on the source's log, so its figures are out of date.",
            "Mend what the message names. Meanwhile, watch the log's size on the source itself."),
    LOG_LIMIT_NEAR(
            OPERATOR,
            "The log that the pipeline needs is nearing the source's limit or the agent's budget.",
            "Get the pipeline running and its targets caught up, raise the limit, or stop the pipeline."),
    LOG_RELEASED(
            OPERATOR,
            "The source has dropped log that a target still needs, or was let off it for its own protection. Only the agent's spool has those changes.",
            "Get the targets caught up. Until then, keep the agent's data folder and do not move the pipeline.");

    private final Explanation explanation;

    PipelineWarning(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
