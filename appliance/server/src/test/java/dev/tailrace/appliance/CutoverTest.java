package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.CutoverRoutes;
import dev.tailrace.api.Routes;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.compares.Drift;
import dev.tailrace.api.cutover.CounterMove;
import dev.tailrace.api.cutover.Cutover;
import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.cutover.CutoverStep;
import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.cutover.TargetFindings;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.Work;
import dev.tailrace.api.work.WorkRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The appliance's part in a cut-over. The agent answers each job as the fields say. */
class CutoverTest extends RunningAppliance {
    private static final Gap VIEW = new Gap(Gap.Kind.VIEW, "public.totals", null);
    private static final Gap INDEX = new Gap(Gap.Kind.INDEX, "public.orders.by_day", null);

    private static final CutoverRequest WITH_WAY_BACK = new CutoverRequest(false, false, List.of(), 1, null, true);

    /** The tasks and the other jobs that the agent has done. */
    private final List<String> done = new ArrayList<>();

    private ScriptedAgent edge;
    private List<Gap> gaps = List.of();
    private List<Gap> creatable = List.of();
    private boolean viewComesLate;
    private List<Check> problemsBack = List.of();
    private Fault faultBack;
    private CompareRun.State compared = CompareRun.State.EQUAL;
    private Supplier<String> quietSince = () -> "0/10";
    private Supplier<JobResult> heard =
            () -> new JobResult.CutoverHeard(List.of(), null, Map.of("public.orders.id", "8"));

    @BeforeEach
    void stream() {
        edge = streaming();
    }

    @Test
    void aGoMovesTheCountersAfterTheCompareAndStopsLast() {
        creatable = List.of(INDEX);

        Cutover cutover = run(new CutoverRequest(false, true, List.of(), 1, null));

        assertThat(cutover.state()).isEqualTo(Cutover.State.GO);
        assertThat(cutover.steps()).allMatch(step -> step.outcome() == CutoverStep.Outcome.PASSED);
        assertThat(done)
                .containsExactly(
                        "mark", "CREATE", "LISTEN", "mark", "LISTEN", "mark", "cancel", "compare", "ADVANCE", "SURVEY",
                        "LISTEN", "mark");
        assertThat(status().state()).isEqualTo(PipelineState.STOPPED);
        restart();
        assertThat(last()).isEqualTo(cutover);
    }

    @Test
    void whatATargetLacksIsANoGoBeforeAnythingCostlyUntilItIsAccepted() {
        gaps = List.of(VIEW);
        creatable = List.of(INDEX);

        Cutover refused = run(new CutoverRequest(false, false, List.of("index"), 1, null));

        assertThat(refused.reasons())
                .singleElement()
                .asString()
                .contains("view:public.totals", "CUTOVER_TARGET_LACKS")
                .doesNotContain("by_day");
        assertThat(done).containsExactly("mark", "SURVEY");
        assertThat(status().state()).isEqualTo(PipelineState.STREAMING);
        assertThat(run(new CutoverRequest(false, false, List.of("index", VIEW.item()), 1, null))
                        .state())
                .isEqualTo(Cutover.State.GO);
    }

    @Test
    void aDryRunAsksEveryQuestionAndChangesNothing() {
        gaps = List.of(VIEW);
        creatable = List.of(INDEX);
        compared = CompareRun.State.DIFFERENT;

        Cutover cutover = run(new CutoverRequest(true, true, List.of(), 1, null));

        assertThat(cutover.reasons()).extracting(Fault::code).containsExactly("CUTOVER_TARGET_LACKS", "DRIFT_FOUND");
        assertThat(cutover.targets().get(0).created()).isOne();
        assertThat(done).contains("COUNT").doesNotContain("CREATE", "ADVANCE");
        assertThat(status().state()).isEqualTo(PipelineState.STREAMING);
    }

    @Test
    void aChangeDuringTheCompareIsANoGo() {
        quietSince = () -> done.contains("compare") ? "0/20" : "0/10";

        assertNoGo(CutoverStep.Kind.STILL_QUIET, "CUTOVER_SOURCE_BUSY");
    }

    @Test
    void aViewThatIsMadeDuringTheCompareIsANoGo() {
        viewComesLate = true;

        assertNoGo(CutoverStep.Kind.STILL_QUIET, "CUTOVER_TARGET_LACKS");
    }

