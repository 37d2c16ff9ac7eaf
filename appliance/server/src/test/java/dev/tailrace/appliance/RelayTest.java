package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.CutoverRoutes;
import dev.tailrace.api.Routes;
import dev.tailrace.api.TargetRoutes;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.connections.TestRequest;
import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.PipelineWarning;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.relay.LinkTest;
import dev.tailrace.api.relay.LinkTestRequest;
import dev.tailrace.api.relay.RelayAddress;
import dev.tailrace.api.relay.RelayDuty;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.relay.RelayReport;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.api.relay.RelayWork;
import dev.tailrace.api.reverse.ReverseRequest;
import dev.tailrace.api.rules.Mask;
import dev.tailrace.api.rules.ReviewRequest;
import dev.tailrace.api.rules.RuleReview;
import dev.tailrace.api.rules.TableRule;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.certificates.Certificates;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The agent "edge" captures the pipeline "copy" for the agent "far". */
class RelayTest extends RunningAppliance {
    private static final SourceLog RELEASED = new SourceLog(9, true, null, null, true);

    private ScriptedAgent edge;
    private ScriptedAgent far;

    @BeforeEach
    void join() {
        edge = agent("edge");
        far = agent("far");
        apply(Samples.connection("shop"), Samples.connection("reporting"));
    }

    @Test
    void eachEndIsGivenItsOwnLoginsAloneAndHearsOfWhatChangesForTheOther() {
        edge.work();
        assertThat(apply(relayed("edge")).warnings()).extracting(Fault::code).containsExactly("RELAY_ADDRESS_MISSING");
        refused(
                RelayFault.RELAY_ADDRESS_MISSING,
                () -> admin.call(Routes.START_PIPELINE, "copy", new StartRequest(false)));
        assertThat(edge.hasNews()).isTrue();
        assertThat(duty(edge)).extracting(RelayDuty::peer, RelayDuty::goal).containsExactly(null, Assignment.Goal.STOP);
        assertThat(far.work().relay()).isEqualTo(RelayWork.NONE);

        assertThat(address("far", "far.example.com").relayAddress()).isEqualTo("far.example.com:7420");
        assertThat(edge.hasNews()).isTrue();
        assertThat(duty(edge).peer()).isEqualTo(new RelayPeer("far", "far.example.com:7420", key(far)));
        start(Routes.START_PIPELINE, false, far, Samples.cleanPlan());

        assertThat(edge.hasNews()).isTrue();
        Assignment applying = far.assignment();
        assertThat(applying.pipeline().capturer()).isEqualTo(key(edge));
        assertThat(applying.pipeline().source().password()).isNull();
        assertThat(applying.pipeline().targets().get(0).password()).isNotNull();
        RelayDuty duty = duty(edge);
        assertThat(duty.pipeline().source().password()).isNotNull();
        assertThat(duty.pipeline().targets()).isEmpty();
        assertThat(List.of(duty.epoch(), duty.load())).containsExactly(applying.epoch(), applying.load());
        assertThat(admin.call(Routes.LIST_AGENTS).agents())
                .allMatch(agent -> agent.pipelines().equals(List.of("copy")));
        assertThat(admin.on(Routes.EXPORT_PIPELINE, "copy").pipelines()).containsExactly(relayed("edge"));

        ScriptedAgent third = agent("third");
        assertThat(far.hasNews()).isTrue();
        assertThat(far.work().relay().admitted()).containsEntry(key(third), "third");
        refused(ApplianceFault.STILL_IN_USE, () -> address("far", null));
        edge.work();
        admin.call(Routes.DELETE_PIPELINE, "copy", new HaltRequest(true));
        assertThat(edge.hasNews()).isTrue();
        assertThat(edge.work().relay().duties()).isEmpty();
    }

    @Test
    void whatNeedsOnlyTheSourceIsAskedOfTheCaptureAgent() {
        relay();

        var test = admin.begin(Routes.TEST_CONNECTION, "shop", new TestRequest(null, null, null, null, null));
        edge.answer(new JobResult.Checked(List.of()));
        assertThat(Client.result(test).agent()).isEqualTo("edge");

        var hashing = new PipelineSpec.TargetSpec("reporting", null)
                .withRules(null, List.of(TableRule.of("*").withMask(Map.of("email", Mask.HASH))));
        var review = admin.begin(
                TargetRoutes.REVIEW_RULES,
                "",
                new ReviewRequest(relayed("edge").withTargets(List.of(hashing)), List.of()));
        var reviewing =
                (Job.ReviewRules) edge.answer(new JobResult.RulesReviewed(new RuleReview(List.of(), List.of())));
        Client.result(review);
        var added = admin.begin(
                Routes.APPLY,
                "",
                new ApplyRequest(
                        new Configuration(List.of(), List.of(relayed("edge").withTables(List.of("public.*", "crm.*")))),
                        true));
        var finding = (Job.FindTables) edge.answer(new JobResult.Listed(List.of()));
        refused(PipelineFault.NO_TABLE_MATCHES, added);

        assertThat(List.of(reviewing.pipeline(), finding.pipeline())).allSatisfy(pipeline -> {
            assertThat(pipeline.capturer()).isNull();
            assertThat(pipeline.maskKey()).isNull();
            assertThat(pipeline.source().password()).isNotNull();
            assertThat(pipeline.targets().get(0).password()).isNull();
        });
    }

