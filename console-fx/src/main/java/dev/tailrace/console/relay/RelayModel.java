package dev.tailrace.console.relay;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.parts.Tone;
import org.jspecify.annotations.Nullable;

/** How a relayed pipeline's link is doing. Each figure is null while it is not known. */
public final class RelayModel {
    private RelayModel() {}

    /** The capture agent's report, unless that may be out of date. */
    public static @Nullable RelayProgress current(@Nullable RelayStatus relay) {
        return relay == null || relay.presence() != AgentView.Presence.ONLINE ? null : relay.progress();
    }

    /** Why nothing is known to cross the link, if that is so. */
    public static @Nullable Fault trouble(@Nullable RelayStatus relay) {
        if (relay != null && relay.presence() != AgentView.Presence.ONLINE) {
            return ApplianceFault.AGENT_OFFLINE.fault(
                    "Capture agent " + relay.captureAgent() + " is not reporting.",
                    "Check that the agent runs and can reach the appliance.");
        }
        RelayProgress progress = current(relay);
        return progress == null ? null : progress.linkFault();
    }

    static @Nullable String link(RelayStatus relay) {
        RelayProgress progress = current(relay);
        return progress == null ? null : progress.linkFault() == null ? "Up" : "Down";
    }

    static Tone tone(RelayStatus relay) {
        RelayProgress progress = current(relay);
        return progress == null ? Tone.NEUTRAL : progress.linkFault() == null ? Tone.SUCCESS : Tone.DANGER;
    }

    static @Nullable String sent(RelayProgress progress) {
        return progress.wireBytes() == 0
                ? null
                : Figures.bytes(progress.wireBytes()) + " sent, for " + Figures.bytes(progress.plainBytes());
    }
}
