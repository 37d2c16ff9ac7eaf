package dev.tailrace.agent;

import dev.tailrace.agent.diagnostics.Diagnosis;
import dev.tailrace.agent.diagnostics.RawLogs;
import dev.tailrace.agent.secrets.HostSecrets;
import dev.tailrace.agent.secrets.StandbySecrets;
import dev.tailrace.agent.storage.AssignmentStore;
import dev.tailrace.agent.storage.DataFolder;
import dev.tailrace.agent.work.Appliance;
import dev.tailrace.agent.work.Assignments;
import dev.tailrace.agent.work.Daemon;
import dev.tailrace.agent.work.HostLookup;
import dev.tailrace.agent.work.Jobs;
import dev.tailrace.agent.work.Reports;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.relay.RelayReport;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.broker.client.BrokerDialer;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.daemon.Alarm;
import dev.tailrace.client.daemon.Contact;
import dev.tailrace.client.daemon.MemberCommands;
import dev.tailrace.client.enrolment.Host;
import dev.tailrace.client.enrolment.Identity;
import dev.tailrace.client.enrolment.Member;
import dev.tailrace.client.enrolment.MemberFolder;
import dev.tailrace.engine.Connectors;
import dev.tailrace.engine.Engine;
import dev.tailrace.host.Server;
import dev.tailrace.host.logs.RotatingLog;
import dev.tailrace.relay.apply.RelayedSources;
import dev.tailrace.relay.capture.Outposts;
import dev.tailrace.relay.link.Dial;
import dev.tailrace.relay.link.Listener;
import java.nio.file.Path;
import java.time.Clock;
import java.util.function.Function;
import picocli.CommandLine.Mixin;

/** Puts an agent together from its parts. */
final class AgentDuty implements MemberCommands.Duty {
    @Mixin
    private final RelayOptions relayOptions = new RelayOptions();

    @Override
    public Member member() {
        return Member.AGENT;
    }

    @Override
    public MemberFolder open(Path dataDir) {
        return DataFolder.open(dataDir).member();
    }

    @Override
    public void remember(MemberFolder folder) {
        relayOptions.remember(new DataFolder(folder));
    }

    @Override
    public Fault work(MemberFolder held, Identity identity, ApplianceClient client) throws InterruptedException {
        DataFolder folder = new DataFolder(held);
        Host host = Host.current();
        Listener listener = new Listener(identity.credentials(), RelayOptions.remembered(folder));
        Connectors connectors = Connectors.installed()
                .through(new BrokerDialer(identity.credentials())::files)
                .relayedBy(new RelayedSources(listener));
        HostSecrets secrets = new HostSecrets(folder.secrets(), System.getenv());
        Appliance appliance = Appliance.through(client);
        Alarm reportNow = new Alarm();
        try (listener;
                Engine engine = new Engine(
                        folder.pipelines(), folder.key().forSpools(), connectors, secrets::of, reportNow::ring);
                Outposts outposts = new Outposts(engine, folder.relays(), identity.credentials());
                RawLogs rawLogs = new RawLogs(folder.rawLogs(), engine::unreadRecord, Clock.systemUTC());
                StandbySecrets wanted = new StandbySecrets(secrets::of, StandbySecrets.INTERVAL)) {
            Reports reports = new Reports(
                    appliance,
                    host,
                    connectors.descriptors(),
                    engine.lease(),
                    engine::report,
                    wanted::lacks,
                    () -> new RelayReport(listener.fault(), outposts.progress()));
            Assignments assignments = new Assignments(new AssignmentStore(folder), engine.lease(), assigned -> {
                listener.admit(assigned.relay().admitted());
                outposts.assign(assigned.relay().duties(), assigned.existing());
                engine.assign(assigned.assignments(), assigned.moved());
                wanted.follow(assigned.pairing());
            });
            Diagnosis diagnosis =
                    new Diagnosis(folder.pipelines(), RotatingLog.of(Server.AGENT, held.root()), host.version());
            Function<Job, JobResult> work = job -> {
                if (job instanceof Job.ResolveHost lookup) {
                    return HostLookup.resolve(lookup);
                } else if (job instanceof Job.TestLink test) {
                    return new JobResult.Checked(Dial.test(identity.credentials(), test.peer()), null);
                } else if (job instanceof Job.Diagnose diagnose) {
                    return diagnosis.of(diagnose.pipelineId());
                } else if (job instanceof Job.SaveRawLog save) {
                    return rawLogs.save(save.pipelineId());
                }
                return engine.run(job);
            };
            try (Jobs jobs = new Jobs(appliance, reports, work)) {
                Fault refusal = new Daemon(
                                appliance, new Contact(Member.AGENT, identity), assignments, jobs, reports, reportNow)
                        .run();
                return ApplianceFault.AGENT_REVOKED.fault(
                        refusal.message() + " Its pipelines are halted, and keep their hold on their sources' logs.",
                        "To bring the agent back, run or install it with a new code from tailrace agent join-code.");
            }
        }
    }
}
