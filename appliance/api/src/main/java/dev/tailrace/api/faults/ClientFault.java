package dev.tailrace.api.faults;

import static dev.tailrace.api.faults.Recovery.OPERATOR;
import static dev.tailrace.api.faults.Recovery.TRANSIENT;

/** Faults in reaching the appliance, and in using the command line. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum ClientFault implements FaultCode {
    APPLIANCE_UNREACHABLE(
            TRANSIENT,
            "The appliance did not answer.",
            "Check that it is running, and that its address can be reached from here."),
    APPLIANCE_CERTIFICATE_UNTRUSTED(
            OPERATOR,
            "The server presented a certificate that the appliance's CA did not sign. A proxy that inspects TLS does this.",
            "Check the address, and exempt the appliance from TLS inspection."),
    APPLIANCE_TIMED_OUT(
            TRANSIENT,
            "The appliance took the connection and did not answer in time. It may still have done what was asked.",
            "Check the appliance's log and the network, and look at the state of things before you try again."),
    APPLIANCE_ADDRESS_INVALID(
            OPERATOR,
            "The appliance's address is not an HTTPS URL of a host and a port.",
            "Write it as https://HOST:PORT."),
    APPLIANCE_NOT_HTTPS(
            OPERATOR,
            "What listens at the appliance's address does not speak TLS.",
            "Check the port against the appliance's --listen."),
    NOT_AN_APPLIANCE(
            OPERATOR,
            "An HTTPS server answered, but not as a Tailrace appliance does.",
            "Check the address, and that both sides run the same release."),
    ANSWER_TOO_LARGE(
            OPERATOR,
            "The appliance's answer is larger than a client reads.",
            "Spread the tables over more pipelines, and the pipelines over more agents."),
    APPLIANCE_NAME_NOT_COVERED(
            OPERATOR,
            "The appliance's certificate does not cover the name that was used to reach it.",
            "Use a name that it covers, or add this one with tailrace-appliance run --name."),
    APPLIANCE_CERTIFICATE_OUT_OF_DATE(
            OPERATOR,
            "By this machine's clock, the appliance's certificate has expired or is not valid yet.",
            "Check the clocks of this machine and of the appliance."),
    APPLIANCE_HANDSHAKE_FAILED(
            TRANSIENT,
            "The TLS handshake with the appliance broke off.",
            "Check the appliance's log, and any firewall or proxy on the way."),
    APPLIANCE_CA_CHANGED(
            OPERATOR,
            "The server's CA is not the one that was trusted at this address before. The appliance was set up anew, or something stands in for it.",
            "If it was set up anew, sign in with --ca and the ca.pem from its data folder."),
    APPLIANCE_CA_UNCONFIRMED(
            OPERATOR,
            "Nobody has confirmed that this CA is the appliance's, so nothing was sent to it.",
            "Pass --ca with the ca.pem from the appliance's data folder, or confirm the fingerprint on a terminal."),
    PROXY_FAILED(
            TRANSIENT,
            "The proxy that the environment names is malformed, cannot be reached, or refused the tunnel.",
            "Correct https_proxy, or add the appliance's host to no_proxy."),
    JOIN_CODE_MALFORMED(
            OPERATOR,
            "The text is not a whole join code.",
            "Copy all of the line that tailrace agent join-code prints."),
    CERTIFICATE_UNREADABLE(
            OPERATOR, "The text holds no certificate in PEM.", "Give a file that holds a BEGIN CERTIFICATE block."),
    JAVA_MISSING(
            OPERATOR,
            "A launcher found no Java in JAVA_HOME or, when that is not set, on PATH.",
            "Install Java 17 or later, and put it on PATH or in JAVA_HOME."),
    DISPLAY_MISSING(
            OPERATOR,
            "The console could not open a window.",
            "Run it on a desktop, with GTK 3 on Linux. Without one, use the tailrace command."),
    FORM_INCOMPLETE(
            OPERATOR,
            "A form in the console lacks a value, or has one that cannot be used.",
            "Correct it, and try again."),
    CONSOLE_ERROR(
            OPERATOR,
            "The console met a state that it should never be in.",
            "Try again, and report the fault if it recurs."),
    FILE_UNUSABLE(
            OPERATOR, "A file could not be read or written.", "Check the path, its permissions and the free space."),
    PIPELINE_FILE_INVALID(
            OPERATOR,
            "A pipeline file is malformed or ambiguous. Nothing in it was applied.",
            "Correct the line that is named, and apply the file again."),
    WRONG_USAGE(OPERATOR, "The command line is not one that tailrace knows.", "Run the command with --help."),
    NOT_CONFIRMED(
            OPERATOR,
            "A command that removes something was not confirmed, so it did nothing.",
            "Answer the question on a terminal, or pass --yes."),
    CHECKS_FAILED(
            OPERATOR,
            "A connection or a pipeline does not meet every requirement.",
            "Mend what is listed, and run the command again."),
    NOT_MEANT_TO_RUN(
            OPERATOR,
            "The pipeline has not been started, or was paused, stopped or archived, so it will not catch up.",
            "Start it with tailrace pipeline start."),
    COMPARE_UNFINISHED(
            OPERATOR,
            "A compare ended without a result, so nothing is known of the rows that it did not read.",
            "Compare again."),
    WAIT_TIMED_OUT(
            TRANSIENT,
            "The pipeline had not caught up, or the compare had not ended, when the time ran out. It goes on running.",
            "Wait again with a longer --timeout, or look at tailrace pipeline status.");

    private final Explanation explanation;

    ClientFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
