package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.CompareRoutes;
import dev.tailrace.api.CutoverRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Routes;
import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.TargetRoutes;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.audit.AuditEntry;
import dev.tailrace.api.audit.AuditQuery;
import dev.tailrace.api.compares.CompareRequest;
import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.compares.RepairRequest;
import dev.tailrace.api.configuration.TargetChange;
import dev.tailrace.api.configuration.TargetChange.Effect;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.connections.TablesRequest;
import dev.tailrace.api.connections.TestReport;
import dev.tailrace.api.connections.TestRequest;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.StreamFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.faults.TargetFault;
import dev.tailrace.api.faults.UserFault;
import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pipelines.CatchUpRequest;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.MoveRequest;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelinePlan.TargetPlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.pipelines.TargetRequest;
import dev.tailrace.api.schemas.ResyncRequest;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.TableOrder;
import dev.tailrace.api.work.TargetOrder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TargetsTest extends SeveralTargets {
    private static final CatchUpRequest NOW = new CatchUpRequest(null, 0);

    @Test
    void oneTargetPausesWithNoNewCommandAndStaysPausedUntilItIsResumed() {
        Assignment before = streamTo(REPORTING, ARCHIVE);
        refused(ApplianceFault.NOT_FOUND, () -> pauseWithoutWaiting("topics"));

        var pause = admin.begin(TargetRoutes.PAUSE_TARGET, "copy", new TargetRequest("archive", false));
        Assignment told = edge.poll().assignments().get(0);
        assertThat(told.targets()).containsExactly(new TargetOrder("archive", before.load(), true));
        assertThat(told.command()).isEqualTo(before.command());
        reportTargets(progress("reporting", false), progress("archive", false));
        assertThat(pause).isNotDone();
        reportTargets(progress("reporting", false), progress("archive", true));
        assertThat(Client.result(pause).pausedTargets()).containsExactly("archive");
        assertThat(admin.send(AlertRoutes.METRICS, "", "").body())
                .contains(
                        "tailrace_target_paused{pipeline=\"copy\",target=\"archive\"} 1",
                        "tailrace_target_paused{pipeline=\"copy\",target=\"reporting\"} 0");

        restart();
        refused(TargetFault.TARGET_PAUSED, () -> admin.call(CutoverRoutes.START, "copy", CUT_OVER));
        edge.report();
        refused(
                TargetFault.TARGET_PAUSED,
                () -> admin.call(CompareRoutes.REPAIR, "copy", new RepairRequest("archive", null, null)));
        pauseWithoutWaiting("reporting");
        refused(
                TargetFault.TARGET_PAUSED,
                () -> admin.call(CompareRoutes.START, "copy", new CompareRequest(List.of())));
        assertThat(admin.call(Routes.AWAIT_CATCH_UP, "copy", NOW).obstacle().code())
                .isEqualTo("TARGET_PAUSED");

        admin.call(TargetRoutes.RESUME_TARGET, "copy", new TargetRequest("archive", false));
        assertThat(edge.assignment().targets()).map(TargetOrder::connection).containsExactly("reporting");
        assertThat(admin.call(UserRoutes.SEARCH_AUDIT, new AuditQuery(null, null, null, null))
                        .entries())
                .map(AuditEntry::action, AuditEntry::detail)
                .contains(tuple("pauseTarget", "target archive"), tuple("resumeTarget", "target archive"));
    }

    @Test
    void anAddedTargetWaitsForAPrepareAndThenLoadsAloneAtANewEpoch() {
        Assignment before = streamTo(REPORTING);
        var lacking = new TargetPlan(
                "archive", TABLES, List.of("CREATE"), List.of(), 7, new PipelinePlan.Written("archive", TABLES));

        var added = applying(to(ARCHIVE, REPORTING), false, false);
        var job = (Job.PlanTables) edge.answer(planned(TABLES, List.of(), lacking));
        assertThat(job.pipeline().spec().targetNames()).containsExactly("archive");
        assertThat(job.create()).isFalse();
        assertThat(Client.result(added).warnings()).map(Fault::code).containsExactly("TARGET_NOT_JOINED");
        assertThat(edge.assignment().pipeline()).isEqualTo(before.pipeline());
        assertThat(status().progress().warnings()).map(Fault::code).containsExactly("TARGET_NOT_JOINED");
        assertThat(admin.call(Routes.AWAIT_CATCH_UP, "copy", NOW).obstacle().code())
                .isEqualTo("TARGET_NOT_JOINED");
        refused(TargetFault.TARGET_NOT_JOINED, () -> admin.call(CutoverRoutes.START, "copy", CUT_OVER));

        var created = new TargetPlan("archive", List.of(), List.of(), List.of(), 7, lacking.written());
        answering(
                admin.begin(Routes.PREPARE_PIPELINE, "copy", new Empty()),
                planned(TABLES, List.of(), lacking, ready("reporting")),
                planned(TABLES, List.of(), created));

        Assignment after = edge.assignment();
        assertThat(after.pipeline().spec().targetNames()).containsExactly("archive", "reporting");
        assertThat(after.targets()).containsExactly(new TargetOrder("archive", 8, false));
        assertThat(List.of(after.epoch(), after.load())).containsExactly(8L, before.load());
        assertThat(after.command()).isGreaterThan(before.command());
        assertThat(after.orders())
                .map(TableOrder::action, TableOrder::target)
                .containsOnly(tuple(TableOrder.Action.ADD, "archive"));
    }

    @Test
    void aConfirmedApplyCreatesWhatATargetLacksAndReplacesItsRowsAndRemovingItLeavesNoOrder() {
        Assignment before = streamTo(REPORTING);
        PipelineSpec both = to(REPORTING, ARCHIVE);
        JobResult plan = planned(
                TABLES,
                List.of(),
                new TargetPlan(
                        "archive",
                        List.of(CUSTOMER),
                        List.of("CREATE"),
                        List.of(ORDERS),
                        0,
                        new PipelinePlan.Written("archive", TABLES)));
        JobResult sameTables = planned(
                TABLES,
                List.of(),
                new TargetPlan(
                        "archive",
                        List.of(),
                        List.of(),
                        List.of(),
                        0,
                        ready("reporting").written()));

        refused(TableFault.TARGET_TABLE_IN_USE, () -> answering(applying(both, false, true), sameTables));
        refused(ApplianceFault.PIPELINE_HOLDS_LOAD, () -> apply(to(ARCHIVE)));
        refused(ApplianceFault.PIPELINE_HOLDS_LOAD, () -> apply(both.withTables(List.of("public.orders"))));
        refused(ApplianceFault.CHANGE_NOT_CONFIRMED, () -> answering(applying(both, false, false), plan));
        var confirmed = applying(both, false, true);
        edge.answer(plan);
        assertThat(((Job.PlanTables) edge.answer(plan)).create()).isTrue();
        assertThat(Client.result(confirmed).items().get(0).targets())
                .map(TargetChange::effect)
                .containsExactly(Effect.ADDED);
        assertThat(edge.assignment().orders())
                .filteredOn(order -> order.action() != TableOrder.Action.ADD)
                .map(TableOrder::action, TableOrder::table, TableOrder::target)
                .containsExactly(tuple(TableOrder.Action.RESYNC, ORDERS, "archive"));

        pauseWithoutWaiting("archive");
        admin.call(TargetRoutes.RESUME_TARGET, "copy", new TargetRequest("archive", false));
        assertThat(apply(to(ARCHIVE, REPORTING)).items().get(0).targets()).isEmpty();
        assertThat(edge.assignment().targets()).containsExactly(new TargetOrder("archive", before.epoch() + 1, false));

        assertThat(apply(to(REPORTING)).items().get(0).targets())
                .containsExactly(new TargetChange("archive", Effect.REMOVED, List.of(), null));
        Assignment after = edge.assignment();
        assertThat(after.targets()).isEmpty();
        assertThat(after.orders()).isEmpty();
        assertThat(after.load()).isEqualTo(before.load());
        apply(new PipelineSpec("other", "edge", both.source(), both.tables(), List.of(ARCHIVE), null, null));
        assertThat(answering(admin.begin(Routes.PLAN_PIPELINE, "other", new Empty()), cleanPlan(ARCHIVE, REPORTING))
                        .problems())
                .as("only the tables of the target that stayed are still this pipeline's")
                .singleElement()
                .satisfies(
                        problem -> assertThat(problem.detail()).contains("writing public.customer, public.orders on"));
    }

    @Test
    void aStreamIsNeitherReloadedNorReadAndANewLoadOfItNeedsConfirming() {
        assertThat(streamTo(TOPICS, ZONE).pipeline().spec().compareSettings().interval())
                .isEmpty();

        refused(
                StreamFault.STREAM_NOT_RELOADABLE,
                () -> admin.call(Routes.RELOAD_PIPELINE, "copy", new StartRequest(true)));
        refused(StreamFault.STREAM_NOT_RELOADABLE, resync(null));
        refused(StreamFault.STREAM_NOT_RELOADABLE, resync("topics"));
        answering(resync("zone"), new JobResult.Done());
        refused(
                StreamFault.STREAM_NOT_READABLE,
                () -> admin.call(CompareRoutes.START, "copy", new CompareRequest(List.of())));
        refused(StreamFault.STREAM_NOT_READABLE, () -> admin.call(CutoverRoutes.START, "copy", CUT_OVER));
        refused(
                StreamFault.STREAM_NOT_READABLE,
                () -> apply(to(TOPICS, ZONE).withCompare(new CompareSettings(60L, null, null, null))));

        stop();
        StartResult asked = start(Routes.START_PIPELINE, false, edge, cleanPlan(TOPICS, ZONE));
        assertThat(asked.outcome()).isEqualTo(StartResult.Outcome.NEEDS_CONFIRMATION);
        assertThat(asked.plan().consequences()).map(Fault::code).containsExactly("STREAM_NOT_RELOADABLE");
        assertThat(start(Routes.START_PIPELINE, true, edge, cleanPlan(TOPICS, ZONE))
                        .outcome())
                .isEqualTo(StartResult.Outcome.STARTED);
    }

    @Test
    void besideADatabaseAStreamIsPassedOverAndOneWhosePositionIsOnTheAgentCannotMove() {
        streamTo(REPORTING, QUEUE);
        agent("spare");

        refused(
                StreamFault.STREAM_NOT_READABLE,
                () -> admin.call(CompareRoutes.REPAIR, "copy", new RepairRequest("queue", null, null)));
        var script = admin.begin(CutoverRoutes.SCRIPT, "copy", new Empty());
        assertThat(((Job.Cutover) edge.answer(new JobResult.CutoverFound(List.of())))
                        .pipeline()
                        .targets())
                .map(ConnectionSpec::name)
                .containsExactly("reporting");
        Client.result(script);

        admin.call(Routes.PAUSE_PIPELINE, "copy", new HaltRequest(true));
        var move = new MoveRequest("spare", false, true);
        refused(TargetFault.POSITION_STAYS_ON_AGENT, () -> admin.call(Routes.MOVE_PIPELINE, "copy", move));
        assertThat(admin.call(TopologyRoutes.PAIR, "edge", new PairRequest("spare", null))
                        .obstacles())
                .extracting(Fault::code)
                .contains("POSITION_STAYS_ON_AGENT");
        admin.on(TopologyRoutes.UNPAIR, "edge");
        stop();
        admin.call(Routes.MOVE_PIPELINE, "copy", move);
    }

    @Test
    void aConnectionThatIsOnlyATargetIsTestedAsOneAndItsPasswordIsBoundToItsPlace() {
        TestReport report = answering(
                admin.begin(Routes.TEST_CONNECTION, "topics", new TestRequest(null, null)),
                new JobResult.Checked(List.of()));
        assertThat(report.roles()).containsExactly(Role.TARGET);
        refused(
                ApplianceFault.REQUEST_MALFORMED,
                () -> admin.call(Routes.LIST_TABLES, "topics", new TablesRequest(null)));

        apply(new ConnectionSpec("topics", "topics", Map.of("place", "here"), null, new Secret("sesame")));
        refused(
                UserFault.PASSWORD_NEEDED_AGAIN,
                () -> apply(new ConnectionSpec("topics", "topics", Map.of("place", "there"), null, null)));
    }

    private CompletableFuture<PipelineStatus> resync(String target) {
        return admin.begin(SchemaRoutes.RESYNC, "copy", new ResyncRequest(List.of(ORDERS), target));
    }

    private static TargetProgress progress(String target, boolean paused) {
        return new TargetProgress(target, "0/8", 0L, 0, 0, null, List.of(), paused, null, null);
    }
}
