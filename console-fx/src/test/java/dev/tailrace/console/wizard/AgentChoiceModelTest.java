package dev.tailrace.console.wizard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Evidence;
import dev.tailrace.api.engines.Mode;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.releases.VersionState;
import dev.tailrace.console.link.Fleets;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class AgentChoiceModelTest {
    private static final List<EngineDescriptor> ENGINES =
            List.of(engine("stream", Role.TARGET), engine("base", Role.SOURCE));

    private final AgentChoiceModel model = new AgentChoiceModel();

    @Test
    void onlyAnOnlineAgentThatCapturesTheEngineIsOfferedAndTheRestAreExplained() {
        model.update(
                ENGINES,
                List.of(
                        agent("new", AgentView.Standing.PENDING, AgentView.Presence.ONLINE, "base"),
                        agent("quiet", AgentView.Standing.APPROVED, AgentView.Presence.STALE, "base"),
                        agent("other", AgentView.Standing.APPROVED, AgentView.Presence.ONLINE, "stream"),
                        agent("spare", AgentView.Standing.APPROVED, AgentView.Presence.ONLINE, "base"),
                        agent("fit", AgentView.Standing.APPROVED, AgentView.Presence.ONLINE, "base")),
                List.of(Fleets.pair("fit", "spare")));

        assertThat(model.offer.get().engines())
                .extracting(EngineDescriptor::name)
                .containsExactly("base");
        assertThat(model.offer.get().passedOver())
                .containsExactly(
                        "new is awaiting approval.",
                        "quiet is stale.",
                        "other cannot capture BASE.",
                        "spare stands by for fit.");
        assertThat(model.agent.get()).isEqualTo("fit");
        assertThat(model.isChosen()).isTrue();
    }

    @Test
    void anAgentThatGoesOfflineIsNotSwappedForAnother() {
        model.update(
                ENGINES,
                List.of(agent("one", AgentView.Standing.APPROVED, AgentView.Presence.ONLINE, "base")),
                List.of());
        model.update(
                ENGINES,
                List.of(
                        agent("one", AgentView.Standing.APPROVED, AgentView.Presence.OFFLINE, "base"),
                        agent("two", AgentView.Standing.APPROVED, AgentView.Presence.ONLINE, "base")),
                List.of());

        assertThat(model.isChosen()).isFalse();
    }

    @Test
    void anAgentDoesNotRelayToItself() {
        model.agent.set("far");
        model.captureAgent.set("near");
        assertThat(model.reader.getValue()).isEqualTo("near");

        model.agent.set("near");

        assertThat(model.relayedFrom.getValue()).isNull();
    }

    private static EngineDescriptor engine(String name, Role role) {
        return new EngineDescriptor(
                name,
                name.toUpperCase(Locale.ROOT),
                List.of(),
                List.of(),
                List.of(new Mode(role, "mode", Evidence.LIVE, "")));
    }

    private static AgentView agent(
            String name, AgentView.Standing standing, AgentView.Presence presence, String engine) {
        return new AgentView(
                name,
                standing,
                presence,
                "host",
                "1",
                VersionState.CURRENT,
                "",
                Instant.MAX,
                null,
                List.of(engine),
                List.of(),
                null,
                null);
    }
}
