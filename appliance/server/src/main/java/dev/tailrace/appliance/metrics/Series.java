package dev.tailrace.appliance.metrics;

import java.util.Locale;

/** The figures about the fleet. Scripts depend on their names. */
enum Series {
    PIPELINE_STATE("1 for the state that the pipeline is in"),
    PIPELINE_LAG_GOAL_SECONDS("The lag beyond which the pipeline is behind"),
    PIPELINE_DRY_RUN("1 while the pipeline's load is a dry run"),
    PIPELINE_SPOOL_BYTES("What the pipeline's spool holds"),
    PIPELINE_SPOOL_LIMIT_BYTES("What the pipeline's spool may hold"),
    PIPELINE_SOURCE_LOG_BYTES("The part of the source's log that the pipeline needs"),
    PIPELINE_SOURCE_LOG_LIMIT_BYTES("The source's limit for that, or the agent's budget"),
    PIPELINE_BACKLOG_BYTES("The part of the spool that some target has yet to commit"),
    PIPELINE_CONFLICTS("Conflicts settled on the pipeline's target since both directions began"),
    PIPELINE_CONFLICTS_DISCARDED("Those of them in which the target's own write stood"),
    RELAY_LINK_UP("1 while the capture agent has a link to the apply agent"),
    RELAY_SPOOL_BYTES("What the capture agent has yet to hand to the apply agent"),
    RELAY_SPOOL_LIMIT_BYTES("What the capture agent's spool may hold"),
    RELAY_WIRE_BYTES_PER_SECOND("The rate at which the capture agent sends, compressed"),
    RELAY_WIRE_BYTES("Sent since the capture agent started, compressed"),
    RELAY_PLAIN_BYTES("The same before compression"),
    TARGET_PAUSED("1 while the target is told to take nothing"),
    TARGET_LAG_SECONDS("The age of the oldest change that the target lacks"),
    TARGET_CHANGES_PER_SECOND("The rate at which changes are applied"),
    TARGET_CHANGES_APPLIED("Changes applied since the agent last started the pipeline"),
    TARGET_LOAD_RATIO("How much of the load is done, while there is one"),
    AGENT_UP("1 while the approved agent is online"),
    PAIR_READY("1 while the standby could take over all of its primary's work"),
    PAIR_TAKEOVERS("Takeovers since the two were paired"),
    BROKER_UP("1 while the approved broker is listening"),
    CERTIFICATE_EXPIRY_TIMESTAMP_SECONDS("When the certificate ends"),
    ALERTS_OPEN("Alerts that are raised or acknowledged"),
    CHANNEL_NOTICES_WAITING("Notices that the channel has yet to take");

    private final String help;

    Series(String help) {
        this.help = help;
    }

    String meterName() {
        return "tailrace." + name().toLowerCase(Locale.ROOT).replace('_', '.');
    }

    String help() {
        return help;
    }
}
