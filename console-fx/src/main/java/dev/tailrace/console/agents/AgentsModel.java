package dev.tailrace.console.agents;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Every agent, with one word for its standing and its presence. */
final class AgentsModel {
    final RowsModel<AgentView> rows = new RowsModel<>(
            AgentView::name,
            agent -> String.join(" ", agent.name(), agent.host(), state(agent), agent.version(), relay(agent)));

    AgentsModel(ObservableValue<List<AgentView>> agents) {
        agents.subscribe(rows::show);
    }

    /** Its part in its pair; null for one that is in none. */
    static @Nullable String role(String agent, List<PairView> pairs) {
        return pairs.stream().anyMatch(pair -> pair.primary().equals(agent))
                ? "Primary"
                : pairs.stream().anyMatch(pair -> pair.standby().equals(agent)) ? "Standby" : null;
    }

    static String relay(AgentView agent) {
        return agent.relayAddress() == null ? "–" : agent.relayFault() == null ? agent.relayAddress() : "Not listening";
    }

    /** Why agents that have a relay address do not listen; null when all do. */
    static @Nullable List<Fault> relayFaults(List<AgentView> agents) {
        List<Fault> faults = agents.stream()
                .flatMap(agent -> Stream.ofNullable(agent.relayFault())
                        .map(fault -> new Fault(
                                fault.code(),
                                agent.name() + " does not listen at " + agent.relayAddress() + ". " + fault.message(),
                                fault.remedy())))
                .toList();
        return faults.isEmpty() ? null : faults;
    }

    /** What revoking it does, besides refusing its certificate. */
    static String revocation(AgentView agent, Optional<PairView> pair) {
        if (pair.isPresent()) {
            return pair.get().primary().equals(agent.name())
                    ? " Its standby, " + pair.get().standby() + ", takes over at once, and the pair ends."
                    : " " + pair.get().primary() + " is left with no standby that could take over.";
        }
        return agent.pipelines().isEmpty()
                ? ""
                : " It pauses " + Texts.some(agent.pipelines(), 5)
                        + ", whose sources go on holding their logs. Each can then be moved to another agent, under More on its page.";
    }

    static String state(AgentView agent) {
        return switch (agent.standing()) {
            case PENDING -> "Awaiting approval";
            case REVOKED -> "Revoked";
            case APPROVED -> Texts.words(agent.presence());
        };
    }

    static Tone tone(AgentView agent) {
        return switch (agent.standing()) {
            case PENDING -> Tone.ACCENT;
            case REVOKED -> Tone.NEUTRAL;
            case APPROVED ->
                switch (agent.presence()) {
                    case ONLINE -> Tone.SUCCESS;
                    case STALE -> Tone.WARNING;
                    case OFFLINE -> Tone.DANGER;
                };
        };
    }

    static String lastSeen(AgentView agent) {
        return agent.presence() == AgentView.Presence.ONLINE ? "now" : Figures.ago(agent.lastSeenAt());
    }
}
