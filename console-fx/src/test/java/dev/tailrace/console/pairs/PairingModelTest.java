package dev.tailrace.console.pairs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.link.Fleets;
import dev.tailrace.console.link.ScriptedAppliance;
import java.util.List;
import org.junit.jupiter.api.Test;

class PairingModelTest {
    private final FleetModel fleet = new FleetModel(new ScriptedAppliance().link());

    @Test
    void onlyAnAgentWithNoWorkAndNoPairCanStandBy() {
        fleet.agents.value.set(List.of(
                Fleets.agent("idle", null),
                Fleets.agent("busy", null, "shop"),
                Fleets.agent("busier", null, "crm"),
                Fleets.agent("a", null),
                Fleets.agent("b", null)));
        fleet.pairs.value.set(List.of(Fleets.pair("a", "b")));

        PairingModel model = new PairingModel(fleet);

        assertThat(model.primaries()).containsExactly("idle", "busy", "busier");
        assertThat(model.standbys()).containsExactly("idle");
        assertThat(model.order()).isEqualTo(new PairingModel.Order("busy", new PairRequest("idle", null)));
        model.primary.set("idle");
        assertThatThrownBy(model::order).hasMessageContaining("No agent can stand by for idle.");
    }

    @Test
    void theTakeoverTimeIsChangedWithinItsRange() {
        PairingModel model = new PairingModel(Fleets.pair("a", "b"));
        assertThat(model.takeover.get()).isEqualTo("30s");

        model.takeover.set("2m");
        assertThat(model.order()).isEqualTo(new PairingModel.Order("a", new PairRequest("b", 120)));

        model.takeover.set("4s");
        assertThatThrownBy(model::order).hasMessageContaining("The takeover time cannot be 4s.");
    }
}
