package dev.tailrace.agent.work;

import dev.tailrace.api.Routes;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.relay.RelayReport;
import dev.tailrace.api.work.AgentReport;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.api.work.Receipt;
import dev.tailrace.client.enrolment.Host;
import dev.tailrace.engine.standby.Lease;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * Tells the appliance what the pipelines are doing. Reports go one at a time, so none overtakes another. Each is a heartbeat, whoever
 * sends it, so one that waits its turn costs the lease nothing.
 */
public final class Reports {
    private static final long LONGEST_WAIT_MILLIS = 30_000;

    private final Appliance appliance;
    private final Host host;
    private final List<EngineDescriptor> engines;
    private final Lease lease;
    private final Supplier<List<PipelineReport>> pipelines;
    private final Supplier<Map<String, Fault>> lacks;
    private final Supplier<RelayReport> relay;
    private final LogBacklog backlog = new LogBacklog();

    /** No supplier may wait for a disk or a network: an agent that cannot say how it is falls silent, and is taken over. */
    public Reports(
            Appliance appliance,
            Host host,
            List<EngineDescriptor> engines,
            Lease lease,
            Supplier<List<PipelineReport>> pipelines,
            Supplier<Map<String, Fault>> lacks,
            Supplier<RelayReport> relay) {
        this.appliance = appliance;
        this.host = host;
        this.engines = engines;
        this.lease = lease;
        this.pipelines = pipelines;
        this.lacks = lacks;
        this.relay = relay;
    }

    synchronized void send() {
        AgentReport report = new AgentReport(
                host.name(),
                host.version(),
                host.addresses(),
                engines,
                backlog.add(pipelines.get()),
                lacks.get(),
                relay.get(),
                lease.isStalled());
        OptionalLong leaseMillis = lease.millis();
        long sentNanos = lease.nanos();
        Receipt receipt = leaseMillis.isEmpty()
                ? appliance.call(Routes.REPORT, report)
                : appliance.call(Routes.REPORT, report, patience(leaseMillis.getAsLong()));
        lease.heard(receipt, sentNanos);
        backlog.taken();
    }

    /** A report that hangs must leave time for another. With no lease to lose, any answer that could still begin one is waited for. */
    private Duration patience(long leaseMillis) {
        return Duration.ofMillis(Math.min(lease.isHeld() ? leaseMillis / 2 : leaseMillis, LONGEST_WAIT_MILLIS));
    }
}
