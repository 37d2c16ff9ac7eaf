package dev.tailrace.api.faults;

/** What keeps two agents from being a pair, or a standby from taking over. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum StandbyFault implements FaultCode {
    PAIR_INVALID(
            Recovery.OPERATOR,
            "A pair is two approved agents that are in no other pair, and its standby has no work of its own.",
            "Choose another agent, or first move its pipelines or end its pair."),
    AGENT_STANDS_BY(
            Recovery.OPERATOR,
            "A standby runs no work of its own.",
            "Name the pair's primary, or end the pair with tailrace agent unpair."),
    STANDBY_NOT_READY(
            Recovery.OPERATOR,
            "A standby could not go on with all of its primary's pipelines.",
            "Mend what tailrace agent pairs lists."),
    STANDBY_VERSION_DIFFERS(
            Recovery.OPERATOR,
            "A standby runs an earlier release than its primary, and may not read the ledgers that the primary has written.",
            "Upgrade the standby. Of a pair, upgrade the standby first."),
    STANDBY_LACKS_CONNECTOR(
            Recovery.OPERATOR,
            "A standby has no connector for an engine or a mode that its primary's pipelines use.",
            "Install the same release and connectors on both agents."),
    TAKEN_OVER(
            Recovery.OPERATOR,
            "A primary fell silent, and its standby has taken over. The two have swapped roles.",
            "Find out what became of the former primary. It stands by once it is back."),
    LEFT_WITH_STANDBY(
            Recovery.OPERATOR,
            "A pipeline could not go along in a takeover, so it is with the agent that now stands by, and no other would take it over.",
            "Once that agent is back, have it take over again, or pause the pipeline and move it to the primary."),
    LEASE_ENDED(
            Recovery.TRANSIENT,
            "A paired agent has not been heard by the appliance for as long as its lease, so its standby may have its pipelines.",
            "Restore the agent's way to the appliance. Pipelines that are still its own then resume.");

    private final Explanation explanation;

    StandbyFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
