package dev.tailrace.api.work;

import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.relay.RelayReport;
import java.util.List;

/**
 * What an agent is doing. It is sent every second, and at once when a pipeline's state changes.
 *
 * @param addresses the IP addresses of its machine, loopback aside
 * @param lacks of a standby, why it could not use the connections of its {@link Pairing}
 */
public record AgentReport(
        String host,
        String version,
        List<String> addresses,
        List<EngineDescriptor> engines,
        List<PipelineReport> pipelines,
        List<Fault> lacks,
        RelayReport relay) {
    public AgentReport(
            String host,
            String version,
            List<String> addresses,
            List<EngineDescriptor> engines,
            List<PipelineReport> pipelines) {
        this(host, version, addresses, engines, pipelines, List.of(), RelayReport.NONE);
    }
}
