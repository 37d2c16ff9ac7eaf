package dev.tailrace.engine.simulation;

import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Evidence;
import dev.tailrace.api.engines.Mode;
import dev.tailrace.api.engines.Role;
import dev.tailrace.engine.simulation.time.SimulatedProcess;
import dev.tailrace.spi.Connector;
import dev.tailrace.spi.Endpoint;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.target.Target;
import java.util.List;
import java.util.stream.Stream;

/** Leads one process to the world's databases, by the names of their connections. */
record SimulatedConnector(World world, SimulatedProcess process) implements Connector {
    static final String ENGINE = "simulated";

    @Override
    public EngineDescriptor descriptor() {
        return new EngineDescriptor(
                ENGINE,
                "Simulated",
                List.of(),
                List.of(),
                Stream.of(Role.SOURCE, Role.TARGET)
                        .map(role -> new Mode(role, ENGINE, Evidence.DOCUMENTED, "In memory."))
                        .toList());
    }

    @Override
    public Source source(Endpoint endpoint, SourceSettings settings) {
        return world.source(endpoint.name()).connect(process);
    }

    @Override
    public Target target(Endpoint endpoint) {
        return world.target(endpoint.name()).connect(process);
    }
}
