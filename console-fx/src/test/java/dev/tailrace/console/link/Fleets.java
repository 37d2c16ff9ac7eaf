package dev.tailrace.console.link;

import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.connections.ConnectionView;
import dev.tailrace.api.connections.TestReport;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Evidence;
import dev.tailrace.api.engines.Mode;
import dev.tailrace.api.engines.Output;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.api.releases.VersionState;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** An appliance with the agent edge-1, the databases store, reporting and archive, the topics bus and the files lake. Every test passes. */
public final class Fleets {
    public static final EngineDescriptor DATABASE = engine(
            "database",
            new Mode(Role.SOURCE, "log", Evidence.LIVE, ""),
            new Mode(Role.TARGET, "apply", Evidence.LIVE, ""));
    public static final EngineDescriptor TOPICS =
            engine("topics", Mode.ofStream("publish", Evidence.LIVE, "", Output.MESSAGES));
    private static final EngineDescriptor FILES =
            engine("files", Mode.ofStream("land", Evidence.LIVE, "", Output.FILES));

    private Fleets() {}

    public static FleetModel of(ScriptedAppliance appliance, Link link) {
        FleetModel fleet = new FleetModel(link);
        fleet.engines.value.set(List.of(DATABASE, TOPICS, FILES));
        fleet.connections.value.set(List.of(
                connection("store", DATABASE),
                connection(Statuses.TARGET, DATABASE),
                connection("archive", DATABASE),
                connection("bus", TOPICS),
                connection("lake", FILES)));
        appliance.on(
                Routes.TEST_CONNECTION,
                request -> new TestReport("any", "edge-1", List.of(request.role()), true, List.of()));
        return fleet;
    }

    /** Approved and online, with every engine. */
    public static AgentView agent(String name, String relayAddress, String... pipelines) {
        return new AgentView(
                name,
                AgentView.Standing.APPROVED,
                AgentView.Presence.ONLINE,
                "host",
                "1",
                VersionState.CURRENT,
                "",
                Instant.MAX,
                null,
                List.of(DATABASE.name()),
                List.of(pipelines),
                relayAddress,
                null);
    }

    /** One that is ready. */
    public static PairView pair(String primary, String standby) {
        return new PairView(primary, standby, 30, List.of(), null);
    }

    private static EngineDescriptor engine(String name, Mode... modes) {
        return new EngineDescriptor(name, name, List.of(), List.of(), List.of(modes));
    }

    private static ConnectionView connection(String name, EngineDescriptor engine) {
        return new ConnectionView(name, engine.name(), Map.of(), null, true, List.of());
    }
}
