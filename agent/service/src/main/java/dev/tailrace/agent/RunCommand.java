package dev.tailrace.agent;

import dev.tailrace.agent.secrets.HostSecrets;
import dev.tailrace.agent.storage.AssignmentStore;
import dev.tailrace.agent.storage.DataFolder;
import dev.tailrace.agent.work.Assignments;
import dev.tailrace.agent.work.Daemon;
import dev.tailrace.agent.work.HostLookup;
import dev.tailrace.agent.work.Jobs;
import dev.tailrace.agent.work.Reports;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.work.Job;
import dev.tailrace.broker.client.BrokerDialer;
import dev.tailrace.broker.protocol.Credentials;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.Proxies;
import dev.tailrace.client.daemon.Alarm;
import dev.tailrace.client.daemon.Contact;
import dev.tailrace.client.daemon.JoinOptions;
import dev.tailrace.client.daemon.Termination;
import dev.tailrace.client.enrolment.Host;
import dev.tailrace.client.enrolment.Identity;
import dev.tailrace.client.enrolment.Invitation;
import dev.tailrace.client.enrolment.Member;
import dev.tailrace.client.enrolment.Membership;
import dev.tailrace.engine.Connectors;
import dev.tailrace.engine.Engine;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
        name = "run",
        description = "Joins an appliance if need be, and works for it until stopped.",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  tailrace-agent run --data-dir A --appliance https://HOST:8443 --join-code CODE",
            "  tailrace-agent run --data-dir A"
        })
final class RunCommand implements Callable<Integer> {
    private static final Duration JOIN_PATIENCE = Duration.ofSeconds(30);

    @Mixin
    private final JoinOptions options = new JoinOptions();

    private final Host host = Host.current();
    private final Proxies proxies = Proxies.fromEnvironment();

    @Override
    public Integer call() throws IOException {
        Invitation invitation = options.invitation(Member.AGENT);
        try (Termination termination = new Termination();
                DataFolder folder = DataFolder.open(options.dataDir())) {
            Membership membership = new Membership(folder.member(), invitation, host, proxies, JOIN_PATIENCE);
            Identity identity = membership.identity();
            while (true) {
                Fault refusal = workUntilRevoked(folder, identity);
                identity = membership.replace(identity).orElseThrow(() -> revoked(refusal));
            }
        } catch (InterruptedException terminated) {
            return ExitCode.OK;
        }
    }

    private Fault workUntilRevoked(DataFolder folder, Identity identity) throws InterruptedException {
        Connectors connectors = Connectors.installed()
                .through(new BrokerDialer(new Credentials(identity.key(), identity.certificate()))::files);
        HostSecrets secrets = new HostSecrets(folder.secrets(), System.getenv());
        Alarm reportNow = new Alarm();
        try (ApplianceClient client = identity.connect(proxies);
                Engine engine = new Engine(
                        folder.pipelines(), folder.key().forSpools(), connectors, secrets::of, reportNow::ring)) {
            Reports reports = new Reports(client::call, host, connectors.descriptors(), engine::report);
            Assignments assignments = new Assignments(
                    new AssignmentStore(folder), assigned -> engine.assign(assigned.assignments(), assigned.moved()));
            try (Jobs jobs = new Jobs(
                    client::call,
                    reports,
                    job -> job instanceof Job.ResolveHost host ? HostLookup.resolve(host) : engine.run(job))) {
                return new Daemon(
                                client::call,
                                new Contact(Member.AGENT, identity),
                                assignments,
                                jobs,
                                reports,
                                reportNow)
                        .run();
            }
        }
    }

    private static FaultException revoked(Fault refusal) {
        return ApplianceFault.AGENT_REVOKED.exception(
                refusal.message() + " Its pipelines are halted, and keep their hold on their sources' logs.",
                "To bring the agent back, run it with a new code from tailrace agent join-code.");
    }
}
