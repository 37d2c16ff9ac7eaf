package dev.tailrace.api.faults;

/** Faults of the link between a capture agent and an apply agent. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum RelayFault implements FaultCode {
    RELAY_ADDRESS_MISSING(
            Recovery.OPERATOR,
            "An agent that applies what another captures has no address to be dialled at.",
            "Give it one with tailrace agent relay NAME --address HOST:7420."),
    RELAY_CANNOT_LISTEN(
            Recovery.TRANSIENT,
            "An apply agent cannot open its relay port.",
            "Free the port, or run the agent with another --relay-listen."),
    RELAY_NAME_UNKNOWN(
            Recovery.TRANSIENT,
            "The capture agent cannot resolve the host in the apply agent's relay address.",
            "Correct the address with tailrace agent relay, or the capture host's DNS."),
    RELAY_UNREACHABLE(
            Recovery.TRANSIENT,
            "The capture agent cannot open a TCP connection to the apply agent.",
            "Check that the apply agent runs, and that the firewalls between them let its relay port through."),
    RELAY_TLS_FAILED(
            Recovery.TRANSIENT,
            "What answers at the relay address does not speak TLS 1.3 as an agent does.",
            "Check the address, and let the connection through any proxy or firewall unopened."),
    RELAY_IDENTITY_REFUSED(
            Recovery.TRANSIENT,
            "One end of a relay does not hold the key that the appliance has for it.",
            "Check that the address leads to that agent, and that both agents are approved and reach the appliance."),
    RELAY_LINK_DOWN(
            Recovery.TRANSIENT,
            "The capture agent has no link to the apply agent. It goes on capturing into its own spool.",
            "Find the step that fails with tailrace agent test-link CAPTURE APPLY. The pipeline resumes by itself."),
    RELAY_EPOCH_REFUSED(
            Recovery.TRANSIENT,
            "The capture agent has not heard of the pipeline's latest start or settings, so the apply agent takes nothing from it.",
            "Restore the capture agent's way to the appliance.");

    private final Explanation explanation;

    RelayFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
