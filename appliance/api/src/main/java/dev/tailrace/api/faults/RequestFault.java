package dev.tailrace.api.faults;

import static dev.tailrace.api.faults.Recovery.OPERATOR;
import static dev.tailrace.api.faults.Recovery.TRANSIENT;

/** Requests that are well formed, and past one of the appliance's limits. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum RequestFault implements FaultCode {
    TOO_MANY_REQUESTS(
            TRANSIENT,
            "One caller sent requests faster than the appliance takes them. Other callers are not affected.",
            "Wait a second, and put a pause in the loop that sends them."),
    TOO_MANY_ENTRIES(
            OPERATOR,
            "A list in the request is longer than the appliance takes, so nothing was applied.",
            "Split it over several files or pipelines. One pattern with * can stand for many tables.");

    private final Explanation explanation;

    RequestFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
