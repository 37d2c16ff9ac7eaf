package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.CompareRoutes;
import dev.tailrace.api.Json;
import dev.tailrace.api.Routes;
import dev.tailrace.api.TargetRoutes;
import dev.tailrace.api.agents.AgentView.Presence;
import dev.tailrace.api.compares.CompareList;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.compares.Drift;
import dev.tailrace.api.compares.TableFinding;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.configuration.TargetChange;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.engines.EngineList;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.RuleFault;
import dev.tailrace.api.pipelines.CatchUp;
import dev.tailrace.api.pipelines.PipelineList;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.pipelines.TargetRequest;
import dev.tailrace.api.rules.DryRunCounts;
import dev.tailrace.api.rules.DryRunRequest;
import dev.tailrace.api.rules.RuleReview;
import dev.tailrace.cli.User.Outcome;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RulesAndTargetsTest extends ScriptedCommands {
    private static final Instant UNTIL = Instant.parse("2030-01-01T00:00:00Z");
    private static final String FILE = """
            pipelines:
              - name: copy
                agent: edge-1
                source: {connection: shop}
                tables: ["public.*"]
                targets:
                  - connection: reporting
                    rules:
                      - table: public.orders
                        derive:
                          label: |
                            row.id > 0
                            ? '🙂' + row.nmae : ''
            """;

    @Test
    void aRefusedRuleIsShownWithItsLineAndACaret() {
        Fault fault = RuleFault.RULE_INVALID.fault("There is no column nmae.", "Mend it.");
        var problem = new RuleReview.Problem("reporting", 0, "derive.label", 23, Check.failed("Rule", fault));
        appliance.on(Routes.LIST_ENGINES, new EngineList(List.of()));
        appliance.on(Routes.APPLY, fault, applied(List.of(), List.of(problem), List.of()));

        Outcome refused = new Outcome(1, "", """
                Standard input, line 11: There is no column nmae.
                    ? '🙂' + row.nmae : ''
                                 ^
                    Mend it. [RULE_INVALID]
                error: The rules have 1 problem, so nothing was applied. Correct what is listed above, and apply again. [RULE_INVALID]
                """);
        assertThat(user.piping(FILE, "apply", "-f", "-")).isEqualTo(refused);
        assertThat(user.piping(FILE, "apply", "-f", "-", "--dry-run")).isEqualTo(refused);
    }

    @Test
    void applyNamesTheTablesThatItCopiesAgainAndNeedsAYes() {
        var copied = new TargetChange("reporting", TargetChange.Effect.COPIED_AGAIN, List.of(ORDERS), null);
        ApplyResult result = applied(
                List.of(copied), List.of(), List.of(RuleFault.RULES_RELOAD_TABLES.fault("It copies public.orders.")));
        appliance.on(Routes.LIST_ENGINES, new EngineList(List.of()));
        appliance.on(Routes.APPLY, ApplianceFault.CHANGE_NOT_CONFIRMED.fault("No."), result);

        assertThat(user.piping(FILE, "apply", "-f", "-").err())
                .contains("[RULES_RELOAD_TABLES]")
                .endsWith("[NOT_CONFIRMED]\n");
        assertThat(user.piping(FILE, "apply", "-f", "-", "--yes").out())
                .isEqualTo("pipeline copy updated\n  ~ table public.orders on reporting: copied again\n");
        assertThat(appliance.requests(Routes.APPLY))
                .map(request -> ((ApplyRequest) request).confirmed())
                .containsExactly(false, false, true);
    }

    @Test
    void aPausedTargetIsNamedWhereverItsPipelineIsSaidToRun() {
        PipelineSpec spec = STREAMING
                .spec()
                .withTargets(List.of(
                        new PipelineSpec.TargetSpec("reporting", null), new PipelineSpec.TargetSpec("archive", null)));
        var progress = new PipelineProgress(
                "0/8",
                null,
                0,
                0,
                null,
                List.of(
                        new TargetProgress("reporting", "0/8", 2000L, 7, 20, null, List.of()),
                        new TargetProgress("archive", "0/2", 300_000L, 1, 0, null, List.of(), true, null, null)),
                0,
                List.of());
        var status = new PipelineStatus(
                "copy",
                PipelineState.STREAMING,
                null,
                null,
                spec,
                Presence.ONLINE,
                null,
                progress,
                List.of(),
                null,
                List.of("archive"),
                null,
                null,
                null);
        appliance.on(TargetRoutes.PAUSE_TARGET, status);
        appliance.on(TargetRoutes.RESUME_TARGET, STREAMING);
        appliance.on(Routes.PIPELINE_STATUS, status, status(PipelineState.STOPPED));
        appliance.on(Routes.LIST_PIPELINES, new PipelineList(List.of(PipelineSummary.of(status))));
        appliance.on(Routes.AWAIT_CATCH_UP, new CatchUp(true, "0/8", status));

        assertThat(user.run("pipeline", "pause", "copy", "--target", "archive").out())
                .isEqualTo("Paused target archive of pipeline copy.\n");
        assertThat(user.run("pipeline", "status", "copy").out())
                .contains("reporting, archive (paused)")
                .containsPattern("archive +0/2 +5m.* paused\n");
        assertThat(user.run("pipeline", "list").out())
                .containsPattern("streaming +2\\S*s +shop +reporting \\(2\\S*s\\), archive \\(paused, 5m");
        Outcome waited = user.run("pipeline", "wait", "copy", "--caught-up");
        assertThat(waited.out()).isEqualTo("Pipeline copy has caught up, apart from its paused targets.\n");
        assertThat(waited.err()).contains("tailrace pipeline resume copy --target archive");

        assertThat(user.run("pipeline", "resume", "copy", "--target", "archive").exit())
                .isZero();
        assertThat(appliance.requests(TargetRoutes.RESUME_TARGET)).containsExactly(new TargetRequest("archive", false));
        assertThat(user.run("pipeline", "resume", "copy", "--yes").err()).endsWith("[NOT_MEANT_TO_RUN]\n");
    }

    @Test
    void aCompareOfTwoTargetsCountsEachTableOnce() {
        List<TableFinding> nowhere = Stream.of("reporting", "archive")
                .map(target -> new TableFinding(target, ORDERS, 0, 0, Drift.NONE, List.of(), false, BROKEN))
                .toList();
        var run = new CompareRun(
                "1", false, CompareRun.State.INCOMPLETE, UNTIL, null, 6, 6, 2, 2000, Drift.NONE, 0, nowhere, null);
        appliance.on(CompareRoutes.LIST, new CompareList(List.of(run), null));

        Outcome outcome = user.run("pipeline", "compare", "copy", "--last");

        assertThat(outcome.out()).startsWith("Compared 2 tables on 2 targets (2,000 rows together): all are equal.");
        assertThat(outcome.err()).contains("left out 1 table.");
    }

    @Test
    void aDryRunReportsTheCountsOfAReportFromAfterItCaughtUpAndIsStopped() {
        Check unprepared = Check.failed("Tables", PipelineFault.TABLE_NOT_PREPARED.fault("It lacks one."));
        beginDryRun(unprepared);
        appliance.on(Routes.PIPELINE_STATUS, dry(2, 0), dry(3, 0));

        Outcome outcome = user.run("pipeline", "dry-run", "copy", "--for", "1ms");

        assertThat(outcome.exit()).as(outcome.err()).isZero();
        assertThat(outcome.out())
                .contains("A prepare would create 1 table on reporting.")
                .containsPattern("public.orders +reporting +1,000 +3 ");
        assertThat(appliance.requests(TargetRoutes.DRY_RUN))
                .containsExactly(new DryRunRequest(DryRunRequest.USUAL_LIMIT_SECONDS));
        assertThat(appliance.requests(Routes.STOP_PIPELINE)).hasSize(1);
        assertThat(user.run("pipeline", "status", "copy").out())
                .contains("dry run, streaming", "stopped at 2030-01-01T00:00:00Z", "FILTERED");
    }

    @Test
    void aDryRunFailsOnWhatWasOrWouldBeRefused() throws IOException {
        beginDryRun(Check.failed("Server", BROKEN));
        appliance.on(Routes.PIPELINE_STATUS, dry(2, 0), dry(3, 4));

        Outcome outcome = user.run("pipeline", "dry-run", "copy", "-o", "json");

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).contains("1 check", "4 refusals").endsWith("[DRY_RUN_FOUND_REFUSALS]\n");
        assertThat(Json.MAPPER
                        .readTree(outcome.out())
                        .at("/targets/0/tables/0/refusal/code")
                        .asText())
                .isEqualTo(BROKEN.code());
    }

    @Test
    void aDryRunLeavesAloneTheLoadThatSomebodyHasStartedInItsPlace() {
        beginDryRun();
        appliance.on(Routes.PIPELINE_STATUS, STREAMING);

        assertThat(user.run("pipeline", "dry-run", "copy").err()).endsWith("[NOT_MEANT_TO_RUN]\n");
        assertThat(appliance.requests(Routes.STOP_PIPELINE)).isEmpty();
    }

    private static void beginDryRun(Check... problems) {
        var target = new PipelinePlan.TargetPlan("reporting", List.of(ORDERS), List.of(), List.of(), 0, null);
        appliance.on(
                TargetRoutes.DRY_RUN,
                new StartResult(
                        StartResult.Outcome.STARTED,
                        new PipelinePlan(List.of(ORDERS), List.of(problems), List.of(target)),
                        dry(0, 0)));
        appliance.on(Routes.AWAIT_CATCH_UP, new CatchUp(true, "0/8", dry(1, 0)));
        appliance.on(Routes.STOP_PIPELINE, status(PipelineState.STOPPED));
    }

    /** The agent's nth report, which counts n inserts. */
    private static PipelineStatus dry(int report, long refused) {
        var counts = new DryRunCounts(ORDERS, 1000, report, 0, 0, 0, 5, refused, refused == 0 ? null : BROKEN);
        return new PipelineStatus(
                "copy",
                PipelineState.STREAMING,
                null,
                null,
                STREAMING.spec(),
                Presence.ONLINE,
                Instant.ofEpochSecond(report),
                progress(new TargetProgress(
                        "reporting", "0/8", 0L, 0, 0, null, List.of(), false, List.of(counts), null)),
                List.of(),
                null,
                List.of(),
                UNTIL,
                null,
                null);
    }

    private static ApplyResult applied(
            List<TargetChange> targets, List<RuleReview.Problem> problems, List<Fault> consequences) {
        return new ApplyResult(
                List.of(new ApplyResult.Item(
                        ApplyResult.Kind.PIPELINE,
                        "copy",
                        ApplyResult.Action.UPDATED,
                        List.of(),
                        null,
                        targets,
                        problems)),
                consequences,
                List.of());
    }
}
