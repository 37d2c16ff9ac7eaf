package dev.tailrace.console.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.releases.VersionState;
import dev.tailrace.console.link.Fleets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.Test;

class AgentsModelTest {
    private final ObjectProperty<List<AgentView>> agents = new SimpleObjectProperty<>();
    private final AgentsModel model = new AgentsModel(agents);

    @Test
    void aSilentAgentsRowTurnsStaleAndThenOffline() {
        report(AgentView.Standing.APPROVED, AgentView.Presence.ONLINE);
        List<String> shown = new ArrayList<>();
        model.rows.rows.get(0).subscribe(agent -> shown.add(AgentsModel.state(agent) + " " + AgentsModel.tone(agent)));

        report(AgentView.Standing.APPROVED, AgentView.Presence.STALE);
        report(AgentView.Standing.APPROVED, AgentView.Presence.OFFLINE);

        assertThat(shown).containsExactly("Online SUCCESS", "Stale WARNING", "Offline DANGER");
    }

    @Test
    void aRevokedAgentIsNotFoundAsOffline() {
        model.rows.search.set("offline");
        report(AgentView.Standing.APPROVED, AgentView.Presence.OFFLINE);
        assertThat(model.rows.shown()).hasSize(1);

        report(AgentView.Standing.REVOKED, AgentView.Presence.OFFLINE);
        assertThat(model.rows.shown()).isEmpty();
    }

    @Test
    void revokingAPrimarySaysThatItsStandbyTakesOver() {
        AgentView agent = Fleets.agent("a", null, "shop");

        assertThat(AgentsModel.revocation(agent, Optional.empty())).contains("It pauses shop");
        assertThat(AgentsModel.revocation(agent, Optional.of(Fleets.pair("a", "b"))))
                .contains("b, takes over at once");
    }

    private void report(AgentView.Standing standing, AgentView.Presence presence) {
        agents.set(List.of(new AgentView(
                "edge",
                standing,
                presence,
                "host",
                "1",
                VersionState.CURRENT,
                "",
                Instant.MAX,
                null,
                List.of(),
                List.of(),
                null,
                null)));
    }
}
