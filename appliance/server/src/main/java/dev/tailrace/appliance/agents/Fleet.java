package dev.tailrace.appliance.agents;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelineSummary;
import java.util.List;

/** All that an appliance looks after, at one moment. */
public record Fleet(
        List<PipelineSummary> pipelines, List<AgentView> agents, List<BrokerView> brokers, List<Paired> pairs) {
    /** A pair as it is stored, and why its standby is not ready. */
    public record Paired(Pair pair, List<Fault> obstacles) {}
}
