package dev.tailrace.api.faults;

import static dev.tailrace.api.faults.Recovery.OPERATOR;
import static dev.tailrace.api.faults.Recovery.TRANSIENT;

/** Requests that the appliance refuses, and faults of its own. */
@SuppressWarnings("ImmutableEnumChecker") // An explanation is a record of immutable values.
public enum ApplianceFault implements FaultCode {
    NOT_SIGNED_IN(OPERATOR, "The request had no token, or one that has expired.", "Sign in with tailrace login."),
    NOT_FOUND(OPERATOR, "Nothing has that name.", "List what there is, and check the spelling."),
    AGENT_NOT_APPROVED(
            TRANSIENT,
            "The agent has joined and nobody has approved it yet.",
            "Approve it with tailrace agent approve."),
    AGENT_REVOKED(
            OPERATOR,
            "The agent was revoked or removed, so its certificate is refused.",
            "Join again with a new join code."),
    JOIN_CODE_REFUSED(
            OPERATOR,
            "The join code is mistyped, used or older than 15 minutes.",
            "Make a new one with tailrace agent join-code, or tailrace broker join-code."),
    SIGN_IN_REFUSED(OPERATOR, "The user or the password is wrong.", "Check both, and sign in again."),
    TOO_MANY_SIGN_INS(
            TRANSIENT,
            "More than 10 attempts to sign in came from one address within a minute.",
            "Wait a minute, and sign in again."),
    APPLIANCE_BUSY(
            TRANSIENT, "The appliance has more passwords to check than it has room for.", "Try again in a moment."),
    REQUEST_MALFORMED(
            OPERATOR,
            "The request is not what the route takes.",
            "Compare it with the description at /api/v1/openapi.json."),
    REQUEST_TOO_LARGE(OPERATOR, "The body of the request is larger than the route takes.", "Send it in smaller parts."),
    ROUTE_UNKNOWN(
            OPERATOR,
            "The appliance has no such route.",
            "Check the address, and that the client is no newer than the appliance."),
    METHOD_NOT_ALLOWED(
            OPERATOR, "The route does not take that HTTP method.", "Use a method that the Allow header lists."),
    AGENT_CERTIFICATE_MISSING(
            OPERATOR,
            "A route for agents or brokers was called without a client certificate. A proxy that ends TLS drops it.",
            "Let agents reach the appliance directly, or through a proxy that passes TLS on."),
    AGENT_NAME_TAKEN(
            OPERATOR,
            "Another agent has joined under that name.",
            "Choose another name, or revoke the other agent first."),
    AGENT_NOT_JOINED(
            OPERATOR,
            "No agent of that name has joined.",
            "Check the name with tailrace agent list, or join the agent with a code from tailrace agent join-code."),
    AGENT_NOT_CHOSEN(
            OPERATOR, "The request names no agent, and there is no single one to choose.", "Name one with --agent."),
    AGENT_OFFLINE(
            TRANSIENT,
            "The agent has been silent for a minute or more.",
            "Start the agent, and check that it can reach the appliance."),
    AGENT_TIMED_OUT(
            TRANSIENT,
            "The agent did not finish in time.",
            "Look at the agent's log and at the database, then try again."),
    AGENT_INTERRUPTED(
            TRANSIENT, "The agent restarted, or lost its connection, before it had finished a job.", "Try again."),
    CONFIGURATION_INVALID(
            OPERATOR,
            "A connection or a pipeline is not valid, so nothing was applied.",
            "Correct it, and apply again."),
    STILL_IN_USE(
            OPERATOR,
            "A pipeline still uses the agent, the broker or the connection.",
            "Change or delete the pipeline first."),
    PIPELINE_HOLDS_LOAD(
            OPERATOR,
            "The change would make a pipeline copy other data than it has loaded.",
            "Stop the pipeline with tailrace pipeline stop, then apply again. Its next start loads afresh."),
    PIPELINE_NOT_PAUSED(
            OPERATOR,
            "A pipeline moves to another agent only while it is paused or stopped.",
            "Pause it with tailrace pipeline pause, with --force if its agent is gone."),
    CHANGE_NOT_CONFIRMED(
            OPERATOR,
            "The change costs a pipeline its load, replaces rows on a target or leaves something on a source, so nothing was applied.",
            "Confirm it: pass --yes, or set confirmed in the request."),
    SOURCE_CHANGED(
            OPERATOR,
            "The source was pointed at another address or database than the pipeline was loaded from.",
            "Start the pipeline. It loads afresh, unless the address leads to the same database or to one that took over from it."),
    SOURCE_HOLD_LEFT(
            OPERATOR,
            "A pipeline cleans only the source that it names, so an earlier one keeps its hold, and its log grows.",
            "Stop the pipeline while it names that source, or have a DBA drop the slot and the publication there."),
    MOVED_WITHOUT_SPOOL(
            OPERATOR,
            "The source had released log that a target still needs. Only the former agent's spool had those changes.",
            "Start the pipeline, which loads afresh. To avoid that, let it catch up before it moves."),
    PIPELINE_NOT_RUNNING(
            OPERATOR,
            "Only a pipeline that has been started can be paused, or told what to do with a table.",
            "Start it with tailrace pipeline start."),
    PIPELINE_ARCHIVED(
            OPERATOR,
            "An archived pipeline is a record, and does not run again.",
            "Export it with tailrace pipeline export, and apply it under another name."),
    PIPELINE_CHANGED(
            TRANSIENT,
            "The pipeline or one of its connections was changed while a start or a change of tables was being checked.",
            "Try again."),
    APPLIANCE_SETTING_INVALID(
            OPERATOR, "A value given to tailrace-appliance cannot be used.", "See tailrace-appliance --help."),
    APPLIANCE_FOLDER_NOT_EMPTY(
            OPERATOR,
            "The folder for a new appliance already holds files, and init overwrites nothing.",
            "Choose a new or empty folder."),
    APPLIANCE_FOLDER_IN_USE(
            OPERATOR, "Another appliance is running on the data folder.", "Stop that one, or choose another folder."),
    APPLIANCE_FOLDER_UNUSABLE(
            OPERATOR,
            "The appliance's data folder, or a file that it needs, is missing, damaged or closed to it.",
            "Check the path, its owner and the free space, or restore a backup."),
    APPLIANCE_CANNOT_LISTEN(
            OPERATOR,
            "The address is in use, is not one of this machine's, or needs more privileges.",
            "Choose another with --listen."),
    APPLIANCE_ERROR(
            OPERATOR,
            "The appliance met a state that it should never be in.",
            "Report the fault with the appliance's log.");

    private final Explanation explanation;

    ApplianceFault(Recovery recovery, String cause, String remedy) {
        this.explanation = new Explanation(recovery, cause, remedy);
    }

    @Override
    public Explanation explanation() {
        return explanation;
    }
}
