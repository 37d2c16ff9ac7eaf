package dev.tailrace.console.pairs;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.parts.Typed;
import java.util.Comparator;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** A pair, as it is being chosen or changed. */
final class PairingModel {
    /** What is asked of the appliance. */
    record Order(String primary, PairRequest request) {}

    final ObjectProperty<String> primary = new SimpleObjectProperty<>();
    final ObjectProperty<String> standby = new SimpleObjectProperty<>();
    final StringProperty takeover = new SimpleStringProperty("");

    /** Approved, and in no pair. */
    private final List<AgentView> free;

    /** For a new pair. It begins with an agent that has work, and one that has none. */
    PairingModel(FleetModel fleet) {
        free = FleetModel.known(fleet.agents).stream()
                .filter(agent -> agent.standing() == AgentView.Standing.APPROVED
                        && fleet.pairOf(agent.name()).isEmpty())
                .toList();
        primary.subscribe((was, now) -> {
            List<String> fit = standbys();
            if (standby.get() == null || !fit.contains(standby.get())) {
                standby.set(fit.isEmpty() ? null : fit.get(0));
            }
        });
        free.stream()
                .min(Comparator.comparing(agent -> agent.pipelines().isEmpty()))
                .ifPresent(agent -> primary.set(agent.name()));
    }

    /** For another takeover time. */
    PairingModel(PairView pair) {
        free = List.of();
        primary.set(pair.primary());
        standby.set(pair.standby());
        takeover.set(Typed.spelling(pair.takeoverSeconds()));
    }

    List<String> primaries() {
        return free.stream().map(AgentView::name).toList();
    }

    /** Those that could stand by for the chosen primary. */
    List<String> standbys() {
        return free.stream()
                .filter(agent -> agent.pipelines().isEmpty() && !agent.name().equals(primary.get()))
                .map(AgentView::name)
                .toList();
    }

    /**
     * The pair as it stands.
     *
     * @throws FaultException when there is no standby, or the time is not one in its range
     */
    Order order() {
        if (standby.get() == null) {
            throw ClientFault.FORM_INCOMPLETE.exception(
                    "No agent can stand by for " + primary.get() + ".",
                    "Add one, or move another agent's pipelines away: a standby has none of its own.");
        }
        Long seconds = Typed.seconds(
                "The takeover time",
                takeover.get(),
                PairRequest.MIN_TAKEOVER_SECONDS,
                PairRequest.MAX_TAKEOVER_SECONDS);
        return new Order(primary.get(), new PairRequest(standby.get(), seconds == null ? null : seconds.intValue()));
    }
}
