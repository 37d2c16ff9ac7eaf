package dev.tailrace.api.faults;

import static dev.tailrace.api.faults.Recovery.OPERATOR;
import static dev.tailrace.api.faults.Recovery.TRANSIENT;

/** Faults in looking after an appliance and its members. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum OperationsFault implements FaultCode {
    VERSION_REFUSED(
            OPERATOR,
            "The agent or the broker is of a release outside the appliance's window, or of a blocked one.",
            "Install the release that the appliance offers. tailrace version window shows which it takes."),
    MEMBER_SILENT(
            TRANSIENT,
            "An approved agent or broker has not called the appliance for a minute.",
            "Start it, and check that it can reach the appliance. If it is gone for good, revoke it."),
    CERTIFICATE_EXPIRING(
            OPERATOR,
            "A certificate ends within 30 days, and has not been renewed.",
            "An agent or a broker renews its own once it reaches the appliance. Replace any other."),
    SPOOL_FILLING(
            TRANSIENT,
            "A pipeline's spool is at four fifths of its limit or more.",
            "Let the targets catch up, or raise -Dtailrace.spoolLimitBytes on the agent."),
    CHANNEL_INVALID(
            OPERATOR, "A channel for alerts has a setting that cannot be used.", "Correct it, and save it again."),
    DELIVERY_FAILED(
            TRANSIENT,
            "A webhook or a mail server did not take an alert.",
            "Check the channel's settings and the receiver, then try tailrace channel test."),
    TOO_SOON(
            TRANSIENT,
            "Diagnostics and raw log bytes may be asked for only so often.",
            "Wait as long as the message says."),
    NO_RAW_LOG(
            OPERATOR,
            "Raw bytes are kept only while a pipeline stands at a record of its source's log that it could not read.",
            "If it stopped at one, start it, and save them once it has stopped there again.");

    private final Explanation explanation;

    OperationsFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
