package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.agents.AgentView.Presence;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pairs.PairList;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.MoveRequest;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.releases.VersionState;
import dev.tailrace.cli.User.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifecycleTest extends ScriptedCommands {
    @Test
    void showSqlPrintsTheSqlAloneOnStandardOutput() {
        PipelinePlan.TargetPlan target = new PipelinePlan.TargetPlan(
                "reporting",
                List.of(ORDERS),
                List.of("CREATE SCHEMA s", "CREATE TABLE \"é\t\" (\n  a int\n)"),
                List.of(),
                0,
                null);
        appliance.on(
                Routes.PLAN_PIPELINE,
                new PipelinePlan(
                        List.of(ORDERS),
                        List.of(
                                Check.warning("budget", BROKEN),
                                Check.failed("Tables", PipelineFault.TABLE_NOT_PREPARED.fault("It lacks them."))),
                        List.of(target)));

        assertThat(user.run("pipeline", "prepare", "copy", "--show-sql"))
                .isEqualTo(new Outcome(
                        0,
                        "CREATE SCHEMA s;\nCREATE TABLE \"é\t\" (\n  a int\n);\n",
                        "warn  budget: It broke.\n      Mend it. [LATER_CODE]\n"));
        assertThat(appliance.requests(Routes.PREPARE_PIPELINE)).isEmpty();
    }

    @Test
    void aScriptCannotEmptyTablesWithoutYes() {
        appliance.on(Routes.START_PIPELINE, start(StartResult.Outcome.NEEDS_CONFIRMATION));

        Outcome outcome = user.run("pipeline", "start", "copy");

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).contains("  public.orders\n", "Pass --yes to confirm. [NOT_CONFIRMED]");
        assertThat(appliance.requests(Routes.START_PIPELINE)).containsExactly(new StartRequest(false));
    }

    @Test
    void startAsksOnATerminalAndThenShowsTheLoad() {
        appliance.on(
                Routes.START_PIPELINE,
                start(StartResult.Outcome.NEEDS_CONFIRMATION),
                start(StartResult.Outcome.STARTED));
        appliance.on(Routes.PIPELINE_STATUS, STREAMING);

        Outcome outcome = user.answering(List.of("y"), "pipeline", "start", "copy");

        assertThat(outcome.exit()).isZero();
        assertThat(outcome.err()).containsSubsequence("public.orders", "[y/N]", "\rloading 42%", "streaming, lag 1.5s");
        assertThat(appliance.requests(Routes.START_PIPELINE))
                .containsExactly(new StartRequest(false), new StartRequest(true));
    }

    @Test
    void aRefusedStartListsItsProblems() {
        PipelinePlan plan =
                new PipelinePlan(List.of(), List.of(Check.failed("key", BROKEN, "ALTER TABLE t")), List.of());
        appliance.on(Routes.START_PIPELINE, new StartResult(StartResult.Outcome.REFUSED, plan, STREAMING));

        Outcome outcome = user.run("pipeline", "start", "copy", "--yes");

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).contains("FAIL  key: It broke.", "ALTER TABLE t;\n", "[CHECKS_FAILED]");
    }

    @Test
    void reloadListsWhatItWouldEmptyAndAsksOnce() {
        appliance.on(Routes.PLAN_PIPELINE, start(StartResult.Outcome.STARTED).plan());
        appliance.on(Routes.RELOAD_PIPELINE, start(StartResult.Outcome.STARTED));

        assertThat(user.run("pipeline", "reload", "copy").err()).contains("public.orders", "[NOT_CONFIRMED]");
        assertThat(user.answering(List.of(""), "pipeline", "reload", "copy").exit())
                .isEqualTo(1);
        assertThat(user.answering(List.of("YES"), "pipeline", "reload", "copy", "--no-wait")
                        .exit())
                .isZero();
        assertThat(appliance.requests(Routes.RELOAD_PIPELINE)).containsExactly(new StartRequest(true));
    }

    @ParameterizedTest
    @CsvSource({
        "pipeline,stop,stopPipeline",
        "pipeline,archive,archivePipeline",
        "pipeline,delete,deletePipeline",
        "agent,revoke,revokeAgent",
        "agent,remove,removeAgent",
        "connection,delete,deleteConnection"
    })
    void aDestructiveCommandNeedsAYes(String noun, String verb, String routeId) {
        Route<?, ?> route = Routes.all().stream()
                .filter(each -> each.id().equals(routeId))
                .findFirst()
                .orElseThrow();
        appliance.on(Routes.PIPELINE_STATUS, STREAMING);
        appliance.on(TopologyRoutes.LIST_PAIRS, new PairList(List.of()));
        AgentView revoked = new AgentView(
                "x",
                AgentView.Standing.REVOKED,
                Presence.OFFLINE,
                "h",
                "1",
                VersionState.CURRENT,
                "AB",
                Instant.EPOCH,
                null,
                List.of(),
                List.of(),
                null,
                null);
        appliance.on(
                route,
                Stream.of(new Empty(), STREAMING, revoked)
                        .filter(route.response()::isInstance)
                        .toArray());

        assertThat(user.run(noun, verb, "x").err()).endsWith("[NOT_CONFIRMED]\n");
        assertThat(user.answering(List.of("n"), noun, verb, "x").exit()).isEqualTo(1);
        assertThat(appliance.requests(route)).isEmpty();
        assertThat(user.run(noun, verb, "x", "--yes").exit()).isZero();
        assertThat(user.answering(List.of("y"), noun, verb, "x").exit()).isZero();
        assertThat(appliance.requests(route)).hasSize(2);
    }

    @Test
    void pauseNeverAsks() {
        appliance.on(Routes.PAUSE_PIPELINE, status(PipelineState.PAUSED));

        assertThat(user.run("pipeline", "pause", "copy")).isEqualTo(new Outcome(0, "Paused pipeline copy.\n", ""));
        assertThat(user.run("pipeline", "pause", "copy", "--yes", "--force").exit())
                .isZero();
        assertThat(appliance.requests(Routes.PAUSE_PIPELINE))
                .containsExactly(new HaltRequest(false), new HaltRequest(true));
    }

    @Test
    void aMoveThatCostsTheLoadSaysSoAndAsksBeforeItIsMade() {
        ApplyResult costly = new ApplyResult(List.of(), List.of(BROKEN), List.of());
        Fault unconfirmed = ApplianceFault.CHANGE_NOT_CONFIRMED.fault("It broke.");
        appliance.on(Routes.MOVE_PIPELINE, unconfirmed, costly, unconfirmed, costly);

        Outcome script = user.run("pipeline", "move", "copy", "--agent", "b");
        assertThat(script.exit()).isEqualTo(1);
        assertThat(script.err())
                .startsWith("warning: It broke. Mend it. [LATER_CODE]")
                .contains("--yes");
        assertThat(appliance.requests(Routes.MOVE_PIPELINE)).doesNotContain(new MoveRequest("b", false, true));

        assertThat(user.answering(List.of("y"), "pipeline", "move", "copy", "--agent", "b")
                        .exit())
                .isZero();
        assertThat(appliance.requests(Routes.MOVE_PIPELINE)).endsWith(new MoveRequest("b", false, true));
    }

    @Test
    void aStartSaysItsConsequencesBeforeItAsks() {
        PipelinePlan plan = new PipelinePlan(List.of(ORDERS), List.of(), List.of(), null, List.of(BROKEN));
        appliance.on(Routes.START_PIPELINE, new StartResult(StartResult.Outcome.NEEDS_CONFIRMATION, plan, LOADING));

        Outcome outcome = user.run("pipeline", "start", "copy");

        assertThat(outcome.err()).startsWith("warning: It broke.").contains("begins a new load");
        assertThat(appliance.requests(Routes.START_PIPELINE)).containsExactly(new StartRequest(false));
    }
}