    @Test
    void aNumberThatTheSourceGivesOutIsASignOfLife() {
        heard = () ->
                new JobResult.CutoverHeard(List.of(), null, Map.of("public.orders.id", Integer.toString(done.size())));

        assertNoGo(CutoverStep.Kind.QUIET, "CUTOVER_SOURCE_BUSY");
    }

    @Test
    void aCompareThatLeftATableOutIsANoGoAndMovesNothing() {
        compared = CompareRun.State.INCOMPLETE;

        assertNoGo(CutoverStep.Kind.COMPARE, "CUTOVER_NOT_COMPARED");
        assertThat(done).doesNotContain("ADVANCE");
    }

    @Test
    void oneThatWaitsEndsWithACancelItsTimeLimitAPauseOrTheAppliance() {
        var request = new CutoverRequest(false, false, List.of(), null, 10L);
        admin.call(CutoverRoutes.START, "copy", request);
        refused(CutoverFault.CUTOVER_RUNNING, () -> admin.call(CutoverRoutes.START, "copy", request));
        assertThat(admin.on(CutoverRoutes.CANCEL, "copy").cutover().reasons())
                .singleElement()
                .asString()
                .contains("cancelled by " + ADMIN);

        admin.call(CutoverRoutes.START, "copy", request);
        pass(Duration.ofSeconds(10));
        assertThat(reasonOnceEnded()).contains("CUTOVER_TIMED_OUT");

        admin.call(CutoverRoutes.START, "copy", request);
        restart();
        assertThat(reasonOnceEnded()).contains("The appliance stopped");

        edge.report();
        admin.call(CutoverRoutes.START, "copy", request);
        admin.call(Routes.PAUSE_PIPELINE, "copy", new HaltRequest(true));
        assertThat(reasonOnceEnded()).contains("was halted");
        refused(CutoverFault.CUTOVER_NOT_IN_STEP, () -> admin.call(CutoverRoutes.START, "copy", request));
    }

    @Test
    void aRequestThatMakesNoSenseBeginsNothing() {
        for (CutoverRequest request : List.of(
                new CutoverRequest(false, false, List.of("veiw"), null, null),
                new CutoverRequest(false, false, List.of(), 0, null),
                new CutoverRequest(false, false, List.of(), null, Long.MAX_VALUE))) {
            refused(ApplianceFault.REQUEST_MALFORMED, () -> admin.call(CutoverRoutes.START, "copy", request));
        }
        assertThat(last()).isNull();
    }

    @Test
    void theWayBackIsJudgedFirstAndStreamsBeforeTheGo() {
        Cutover rehearsed = run(new CutoverRequest(true, false, List.of(), 1, null, true));
        assertThat(rehearsed.state()).isEqualTo(Cutover.State.GO);
        assertThat(admin.call(Routes.LIST_PIPELINES).pipelines()).hasSize(1);
        done.clear();

        Cutover cutover = run(WITH_WAY_BACK);

        assertThat(cutover.reasons()).isEmpty();
        assertThat(cutover.reverse()).isEqualTo("copy-back");
        assertThat(cutover.steps()).extracting(CutoverStep::kind).containsExactly(CutoverStep.Kind.values());
        assertThat(cutover.steps()).allMatch(step -> step.outcome() == CutoverStep.Outcome.PASSED);
        assertThat(done).startsWith("mark", "plan", "SURVEY").endsWith("plan");
        assertThat(status().state()).isEqualTo(PipelineState.STOPPED);
        assertThat(status().counterpart().state()).isEqualTo(PipelineState.STREAMING);
        assertThat(edge.assignment("copy-back").emptyTargets()).isFalse();
    }

    @Test
    void aWayBackThatWouldNotStartIsANoGoBeforeAnythingHasChanged() {
        problemsBack = List.of(Check.failed("Log", PipelineFault.LOG_GAP.fault("No log.")));

        Cutover cutover = run(WITH_WAY_BACK);

        assertThat(cutover.reasons()).extracting(Fault::code).containsExactly("LOG_GAP");
        assertThat(done).containsExactly("mark", "plan");
        assertThat(status().state()).isEqualTo(PipelineState.STREAMING);
        assertThat(status().counterpart()).isNull();
    }