    @Test
    void aLinkTestHasOneAgentDialTheAddressAndKeyOfAnother() {
        refused(
                RelayFault.RELAY_ADDRESS_MISSING,
                () -> admin.call(TopologyRoutes.TEST_LINK, "edge", new LinkTestRequest("far")));
        List.of("0.0.0.0", "far:0", "far:65536", "far example")
                .forEach(bad -> refused(ApplianceFault.REQUEST_MALFORMED, () -> address("far", bad)));
        refused(ApplianceFault.NOT_FOUND, () -> address("fra", "far"));
        address("far", "[2001:db8::1]:9");
        List<Check> steps = List.of(Check.failed("TCP", RelayFault.RELAY_UNREACHABLE.fault("Refused.")));

        var test = admin.begin(TopologyRoutes.TEST_LINK, "edge", new LinkTestRequest("far"));

        assertThat(edge.answer(new JobResult.Checked(steps)))
                .isEqualTo(new Job.TestLink(new RelayPeer("far", "[2001:db8::1]:9", key(far))));
        assertThat(Client.result(test)).isEqualTo(new LinkTest("[2001:db8::1]:9", steps));
    }

    @Test
    void onlyTheCaptureAgentSpeaksForCaptureAndIsHeardWhileTheOtherEndIsAway() {
        relay();
        Fault released = PipelineWarning.LOG_RELEASED.fault("Released.");
        var progress = new RelayProgress(
                RelayFault.RELAY_UNREACHABLE.fault("Refused."), 90, 100, 0, 5, 8, RELEASED, List.of(released), true);
        capture(far, progress);
        assertThat(status().relay().progress()).isNull();

        capture(edge, progress);

        assertThat(status().relay())
                .isEqualTo(new RelayStatus("edge", AgentView.Presence.ONLINE, "far:7420", progress));
        assertThat(status().progress().log()).isEqualTo(RELEASED);
        assertThat(status().progress().warnings()).containsExactly(released);
        assertThat(metrics())
                .contains(
                        "tailrace_relay_link_up{pipeline=\"copy\"} 0.0",
                        "tailrace_relay_spool_bytes{pipeline=\"copy\"} 90.0",
                        "tailrace_pipeline_backlog_bytes{pipeline=\"copy\"} 7.0");
        pass(Duration.ofMinutes(1));
        await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
            pass(Duration.ofSeconds(20));
            edge.report();
            assertThat(admin.call(AlertRoutes.LIST).alerts())
                    .extracting(alert -> alert.fault().code())
                    .contains("LOG_RELEASED", "SPOOL_FILLING", "RELAY_UNREACHABLE");
        });
    }

    @Test
    void aChangeOfCaptureAgentIsAMoveThatKeepsTheLoad() {
        Assignment before = relay();
        ScriptedAgent other = agent("other");
        refused(ApplianceFault.PIPELINE_NOT_PAUSED, () -> apply(relayed("other")));

        admin.on(Routes.REVOKE_AGENT, "edge");
        assertThat(far.assignment().goal()).isEqualTo(Assignment.Goal.PAUSE);
        assertThat(far.assignment().pipeline().capturer()).isEmpty();
        refused(ApplianceFault.AGENT_REVOKED, () -> admin.call(Routes.START_PIPELINE, "copy", new StartRequest(false)));
        refused(ApplianceFault.STILL_IN_USE, () -> admin.on(Routes.REMOVE_AGENT, "edge"));
        assertThat(apply(relayed("other")).items().get(0).differences())
                .containsExactly(new ApplyResult.Difference("source.agent", "edge", "other"));
        admin.call(Routes.START_PIPELINE, "copy", new StartRequest(false));

        assertThat(duty(other).load()).isEqualTo(before.load());
        assertThat(duty(other).epoch()).isGreaterThan(before.epoch());
        capture(other, new RelayProgress(null, 0, 0, 0, 0, 0, RELEASED, List.of(), true));
        // It has restarted, and has yet to read its files.
        capture(other, new RelayProgress(null, 0, 0, 0, 0, 0, null, List.of(), null));
        restart();
        admin.call(Routes.PAUSE_PIPELINE, "copy", new HaltRequest(true));
        assertThat(refused(ApplianceFault.CHANGE_NOT_CONFIRMED, () -> apply(relayed("far")))
                        .message())
                .contains("needs a new load");
    }

    @Test
    void eitherEndIsTakenOverUnderANewEpoch() {
        Assignment before = relay();
        ScriptedAgent nearSpare = standby("near-spare", "edge");
        ScriptedAgent farSpare = standby("far-spare", "far");
        assertThat(nearSpare.work().pairing().connections())
                .extracting(ConnectionSpec::name)
                .containsExactly("shop");
        assertThat(farSpare.work().pairing().connections())
                .extracting(ConnectionSpec::name)
                .containsExactly("reporting");
        assertThat(admin.call(TopologyRoutes.LIST_PAIRS).pairs())
                .flatMap(PairView::obstacles)
                .extracting(Fault::code)
                .containsExactly("RELAY_ADDRESS_MISSING");
        address("far-spare", "far-spare");
        edge.report();

        beat(5, nearSpare, far, farSpare);
        Assignment second = far.assignment();
        assertThat(second.pipeline().capturer()).isEqualTo(key(nearSpare));
        assertThat(duty(nearSpare).epoch()).isEqualTo(second.epoch()).isGreaterThan(before.epoch());
        assertThat(edge.work().relay().duties()).isEmpty();
        assertThat(edge.work().moved()).containsExactly(before.pipeline().id());

        beat(5, nearSpare, farSpare);
        assertThat(nearSpare.hasNews()).isTrue();
        assertThat(duty(nearSpare).peer().name()).isEqualTo("far-spare");
        assertThat(farSpare.assignment().epoch()).isGreaterThan(second.epoch());
        assertThat(farSpare.assignment().load()).isEqualTo(before.load());
        assertThat(apply(relayed("edge")).items().get(0).action()).isEqualTo(ApplyResult.Action.UNCHANGED);
    }

    @Test
    void theWayBackOfARelaySwapsItsEndsAndRunsOneWay() {
        relay();
        var oneWay = new ReverseRequest(null, null, null, false);
        refused(RelayFault.RELAY_ADDRESS_MISSING, () -> admin.call(TopologyRoutes.REVERSE, "copy", oneWay));
        refused(
                ReverseFault.BOTH_WAYS_UNSUPPORTED,
                () -> admin.call(TopologyRoutes.REVERSE, "copy", new ReverseRequest(null, null, "shop", false)));
        address("edge", "edge");

        admin.call(CutoverRoutes.START, "copy", new CutoverRequest(false, false, List.of(), 1, null, true));
        far.answer(new JobResult.Awaited(true, "0/1", null, "0/1"));
        assertThat(far.answer(new JobResult.Checked(List.of()))).isInstanceOf(Job.TestLink.class);
        assertThat(((Job.Plan) far.answer(Samples.cleanPlan())).pipeline().targets())
                .isEmpty();
        Fault denied = ConnectionFault.CONNECTION_CUT.fault("Cut.");
        edge.answer(new JobResult.Checked(List.of(Check.failed("Login", denied))));
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(
                                admin.on(CutoverRoutes.LAST, "copy").cutover().reasons())
                        .containsExactly(denied));

        PipelineSpec back = admin.call(TopologyRoutes.REVERSE, "copy", oneWay);
        assertThat(List.of(back.captureAgent(), back.agent())).containsExactly("far", "edge");
    }

    private Assignment relay() {
        address("far", "far");
        apply(relayed("edge"));
        start(Routes.START_PIPELINE, false, far, Samples.cleanPlan());
        Assignment assignment = far.assignment();
        far.stream(assignment, TableProgress.State.IN_STEP, null, null);
        return assignment;
    }

    private void capture(ScriptedAgent agent, RelayProgress progress) {
        agent.relay = new RelayReport(null, Map.of(far.assignment().pipeline().id(), progress));
        agent.report();
    }

    private AgentView address(String agent, String address) {
        return admin.call(TopologyRoutes.SET_RELAY_ADDRESS, agent, new RelayAddress(address));
    }

    private static PipelineSpec relayed(String capturer) {
        PipelineSpec direct = Samples.pipeline("far", List.of("public.*"), null);
        return direct.withSource(direct.source().on(capturer));
    }

    private static RelayDuty duty(ScriptedAgent agent) {
        List<RelayDuty> duties = agent.work().relay().duties();
        assertThat(duties).hasSize(1);
        return duties.get(0);
    }

    private static String key(ScriptedAgent agent) {
        return Certificates.keyFingerprint(agent.certificate);
    }
}
