package dev.tailrace.sqlserver;

import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Evidence;
import dev.tailrace.api.engines.Mode;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.spi.Connector;
import dev.tailrace.spi.Endpoint;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.target.Target;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.prepare.Service;
import java.util.List;

/** What the entries of SQL Server and of Microsoft's services share among the engines. */
abstract class FamilyConnector implements Connector {
    private static final List<Mode> MODES = List.of(new Mode(
            Role.TARGET, "bulk", Evidence.DOCUMENTED, "Bulk copy and set-based writes, committed with the position"));

    private final Service service;

    FamilyConnector(Service service) {
        this.service = service;
    }

    @Override
    public EngineDescriptor descriptor() {
        return new EngineDescriptor(service.engine(), service.title(), List.of(), Connections.allFields(), MODES);
    }

    @Override
    public Source source(Endpoint endpoint, SourceSettings settings) {
        throw PipelineFault.ENGINE_NOT_INSTALLED.exception(
                "This agent cannot read " + service.title() + " as a source.");
    }

    @Override
    public Target target(Endpoint endpoint) {
        return new SqlServerTarget(new Connections(endpoint), service);
    }
}
