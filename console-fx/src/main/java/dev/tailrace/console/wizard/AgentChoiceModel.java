package dev.tailrace.console.wizard;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.console.relay.CaptureAgentModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/** The source's engine, an agent to run the pipeline, and perhaps another to capture for it. */
final class AgentChoiceModel {
    final ObjectProperty<EngineDescriptor> engine = new SimpleObjectProperty<>();
    final ObjectProperty<String> agent = new SimpleObjectProperty<>();
    final ObjectProperty<String> captureAgent = new SimpleObjectProperty<>(CaptureAgentModel.NONE);
    final ObjectProperty<Offer> offer = new SimpleObjectProperty<>();

    /** The capture agent; null when there is none. */
    final ObservableValue<String> relayedFrom =
            captureAgent.map(name -> name.equals(CaptureAgentModel.NONE) ? null : name);

    /** The one that reads the source. */
    final ObservableValue<String> reader = agent.flatMap(relayedFrom::orElse);

    /**
     * Those that can be chosen.
     *
     * @param passedOver why each of the other agents cannot
     */
    record Offer(List<EngineDescriptor> engines, List<String> agents, List<String> passedOver) {}

    AgentChoiceModel() {
        agent.subscribe(now -> {
            if (captureAgent.get().equals(now)) {
                captureAgent.set(CaptureAgentModel.NONE);
            }
        });
    }

    static List<EngineDescriptor> in(Role role, List<EngineDescriptor> engines) {
        return engines.stream()
                .filter(engine -> engine.modes().stream().anyMatch(mode -> mode.role() == role))
                .toList();
    }

    void update(List<EngineDescriptor> engines, List<AgentView> agents, List<PairView> pairs) {
        List<EngineDescriptor> sources = in(Role.SOURCE, engines);
        if (engine.get() == null && !sources.isEmpty()) {
            engine.set(sources.get(0));
        }
        List<String> fit = new ArrayList<>();
        List<String> passedOver = new ArrayList<>();
        agents.forEach(each -> objection(each, pairs)
                .ifPresentOrElse(why -> passedOver.add(each.name() + " " + why + "."), () -> fit.add(each.name())));
        if (agent.get() == null && fit.size() == 1) {
            agent.set(fit.get(0));
        }
        Offer now = new Offer(sources, fit, passedOver);
        if (!now.equals(offer.get())) {
            offer.set(now);
        }
    }

    boolean isChosen() {
        return offer.get() != null
                && agent.get() != null
                && offer.get().agents().containsAll(List.of(agent.get(), reader.getValue()));
    }

    /** What can be chosen beside the agent, beginning with none. */
    List<String> captureAgents() {
        return Stream.concat(
                        Stream.of(CaptureAgentModel.NONE),
                        offer.get().agents().stream().filter(name -> !name.equals(agent.get())))
                .toList();
    }

    private Optional<String> objection(AgentView candidate, List<PairView> pairs) {
        if (candidate.standing() != AgentView.Standing.APPROVED) {
            return Optional.of(
                    candidate.standing() == AgentView.Standing.PENDING ? "is awaiting approval" : "is revoked");
        }
        for (PairView pair : pairs) {
            if (pair.standby().equals(candidate.name())) {
                return Optional.of("stands by for " + pair.primary());
            }
        }
        if (candidate.presence() != AgentView.Presence.ONLINE) {
            return Optional.of("is " + candidate.presence().name().toLowerCase(Locale.ROOT));
        }
        EngineDescriptor wanted = engine.get();
        return wanted != null && candidate.engines().contains(wanted.name())
                ? Optional.empty()
                : Optional.of("cannot capture " + (wanted == null ? "any engine" : wanted.title()));
    }
}
