package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.Routes;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.brokers.Admissions;
import dev.tailrace.api.brokers.AdmissionsRequest;
import dev.tailrace.api.brokers.BrokerApproval;
import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.brokers.BrokerLookup;
import dev.tailrace.api.brokers.BrokerLookupRequest;
import dev.tailrace.api.brokers.BrokerReport;
import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.brokers.BrokerView.State;
import dev.tailrace.api.brokers.DialRequest;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.connections.TestRequest;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.MoveRequest;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineSpec.SourceSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.relay.RelayAddress;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.Work;
import dev.tailrace.api.work.WorkRequest;
import dev.tailrace.appliance.certificates.Certificates;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class BrokersTest extends RunningAppliance {
    private static final SourceSpec FILES = new SourceSpec("shop", "files");

    @Test
    void aBrokerShowsItsHostAndFoldersBeforeItIsApprovedByItsFingerprint() throws Exception {
        Client broker = pendingBroker("db1", "db1");
        CompletableFuture<Admissions> poll =
                broker.begin(BrokerRoutes.POLL_ADMISSIONS, "", new AdmissionsRequest(null));
        BrokerView pending = only();
        assertThat(pending.state()).isEqualTo(State.AWAITING_APPROVAL);
        assertThat(pending.host()).isEqualTo("db1");
        assertThat(pending.folders()).containsExactly("/var/log/db");

        refused(
                BrokerFault.BROKER_FINGERPRINT_DIFFERS,
                () -> admin.call(BrokerRoutes.APPROVE, "db1", new BrokerApproval("AB:CD")));
        assertThat(poll).isNotDone();

        String typed = pending.fingerprint().replace(":", "").toLowerCase(Locale.ROOT);
        assertThat(admin.call(BrokerRoutes.APPROVE, "db1", new BrokerApproval(typed))
                        .state())
                .isEqualTo(State.LISTENING);
        assertThat(Client.result(poll).agents()).isEmpty();
    }

    @Test
    void neitherCodesNorCertificatesPassBetweenAgentsAndBrokers() throws Exception {
        KeyPair keys = ScriptedAgent.keys(256);
        Secret forBroker = admin.call(BrokerRoutes.CREATE_JOIN_CODE).code();
        refused(
                ApplianceFault.JOIN_CODE_REFUSED,
                () -> stranger.call(Routes.ENROL, ScriptedAgent.request(forBroker, "x", keys)));
        refused(
                ApplianceFault.JOIN_CODE_REFUSED,
                () -> stranger.call(BrokerRoutes.ENROL, ScriptedAgent.request(joinCode(), "x", keys)));

        Client agent = agent("same").client;
        Client broker = broker("same", "db1");
        refused(ApplianceFault.AGENT_REVOKED, () -> broker.call(Routes.POLL_WORK, new WorkRequest(null)));
        refused(
                BrokerFault.BROKER_REVOKED,
                () -> agent.call(BrokerRoutes.POLL_ADMISSIONS, new AdmissionsRequest(null)));
        refused(ApplianceFault.AGENT_CERTIFICATE_MISSING, () -> admin.call(BrokerRoutes.REPORT, report("db1", null)));
        refused(
                BrokerFault.BROKER_NAME_TAKEN,
                () -> stranger.call(BrokerRoutes.ENROL, ScriptedAgent.request(forBroker, "same", keys)));
    }

    @Test
    void aBrokerHearsAtOnceOfAnAgentsRevocationAndOfItsOwn() throws Exception {
        Client broker = broker("db1", "db1");
        agent("edge");
        pendingAgent("waiting");
        Admissions first = broker.call(BrokerRoutes.POLL_ADMISSIONS, new AdmissionsRequest(null));
        assertThat(first.agents().values()).containsExactly("edge");

        var next = broker.begin(BrokerRoutes.POLL_ADMISSIONS, "", new AdmissionsRequest(first.revision()));
        admin.on(Routes.REVOKE_AGENT, "edge");
        assertThat(Client.result(next).agents()).isEmpty();

        var last = broker.begin(
                BrokerRoutes.POLL_ADMISSIONS,
                "",
                new AdmissionsRequest(Client.result(next).revision()));
        admin.on(BrokerRoutes.REVOKE, "db1");
        refused(BrokerFault.BROKER_REVOKED, last);
        refused(BrokerFault.BROKER_REVOKED, () -> admin.call(BrokerRoutes.APPROVE, "db1", new BrokerApproval(null)));
    }

    @Test
    void anApprovedBrokerThatIsSilentOrInTroubleIsNotServingAndSaysWhy() throws Exception {
        Client broker = broker("db1", "db1");
        Fault trouble = BrokerFault.BROKER_CANNOT_LISTEN.fault("The port is taken.");
        broker.call(BrokerRoutes.REPORT, report("db1", trouble));
        assertThat(only().state()).isEqualTo(State.NOT_SERVING);
        assertThat(only().fault()).isEqualTo(trouble);

        pass(Duration.ofSeconds(20));
        assertThat(only().reporting()).isFalse();
        assertThat(only().fault().code()).isEqualTo("BROKER_NOT_REPORTING");
    }

    @Test
    void aLookupFindsABrokerByNameOrAddressAndTheLocalOneByAnyNameOfTheAgentsMachine() throws Exception {
        ScriptedAgent edge = agent("edge");
        edge.report();
        BrokerLookup none = lookUp("localhost");
        assertThat(none.broker()).isNull();
        assertThat(none.fault().code()).isEqualTo("BROKER_NOT_REGISTERED");
        assertThat(none.agentAddresses()).containsExactly("127.0.0.1");
        assertThat(lookUp("198.51.100.1").agentAddresses()).containsExactly("192.0.2.7");

        broker("remote", "db1");
        broker("local", "HOST-1");
        for (String host : List.of("localhost", "127.0.0.1", "[::1]", "host-1.example.com", "192.0.2.7")) {
            assertThat(lookUp(host).broker().name()).as(host).isEqualTo("local");
            assertThat(lookUp(host).dialAddress()).isEqualTo("127.0.0.1:7003");
        }
        assertThat(lookUp("DB1.example.com").dialAddress()).isEqualTo("db1.example.com:7003");
        assertThat(lookUp("198.51.100.3").broker().name()).isEqualTo("remote");
        assertThat(lookUp("db1").warnings()).map(Fault::code).containsExactly("BROKER_REFUSED_ADDRESS");
        assertThat(admin.call(BrokerRoutes.LOOK_UP, new BrokerLookupRequest("edge", "localhost", null, "/var/log/db2"))
                        .warnings())
                .map(Fault::code)
                .containsExactly("BROKER_PATH_REFUSED");

        var alias = admin.begin(BrokerRoutes.LOOK_UP, "", new BrokerLookupRequest("edge", "alias", null, null));
        assertThat(edge.answer(new JobResult.Resolved(List.of("192.0.2.7")))).isEqualTo(new Job.ResolveHost("alias"));
        assertThat(Client.result(alias).broker().name()).isEqualTo("local");

        pass(Duration.ofMinutes(1));
        refused(ApplianceFault.AGENT_OFFLINE, () -> lookUp("another-alias"));
    }

    @Test
    void aRunningPipelinesAgentHearsOfANewDialAddressAndOfARevocation() throws Exception {
        ScriptedAgent edge = agent("edge");
        broker("db", "shop");
        apply(Samples.shop());
        apply(reading(FILES));
        start(Routes.START_PIPELINE, false, edge, Samples.cleanPlan());
        String fingerprint = only().fingerprint();
        assertThat(edge.assignment().pipeline().broker())
                .isEqualTo(new BrokerLink.Pinned("db", "shop.example.com:7003", fingerprint));
        assertThat(only().pipelines()).containsExactly("copy");
        refused(ApplianceFault.STILL_IN_USE, () -> admin.on(BrokerRoutes.REMOVE, "db"));
        refused(
                ApplianceFault.REQUEST_MALFORMED,
                () -> admin.call(BrokerRoutes.SET_DIAL_ADDRESS, "db", new DialRequest("https://x")));

        CompletableFuture<Work> moved = edge.beginPoll();
        admin.call(BrokerRoutes.SET_DIAL_ADDRESS, "db", new DialRequest("[2001:db8::1]"));
        assertThat(Client.result(moved).assignments().get(0).pipeline().broker())
                .isEqualTo(new BrokerLink.Pinned("db", "[2001:db8::1]:7003", fingerprint));

        CompletableFuture<Work> revoked = edge.beginPoll();
        Fault fault = admin.on(BrokerRoutes.REVOKE, "db").fault();
        Assignment cutOff = Client.result(revoked).assignments().get(0);
        assertThat(cutOff.pipeline().broker()).isEqualTo(new BrokerLink.Missing(fault));
        edge.report(cutOff, PipelineState.FAILED, fault);
        refused(BrokerFault.BROKER_REVOKED, () -> admin.call(Routes.START_PIPELINE, "copy", new StartRequest(false)));

        assertThat(apply(reading(new SourceSpec("shop", "files", "other", "D:\\logs")))
                        .items()
                        .get(0)
                        .differences())
                .map(ApplyResult.Difference::setting)
                .containsExactly("source.broker", "source.log-path");
        admin.on(BrokerRoutes.REMOVE, "db");
    }

    @Test
    void aBrokerServesTheAgentThatAPipelineMovesToAlsoAfterADayWithoutTheAppliance() throws Exception {
        ScriptedAgent edge = agent("edge");
        ScriptedAgent spare = agent("spare");
        Client broker = broker("db", "db1");
        apply(Samples.shop());
        apply(reading(FILES));
        // Only an agent can say that the source's name stands for the broker's machine.
        JobResult brokersMachine = new JobResult.Resolved(List.of("198.51.100.3"));
        var first = admin.begin(Routes.START_PIPELINE, "copy", new StartRequest(false));
        edge.answer(brokersMachine);
        edge.answer(Samples.cleanPlan());
        Client.result(first);

        admin.on(Routes.REVOKE_AGENT, "edge");
        admin.call(Routes.MOVE_PIPELINE, "copy", new MoveRequest("spare", false, null));
        var resume = admin.begin(Routes.START_PIPELINE, "copy", new StartRequest(false));
        assertThat(spare.answer(brokersMachine)).isInstanceOf(Job.ResolveHost.class);
        assertThat(Client.result(resume).outcome()).isEqualTo(StartResult.Outcome.RESUMED);

        appliance.close();
        pass(Duration.ofHours(25));
        restart();
        assertThat(spare.assignment().pipeline().broker()).isInstanceOf(BrokerLink.Pinned.class);
        assertThat(broker.call(BrokerRoutes.POLL_ADMISSIONS, new AdmissionsRequest(null))
                        .agents()
                        .values())
                .containsExactly("spare");
    }

    @Test
    void aTestChecksTheModeOfItsPipelineUnlessItNamesAnother() throws Exception {
        ScriptedAgent edge = agent("edge");
        broker("db", "shop");
        apply(Samples.shop());
        apply(reading(FILES));

        var usual = admin.begin(Routes.TEST_CONNECTION, "shop", new TestRequest(null, null));
        var job = (Job.TestConnection) edge.answer(new JobResult.Checked(List.of(), "/var/log/db"));
        assertThat(job.source()).isEqualTo(FILES);
        assertThat(job.broker()).isInstanceOf(BrokerLink.Pinned.class);
        assertThat(Client.result(usual).logFolder()).isEqualTo("/var/log/db");

        var other = admin.begin(Routes.TEST_CONNECTION, "shop", new TestRequest(null, null, "logical", null, null));
        assertThat(((Job.TestConnection) edge.answer(new JobResult.Checked(List.of()))).broker())
                .isNull();
        assertThat(Client.result(other).passed()).isTrue();
    }

    @Test
    void aBrokerOrALogPathThatCannotBeMeantIsRefused() {
        apply(Samples.shop());
        for (SourceSpec source : List.of(
                new SourceSpec("shop", null, "db", null),
                new SourceSpec("shop", "files", "a b", null),
                new SourceSpec("shop", "files", null, "logs"),
                new SourceSpec("shop", "files", null, "C:\\logs\""))) {
            refused(ApplianceFault.CONFIGURATION_INVALID, () -> apply(reading(source)));
        }
    }

    @Test
    void aStandbyNeedsThePlaceOnTheAllowListThatItsPrimaryHasAndFindsTheBrokerAtOnce() throws Exception {
        ScriptedAgent edge = agent("edge");
        edge.report();
        Client broker = broker("db", "db1");
        apply(Samples.shop());
        apply(reading(FILES));
        var start = admin.begin(Routes.START_PIPELINE, "copy", new StartRequest(false));
        edge.answer(new JobResult.Resolved(List.of("198.51.100.3")));
        edge.answer(Samples.cleanPlan());
        Client.result(start);
        ScriptedAgent spare = standby("spare", "edge");
        spare.address = "192.0.2.8";
        spare.report();
        Function<String, List<Fault>> obstaclesWith = range -> {
            broker.call(BrokerRoutes.REPORT, report("db1", null, range));
            return admin.call(TopologyRoutes.LIST_PAIRS).pairs().get(0).obstacles();
        };

        assertThat(obstaclesWith.apply("192.0.2.7")).extracting(Fault::code).containsExactly("BROKER_REFUSED_ADDRESS");
        assertThat(obstaclesWith.apply("203.0.113.1"))
                .as("behind address translation")
                .isEmpty();
        assertThat(obstaclesWith.apply("192.0.2.0/24")).isEmpty();
        admin.on(TopologyRoutes.TAKE_OVER, "spare");

        assertThat(spare.assignment().pipeline().broker()).isInstanceOf(BrokerLink.Pinned.class);
    }

    @Test
    void theBrokerOfARelayedSourceIsFoundFromTheCaptureAgentAndToldToItAlone() throws Exception {
        ScriptedAgent edge = agent("edge");
        ScriptedAgent far = agent("far");
        broker("db", "db1");
        admin.call(TopologyRoutes.SET_RELAY_ADDRESS, "far", new RelayAddress("far"));
        apply(Samples.shop());
        apply(reading(FILES.on("edge")).on("far"));

        var start = admin.begin(Routes.START_PIPELINE, "copy", new StartRequest(false));
        assertThat(edge.answer(new JobResult.Resolved(List.of("198.51.100.3")))).isInstanceOf(Job.ResolveHost.class);
        far.answer(Samples.cleanPlan());
        Client.result(start);

        assertThat(edge.work().relay().duties().get(0).pipeline().broker()).isInstanceOf(BrokerLink.Pinned.class);
        assertThat(far.assignment().pipeline().broker()).isNull();
    }

    private static PipelineSpec reading(SourceSpec source) {
        PipelineSpec usual = Samples.shop().pipelines().get(0);
        return new PipelineSpec(usual.name(), usual.agent(), source, usual.tables(), usual.targets(), null, null);
    }

    private BrokerLookup lookUp(String host) {
        return admin.call(BrokerRoutes.LOOK_UP, new BrokerLookupRequest("edge", host, null, null));
    }

    private BrokerView only() {
        List<BrokerView> brokers = admin.call(BrokerRoutes.LIST).brokers();
        assertThat(brokers).hasSize(1);
        return brokers.get(0);
    }

    private Client broker(String name, String host) throws GeneralSecurityException {
        Client broker = pendingBroker(name, host);
        admin.call(BrokerRoutes.APPROVE, name, new BrokerApproval(null));
        return broker;
    }

    private Client pendingBroker(String name, String host) throws GeneralSecurityException {
        KeyPair keys = ScriptedAgent.keys(256);
        Secret code = admin.call(BrokerRoutes.CREATE_JOIN_CODE).code();
        X509Certificate certificate =
                Certificates.parse(stranger.call(BrokerRoutes.ENROL, ScriptedAgent.request(code, name, keys))
                        .certificate());
        Client broker = Client.of(Client.tls(authority, keys.getPrivate(), certificate), this::port);
        broker.call(BrokerRoutes.REPORT, report(host, null));
        return broker;
    }

    private static BrokerReport report(String host, Fault fault) {
        return report(host, fault, "127.0.0.0/8");
    }

    private static BrokerReport report(String host, Fault fault, String allowed) {
        List<String> addresses = List.of("198.51.100." + host.length());
        return new BrokerReport(
                host,
                "1.0",
                addresses,
                "0.0.0.0:7003",
                List.of("/var/log/db"),
                List.of(allowed),
                "/audit.log",
                "TLSv1.3",
                fault,
                List.of());
    }
}
