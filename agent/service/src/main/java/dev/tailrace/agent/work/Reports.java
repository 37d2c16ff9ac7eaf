package dev.tailrace.agent.work;

import dev.tailrace.api.Routes;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.work.AgentReport;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.client.enrolment.Host;
import java.util.List;
import java.util.function.Supplier;

/** Tells the appliance what the pipelines are doing. Reports go one at a time, so none overtakes another. */
public final class Reports {
    private final Appliance appliance;
    private final Host host;
    private final List<EngineDescriptor> engines;
    private final Supplier<List<PipelineReport>> pipelines;
    private final LogBacklog backlog = new LogBacklog();

    public Reports(
            Appliance appliance, Host host, List<EngineDescriptor> engines, Supplier<List<PipelineReport>> pipelines) {
        this.appliance = appliance;
        this.host = host;
        this.engines = engines;
        this.pipelines = pipelines;
    }

    synchronized void send() {
        appliance.call(
                Routes.REPORT,
                new AgentReport(host.name(), host.version(), host.addresses(), engines, backlog.add(pipelines.get())));
        backlog.taken();
    }
}
