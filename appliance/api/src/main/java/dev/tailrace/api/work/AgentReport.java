package dev.tailrace.api.work;

import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.relay.RelayReport;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an agent is doing. It is sent every second, and at once when a pipeline's state changes.
 *
 * @param addresses the IP addresses of its machine, loopback aside
 * @param lacks of a standby, why it could not use some connections of its {@link Pairing}, by the connection's name
 * @param stalled whether it is paired, and has long been unable to take up its work. Such a report is no heartbeat
 */
public record AgentReport(
        String host,
        String version,
        List<String> addresses,
        List<EngineDescriptor> engines,
        List<PipelineReport> pipelines,
        Map<String, Fault> lacks,
        RelayReport relay,
        @Nullable Boolean stalled) {
    public AgentReport(
            String host,
            String version,
            List<String> addresses,
            List<EngineDescriptor> engines,
            List<PipelineReport> pipelines) {
        this(host, version, addresses, engines, pipelines, Map.of(), RelayReport.NONE, null);
    }
}
