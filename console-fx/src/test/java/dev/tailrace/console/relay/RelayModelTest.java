package dev.tailrace.console.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.console.link.Fleets;
import dev.tailrace.console.link.Statuses;
import org.junit.jupiter.api.Test;

class RelayModelTest {
    private static final Fault CUT = RelayFault.RELAY_UNREACHABLE.fault("far:7420 refused.");

    @Test
    void aLinkIsUpUntilItHasAFault() {
        assertThat(RelayModel.link(Statuses.relay(AgentView.Presence.ONLINE, null)))
                .isEqualTo("Up");
        assertThat(RelayModel.trouble(Statuses.relay(AgentView.Presence.ONLINE, null)))
                .isNull();
        assertThat(RelayModel.link(Statuses.relay(AgentView.Presence.ONLINE, CUT)))
                .isEqualTo("Down");
        assertThat(RelayModel.trouble(Statuses.relay(AgentView.Presence.ONLINE, CUT)))
                .isEqualTo(CUT);
    }

    @Test
    void whatASilentCaptureAgentLastSaidIsNotShown() {
        RelayStatus stale = Statuses.relay(AgentView.Presence.STALE, null);

        assertThat(RelayModel.link(stale)).isNull();
        assertThat(RelayModel.trouble(stale).message()).isEqualTo("Capture agent near-1 is not reporting.");
    }

    @Test
    void onlyAnAdminIsToldToGiveAnAddress() {
        AgentView agent = Fleets.agent("far-1", null);

        assertThat(LinkPanel.listening(agent, true).detail()).startsWith("Give it");
        assertThat(LinkPanel.listening(agent, false).detail()).isEqualTo("An admin gives it one on the Agents page.");
    }
}
