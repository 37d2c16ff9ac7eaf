package dev.tailrace.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Json;
import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.CatchUp;
import dev.tailrace.api.pipelines.CatchUpRequest;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineHistory;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.sessions.SignIn;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.PipelineReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportsTest extends RunningAppliance {
    @Test
    void theListDoesNotGrowWithAPipelinesTablesAndHoldsNoSpecToSaveBack() {
        streaming();
        PipelineSpec copy = status().spec();
        List<String> tables = IntStream.range(0, 10_000)
                .mapToObj(number -> "public.t" + number)
                .toList();
        var wide = new PipelineSpec("wide", copy.agent(), copy.source(), tables, copy.targets(), null, 45);
        admin.call(Routes.APPLY, new ApplyRequest(new Configuration(List.of(), List.of(wide)), false));

        PipelineSummary listed = admin.call(Routes.LIST_PIPELINES).pipelines().get(1);

        assertThat(listed)
                .extracting(
                        PipelineSummary::name,
                        PipelineSummary::agent,
                        PipelineSummary::source,
                        PipelineSummary::targets,
                        PipelineSummary::lagGoalMillis)
                .containsExactly("wide", copy.agent(), "shop", List.of("reporting"), 45_000L);
        assertThat(Json.MAPPER.valueToTree(listed).toString())
                .hasSizeLessThan(500)
                .doesNotContain("spec", "tables");
        assertThat(admin.on(Routes.PIPELINE_STATUS, "wide").spec()).isEqualTo(wide);
    }

    @Test
    void stateAndFaultSurviveARestartAndProgressWaitsForTheNextReport() {
        ScriptedAgent edge = streaming();
        Assignment assignment = edge.assignment();
        Fault cut = ConnectionFault.CONNECTION_CUT.fault("Cut.");
        var table = new TableProgress(Samples.ORDERS, TableProgress.State.IN_STEP, 100, 5);
        var progress = new PipelineProgress(
                "0/16",
                null,
                0,
                0,
                null,
                List.of(new TargetProgress("reporting", "0/16", 0L, 9, 1, null, List.of(table))),
                1.5,
                List.of());

        edge.report(new PipelineReport(
                assignment.pipeline().id(),
                assignment.command(),
                PipelineState.RESTARTING,
                cut,
                null,
                progress,
                List.of()));
        assertThat(status().progress()).isEqualTo(progress);
        assertThat(admin.call(Routes.LIST_PIPELINES)
                        .pipelines()
                        .get(0)
                        .progress()
                        .targets())
                .containsExactly(new TargetProgress("reporting", "0/16", 0L, 9, 1, null, List.of()));
        assertThat(admin.call(Routes.LIST_PIPELINES)
                        .pipelines()
                        .get(0)
                        .progress()
                        .sourceQueriesPerSecond())
                .isEqualTo(1.5);

        restart();
        assertThat(status())
                .isEqualTo(new PipelineStatus(
                        "copy",
                        PipelineState.RESTARTING,
                        cut,
                        null,
                        assignment.pipeline().spec(),
                        AgentView.Presence.ONLINE,
                        now.get(),
                        null,
                        List.of()));
        assertThat(edge.assignment()).isEqualTo(assignment);
    }

    @Test
    void theFirstFaultIsTheOneThatTheAgentNamesAndOutlastsARestart() {
        ScriptedAgent edge = streaming();
        Assignment assignment = edge.assignment();
        Fault cut = ConnectionFault.CONNECTION_CUT.fault("Cut.");
        Fault refused = ConnectionFault.CONNECTION_REFUSED.fault("Refused.");

        edge.report(assignment, PipelineState.DEGRADED, refused);
        assertThat(status().firstFault()).isNull();
        edge.report(new PipelineReport(
                assignment.pipeline().id(),
                assignment.command(),
                PipelineState.DEGRADED,
                refused,
                cut,
                null,
                List.of()));
        restart();
        assertThat(status())
                .extracting(PipelineStatus::firstFault, PipelineStatus::fault)
                .containsExactly(cut, refused);

        edge.report(assignment, PipelineState.STREAMING);
        assertThat(status().firstFault()).isNull();
    }

    @Test
    void aWaitGoesOnWhileATargetIsAway() {
        ScriptedAgent edge = streaming();
        Fault refused = ConnectionFault.CONNECTION_REFUSED.fault("Refused.");
        edge.report(edge.assignment(), PipelineState.DEGRADED, refused);

        var turn = admin.begin(Routes.AWAIT_CATCH_UP, "copy", new CatchUpRequest(null, 100));
        edge.answer(new JobResult.Awaited(false, "0/10"));

        assertThat(Client.result(turn))
                .extracting(CatchUp::reached, CatchUp::mark)
                .containsExactly(false, "0/10");
        assertThat(Client.result(turn).status().fault()).isEqualTo(refused);
    }

    @Test
    void anAgentThatReturnsAfterADayWithoutTheApplianceFindsAllAsItWas() {
        ScriptedAgent edge = streaming();
        Assignment before = edge.assignment();

        appliance.close();
        pass(Duration.ofHours(25));
        restart();

        assertThat(edge.assignment()).isEqualTo(before);
        edge.report(before, PipelineState.STREAMING);
        admin = stranger.withToken(stranger.call(Routes.SIGN_IN, new SignIn(ADMIN, ADMIN_PASSWORD))
                .token()
                .reveal());
        assertThat(status())
                .extracting(PipelineStatus::state, PipelineStatus::agentPresence)
                .containsExactly(PipelineState.STREAMING, AgentView.Presence.ONLINE);
    }

    @Test
    void aStrayReportOfAStopDoesNotFreeARunningPipeline() {
        ScriptedAgent edge = streaming();
        Assignment assignment = edge.assignment();

        edge.report(assignment, PipelineState.STOPPED);
        Client.refused(
                ApplianceFault.PIPELINE_HOLDS_LOAD,
                () -> apply(Samples.connection("reporting", Map.of("host", "elsewhere"), Samples.PASSWORD)));
        edge.report(assignment, PipelineState.STREAMING);
        assertThat(status().state()).isEqualTo(PipelineState.STREAMING);
    }

    @Test
    void theLogSaysWhoDidWhatAndTakesARepeatedReportOnce() {
        ScriptedAgent edge = streaming();
        PipelineReport report = logging(edge.assignment(), List.of("Load done."));

        edge.report(report);
        edge.report(report);
        admin.call(Routes.PAUSE_PIPELINE, "copy", new HaltRequest(true));
        assertThat(messages())
                .containsExactly(
                        "Created by admin@example.com.",
                        "Started by admin@example.com.",
                        "Load done.",
                        "Pause forced by admin@example.com, without waiting for the agent.");
    }

    @Test
    void theLogKeepsItsLatestThousandEntries() {
        ScriptedAgent edge = streaming();

        edge.report(logging(
                edge.assignment(),
                IntStream.range(0, 1200).mapToObj(Integer::toString).toList()));
        edge.report(logging(edge.assignment(), List.of("x".repeat(10_000))));
        assertThat(messages()).hasSize(1000).startsWith("201").endsWith("1199", "x".repeat(4000) + "...");
    }

    @Test
    void ratesAreListedAndTheHistorySurvivesARestartButNotItsPipeline() {
        ScriptedAgent edge = streaming();
        Assignment assignment = edge.assignment();
        var target = new TargetProgress("reporting", "0/16", 250L, 9, 40, null, List.of());
        var progress = new PipelineProgress("0/16", null, 0, 0, null, List.of(target), 0, List.of());
        edge.report(new PipelineReport(
                assignment.pipeline().id(),
                assignment.command(),
                PipelineState.STREAMING,
                null,
                null,
                progress,
                List.of()));
        assertThat(admin.call(Routes.LIST_PIPELINES).pipelines().get(0).recentRates())
                .containsExactly(40L);

        restart();
        long second = now.get().getEpochSecond();
        assertThat(admin.on(Routes.PIPELINE_HISTORY, "copy"))
                .isEqualTo(new PipelineHistory(
                        List.of(new PipelineHistory.Sample(Instant.ofEpochSecond(second - second % 10), 250L, 40)),
                        List.of(new PipelineHistory.Sample(Instant.ofEpochSecond(second - second % 300), 250L, 40))));

        admin.call(Routes.DELETE_PIPELINE, "copy", new HaltRequest(true));
        Client.refused(ApplianceFault.NOT_FOUND, () -> admin.on(Routes.PIPELINE_HISTORY, "copy"));
        apply(Samples.shop());
        assertThat(admin.on(Routes.PIPELINE_HISTORY, "copy")).isEqualTo(new PipelineHistory(List.of(), List.of()));
    }

    private PipelineReport logging(Assignment assignment, List<String> messages) {
        List<LogEntry> log = messages.stream()
                .map(message -> new LogEntry(now.get(), LogEntry.Level.INFO, message))
                .toList();
        return new PipelineReport(
                assignment.pipeline().id(), assignment.command(), PipelineState.STREAMING, null, null, null, log);
    }

    private List<String> messages() {
        return admin.on(Routes.PIPELINE_LOG, "copy").entries().stream()
                .map(LogEntry::message)
                .toList();
    }
}