    @Test
    void aWayBackThatFailsAfterTheStopIsANoGoThatSaysHowThingsStand() {
        faultBack = PipelineFault.LOG_GAP.fault("No log.");

        Cutover cutover = run(WITH_WAY_BACK);

        assertThat(cutover.reasons()).singleElement().asString().contains("has stopped", "No log.");
        assertThat(cutover.steps())
                .filteredOn(step -> step.outcome() == CutoverStep.Outcome.FAILED)
                .extracting(CutoverStep::kind)
                .containsExactly(CutoverStep.Kind.REVERSE);
    }

    private void assertNoGo(CutoverStep.Kind failing, String code) {
        Cutover cutover = run(new CutoverRequest(false, false, List.of(), 1, null));

        assertThat(cutover.state()).isEqualTo(Cutover.State.NO_GO);
        assertThat(cutover.reasons()).extracting(Fault::code).containsExactly(code);
        assertThat(cutover.steps())
                .filteredOn(step -> step.outcome() == CutoverStep.Outcome.FAILED)
                .extracting(CutoverStep::kind)
                .containsExactly(failing);
        assertThat(edge.assignment().goal()).isEqualTo(Assignment.Goal.RUN);
    }

    private Cutover run(CutoverRequest request) {
        admin.call(CutoverRoutes.START, "copy", request);
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(5))
                .pollInSameThread()
                .until(() -> {
                    Work work = edge.client.call(Routes.POLL_WORK, new WorkRequest("outdated"));
                    work.jobs().forEach(order -> edge.finish(order, answer(order.job())));
                    work.assignments().stream()
                            .filter(assignment -> assignment.goal() == Assignment.Goal.STOP)
                            .forEach(assignment -> edge.report(assignment, PipelineState.STOPPED));
                    work.assignments().stream()
                            .filter(assignment -> assignment.pipeline().spec().reverse() != null)
                            .forEach(back -> edge.report(
                                    back,
                                    faultBack == null ? PipelineState.STREAMING : PipelineState.FAILED,
                                    faultBack));
                    pass(Duration.ofMillis(200));
                    return last().state() != Cutover.State.RUNNING;
                });
        return last();
    }

    private JobResult answer(Job job) {
        if (job instanceof Job.AwaitMark) {
            done.add("mark");
            return new JobResult.Awaited(true, "0/30", null, quietSince.get());
        }
        if (job instanceof Job.Plan) {
            done.add("plan");
            return Samples.planBack(problemsBack, Samples.ORDERS);
        }
        if (job instanceof Job.Compare) {
            done.add("compare");
            return new JobResult.Comparing(new CompareRun(
                    UUID.randomUUID().toString(),
                    false,
                    compared,
                    now.get(),
                    now.get(),
                    1,
                    1,
                    1,
                    7,
                    Drift.NONE,
                    0,
                    List.of(),
                    null));
        }
        if (!(job instanceof Job.Cutover cutover)) {
            done.add("cancel");
            return new JobResult.Done();
        }
        done.add(cutover.task().name());
        return switch (cutover.task()) {
            case LISTEN -> heard.get();
            case SURVEY ->
                found(
                        0,
                        done.contains("CREATE") ? List.of() : creatable,
                        done.contains("compare") && viewComesLate ? List.of(VIEW) : gaps,
                        List.of());
            case CREATE -> found(creatable.size(), List.of(), gaps, List.of());
            case COUNT, ADVANCE ->
                found(0, List.of(), List.of(), List.of(new CounterMove("public.orders.id", "1", "8")));
        };
    }

    private static JobResult found(int created, List<Gap> creatable, List<Gap> gaps, List<CounterMove> counters) {
        return new JobResult.CutoverFound(List.of(new TargetFindings(
                "reporting", created, creatable, List.of(), gaps, counters, List.of(), Map.of(), null)));
    }

    private String reasonOnceEnded() {
        await().atMost(Duration.ofSeconds(60)).until(() -> last().state() == Cutover.State.NO_GO);
        return last().reasons().toString();
    }

    private Cutover last() {
        return admin.on(CutoverRoutes.LAST, "copy").cutover();
    }
}
