package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Routes;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.audit.AuditEntry;
import dev.tailrace.api.audit.AuditQuery;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.connections.TestRequest;
import dev.tailrace.api.faults.AgentFault;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.api.pairs.Pairing;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.MoveRequest;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.releases.VersionPolicy;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.reverse.ReverseRequest;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.Work;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The agent "spare" stands by for "edge", and takes over after 5 seconds. */
class PairsTest extends RunningAppliance {
    private static final SourceLog RELEASED = new SourceLog(1, true, null, null, true);
    private static final Fault NO_SECRET = AgentFault.SECRET_UNAVAILABLE.fault("No such secret.");

    private ScriptedAgent edge;
    private ScriptedAgent spare;

    @BeforeEach
    void pairThem() {
        edge = streaming();
        spare = standby("spare", "edge");
        edge.engines = spare.engines;
        edge.report();
    }

    @Test
    void theStandbyGoesOnWithTheLoadOfASilentPrimaryWhichTakesNothingBack() {
        Assignment before = edge.assignment();
        assertThat(edge.work().pairing()).isEqualTo(new Pairing(4166, List.of()));
        assertThat(spare.assignments()).isEmpty();
        assertThat(spare.work().pairing().connections())
                .extracting(ConnectionSpec::name, ConnectionSpec::password)
                .containsExactly(tuple("shop", null), tuple("reporting", null));
        var plan = admin.begin(Routes.PLAN_PIPELINE, "copy", new Empty());
        edge.awaitJob();

        beat(4, spare);
        assertThat(pair().primary()).isEqualTo("edge");
        beat(1, spare);

        Assignment after = spare.assignment();
        assertThat(after.goal()).isEqualTo(Assignment.Goal.RUN);
        assertThat(after.load()).isEqualTo(before.load());
        assertThat(after.epoch()).isGreaterThan(before.epoch());
        assertThat(after.command()).isGreaterThan(before.command());
        refused(ApplianceFault.AGENT_INTERRUPTED, plan);
        assertThat(edge.hasNews()).as("a late report renews no lease").isTrue();
        assertThat(edge.work().moved()).containsExactly(before.pipeline().id());
        assertThat(log("copy")).contains("Agent spare took it over from agent edge");
        assertThat(admin.call(UserRoutes.SEARCH_AUDIT, new AuditQuery("takeover spare", null, null, null))
                        .entries())
                .extracting(AuditEntry::user)
                .contains("the appliance");
        assertThat(metrics()).contains("tailrace_pair_takeovers{primary=\"spare\",standby=\"edge\"} 1.0");

        beat(10, edge, spare);
        assertThat(apply(Samples.shop()).items()).allMatch(item -> item.action() == ApplyResult.Action.UNCHANGED);
        assertThat(admin.call(TopologyRoutes.PAIR, "edge", new PairRequest("spare", 5))
                        .primary())
                .isEqualTo("spare");
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(admin.call(AlertRoutes.LIST).alerts())
                        .extracting(Alert::kind, Alert::subject)
                        .contains(tuple(Alert.Kind.TAKEOVER, "agent edge")));
    }

    @Test
    void noOutageOfTheApplianceAndNoJumpOfItsClockPassesForSilence() {
        List<Runnable> mishaps = List.of(
                () -> pass(Duration.ofHours(1)),
                () -> pass(Duration.ofHours(-1)),
                () -> pass(Duration.ofSeconds(4)),
                () -> {
                    restart();
                    pass(Duration.ofMinutes(5));
                });
        for (Runnable mishap : mishaps) {
            beat(1, spare);
            mishap.run();
            // The primary is the last to find the appliance again.
            beat(6, spare);
            edge.report();
        }
        assertThat(pair().lastTakeover()).isNull();

        restart();
        beat(11, spare);
        assertThat(pair().primary()).isEqualTo("spare");
    }

    @Test
    void aPrimaryThatReportsAndCannotWorkIsTakenOver() {
        edge.stalled = true;
        beat(5, edge, spare);
        assertThat(pair().primary()).isEqualTo("spare");
    }

    @Test
    void aStandbyThatIsSilentItselfIsGivenNothing() {
        pass(Duration.ofMinutes(2));

        assertThat(obstacles()).containsExactly("AGENT_OFFLINE");
        refused(StandbyFault.STANDBY_NOT_READY, () -> admin.on(TopologyRoutes.TAKE_OVER, "spare"));
        admin.on(Routes.REVOKE_AGENT, "edge");

        assertThat(status().spec().agent()).isEqualTo("edge");
        assertThat(status().state()).isEqualTo(PipelineState.PAUSED);
        assertThat(log("copy")).contains("agent spare cannot take it over");
    }

    @Test
    void aPairSaysEachReasonWhyItIsNotReady() {
        assertThat(obstacles()).isEmpty();
        edge.version = "1.0.1";
        edge.stream(edge.assignment(), TableProgress.State.IN_STEP, RELEASED, null);
        spare.lacks = Map.of("shop", NO_SECRET);
        spare.engines = List.of();
        spare.report();

        assertThat(obstacles())
                .containsExactly(
                        "STANDBY_VERSION_DIFFERS",
                        "MOVED_WITHOUT_SPOOL",
                        "STANDBY_LACKS_CONNECTOR",
                        "STANDBY_LACKS_CONNECTOR",
                        NO_SECRET.code());
        assertThat(metrics()).contains("tailrace_pair_ready{primary=\"edge\",standby=\"spare\"} 0.0");
        admin.call(UpkeepRoutes.SET_VERSION_POLICY, new VersionPolicy(null, List.of("1.0.0")));
        assertThat(obstacles()).startsWith("VERSION_REFUSED");
    }

    @Test
    void aTakeoverThatCouldTakeNothingWaitsUntilItCan() {
        spare.lacks = Map.of("reporting", NO_SECRET);

        beat(8, spare);
        assertThat(pair().primary()).isEqualTo("edge");
        assertThat(log("copy")).containsOnlyOnce("No such secret.");

        spare.lacks = Map.of();
        spare.report();
        assertThat(status().spec().agent()).isEqualTo("spare");
    }

    @Test
    void aLoadThatRestsOnThePrimarysSpoolStaysWhileTheOthersGo() {
        PipelineSpec copy = status().spec();
        var other = new PipelineSpec("other", "edge", copy.source(), copy.tables(), copy.targets(), null, null);
        apply(other);
        var start = admin.begin(Routes.START_PIPELINE, "other", new StartRequest(false));
        edge.answer(Samples.planWriting(Samples.TARGET, new TableName("public", "lines"), false));
        Client.result(start);
        admin.call(Routes.PAUSE_PIPELINE, "other", new HaltRequest(true));
        Assignment stuck = edge.assignment("copy");
        edge.stream(stuck, TableProgress.State.IN_STEP, RELEASED, null);

        beat(5, spare);

        assertThat(spare.assignment("other").goal()).isEqualTo(Assignment.Goal.PAUSE);
        assertThat(edge.assignment()).isEqualTo(stuck);
        assertThat(log("copy")).contains("It stays with agent edge", "MOVED_WITHOUT_SPOOL");
        assertThat(status().progress().warnings()).extracting(Fault::code).containsExactly("LEFT_WITH_STANDBY");
        assertThat(apply(new Configuration(List.of(), List.of(copy.on("spare"), other)))
                        .items())
                .allMatch(item -> item.action() == ApplyResult.Action.UNCHANGED);
        refused(ApplianceFault.PIPELINE_NOT_PAUSED, () -> move("spare"));

        edge.report();
        admin.on(TopologyRoutes.TAKE_OVER, "edge");
        assertThat(edge.assignments()).hasSize(2).contains(stuck);
        assertThat(status().progress().warnings()).isEmpty();
    }

    @Test
    void revokingThePrimaryHandsOverAtOnceAndItsNameGoesOnToMeanItsSuccessor() {
        spare.work();

        admin.on(Routes.REVOKE_AGENT, "edge");

        assertThat(spare.hasNews()).isTrue();
        assertThat(spare.assignment().goal()).isEqualTo(Assignment.Goal.RUN);
        assertThat(spare.work().pairing()).isNull();
        admin.on(Routes.REMOVE_AGENT, "edge");
        assertThat(apply(Samples.shop()).items()).allMatch(item -> item.action() == ApplyResult.Action.UNCHANGED);
    }

    @Test
    void filesStillApplyOnceAFormerPrimaryIsRevokedOrRemoved() {
        beat(5, spare);
        admin.on(Routes.REVOKE_AGENT, "edge");
        assertThat(apply(Samples.shop()).items()).allMatch(item -> item.action() == ApplyResult.Action.UNCHANGED);

        standby("third", "spare");
        admin.on(TopologyRoutes.TAKE_OVER, "third");
        admin.on(Routes.REMOVE_AGENT, "spare");

        for (String former : List.of("edge", "spare")) {
            assertThat(apply(status().spec().on(former)).items())
                    .allMatch(item -> item.action() == ApplyResult.Action.UNCHANGED);
        }
        assertThat(status().spec().agent()).isEqualTo("third");
    }

    @Test
    void aPairEndsWithItsStandbyAndThePrimaryIsToldThatItNeedsNoLease() {
        List<Consumer<String>> endings = List.of(
                name -> admin.on(TopologyRoutes.UNPAIR, name),
                name -> admin.on(Routes.REVOKE_AGENT, name),
                name -> admin.on(Routes.REMOVE_AGENT, name));
        admin.on(TopologyRoutes.UNPAIR, "edge");
        for (int index = 0; index < endings.size(); index++) {
            standby("spare-" + index, "edge");
            Assignment before = edge.assignment();

            endings.get(index).accept("spare-" + index);

            assertThat(edge.hasNews()).isTrue();
            assertThat(edge.work().pairing()).isNull();
            assertThat(edge.assignment()).isEqualTo(before);
        }
    }

    @Test
    void aStandbyIsGivenNoWorkOfItsOwn() {
        spare.work();
        apply(Samples.connection("unused"));
        var test = admin.begin(Routes.TEST_CONNECTION, "unused", new TestRequest(null, null, null, null, null));
        edge.answer(new JobResult.Checked(List.of()));
        assertThat(Client.result(test).agent()).isEqualTo("edge");

        var source = new PipelineSpec.SourceSpec("unused", null).on("edge");
        apply(new PipelineSpec(
                "new", "spare", source, List.of("*"), status().spec().targets(), null, null));

        PipelineSpec stored = admin.on(Routes.PIPELINE_STATUS, "new").spec();
        assertThat(stored.agent()).isEqualTo("edge");
        assertThat(stored.source().agent()).isNull();
        assertThat(spare.hasNews()).isTrue();
        admin.call(Routes.PAUSE_PIPELINE, "copy", new HaltRequest(true));
        refused(StandbyFault.AGENT_STANDS_BY, () -> move("spare"));
    }

    @Test
    void onlyTwoApprovedAgentsThatAreFreeMakeAPair() {
        agent("third");
        pendingAgent("pending");
        BiConsumer<String, PairRequest> pair = (primary, request) -> admin.call(TopologyRoutes.PAIR, primary, request);

        refused(StandbyFault.PAIR_INVALID, () -> pair.accept("third", new PairRequest("third", null)));
        refused(StandbyFault.PAIR_INVALID, () -> pair.accept("third", new PairRequest("spare", null)));
        refused(ApplianceFault.AGENT_NOT_APPROVED, () -> pair.accept("third", new PairRequest("pending", null)));
        refused(ApplianceFault.REQUEST_MALFORMED, () -> pair.accept("edge", new PairRequest("spare", 4)));
        refused(StandbyFault.PAIR_INVALID, () -> admin.on(TopologyRoutes.TAKE_OVER, "edge"));
        refused(ApplianceFault.NOT_FOUND, () -> admin.on(TopologyRoutes.UNPAIR, "third"));
        admin.on(TopologyRoutes.UNPAIR, "spare");
        assertThat(refused(StandbyFault.PAIR_INVALID, () -> pair.accept("third", new PairRequest("edge", null)))
                        .message())
                .contains("copy");
    }

    @Test
    void aHaltThatWaitsForThePrimaryIsAnsweredByItsStandby() {
        var pause = admin.begin(Routes.PAUSE_PIPELINE, "copy", new HaltRequest(false));
        edge.awaitGoal(Assignment.Goal.PAUSE);

        beat(5, spare);
        spare.report(spare.assignment(), PipelineState.PAUSED);

        assertThat(Client.result(pause).state()).isEqualTo(PipelineState.PAUSED);
    }

    @Test
    void anApplianceThatWasRestoredTakesUpTheTakeoverThatItHasForgotten() throws IOException {
        Runnable restore = backUp();
        spare.report();
        admin.on(TopologyRoutes.TAKE_OVER, "spare");
        Assignment held = spare.assignment();
        restore.run();
        assertThat(pair().primary()).isEqualTo("edge");

        Work work = spare.comeBack(List.of(held));

        assertThat(work.assignments()).containsExactly(held);
        assertThat(pair().primary()).isEqualTo("spare");
        assertThat(edge.assignments()).isEmpty();
    }

    @Test
    void aTakeoverThatIsTakenUpIsAuditedAndPartsNoPipelineFromItsWayBack() throws IOException {
        PipelineSpec copy = status().spec();
        admin.call(
                TopologyRoutes.REVERSE, "copy", new ReverseRequest(null, Reverse.Conflicts.LATEST_COMMIT, null, false));
        apply(new PipelineSpec("other", "edge", copy.source(), copy.tables(), copy.targets(), null, null));
        var start = admin.begin(Routes.START_PIPELINE, "other", new StartRequest(false));
        edge.answer(Samples.planWriting(Samples.TARGET, new TableName("public", "lines"), false));
        Client.result(start);
        Runnable restore = backUp();
        edge.stream(edge.assignment("copy"), TableProgress.State.IN_STEP, RELEASED, null);
        beat(11, spare);
        List<Assignment> held = List.of(spare.assignment());

        restore.run();

        assertThat(spare.comeBack(held).assignments()).isEqualTo(held);
        assertThat(admin.on(Routes.PIPELINE_STATUS, "copy-back").spec().agent()).isEqualTo("edge");
        assertThat(admin.call(UserRoutes.SEARCH_AUDIT, new AuditQuery("takeover spare", null, null, null))
                        .entries())
                .extracting(AuditEntry::user)
                .contains("the appliance");
    }

    private PairView pair() {
        return admin.call(TopologyRoutes.LIST_PAIRS).pairs().get(0);
    }

    private List<String> obstacles() {
        return pair().obstacles().stream().map(Fault::code).toList();
    }

    private void move(String agent) {
        admin.call(Routes.MOVE_PIPELINE, "copy", new MoveRequest(agent, false, null));
    }
}
