package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Json;
import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.AgentView.Presence;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineHistory;
import dev.tailrace.api.pipelines.PipelineList;
import dev.tailrace.api.pipelines.PipelineLog;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.cli.User.Outcome;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class WatchingTest extends ScriptedCommands {
    @Test
    void listsPipelinesAsATableOrAnArray() throws IOException {
        List<PipelineSummary> listed = List.of(PipelineSummary.of(LOADING), PipelineSummary.of(STREAMING));
        appliance.on(Routes.LIST_PIPELINES, new PipelineList(listed));

        assertThat(user.run("pipeline", "list")).isEqualTo(new Outcome(0, """
                NAME  STATE         LAG  SOURCE  TARGETS    AGENT   FAULT
                copy  loading 42%     -  shop    reporting  edge-1  -
                copy  streaming    1.5s  shop    reporting  edge-1  -
                """, ""));
        assertThat(Json.MAPPER.readValue(
                        user.run("pipeline", "list", "-o", "json").out(), PipelineSummary[].class))
                .containsExactlyElementsOf(listed);
    }

    @Test
    void statusShowsTheLoadAndIsTheWireRecordInJson() throws IOException {
        appliance.on(Routes.PIPELINE_STATUS, LOADING);

        assertThat(user.run("pipeline", "status", "copy").out())
                .contains("42%, 120,000 rows/s, 1m20s left, 3 of 10 tables", "public.orders  reporting  loading")
                .contains("Lag goal     1m30s\n", "Queries      1.5/s on the source\n");
        assertThat(Json.MAPPER.readValue(
                        user.run("pipeline", "status", "copy", "-o", "json").out(), PipelineStatus.class))
                .isEqualTo(LOADING);
    }

    @Test
    void statusShowsTheFirstFaultOfARunOfRestartsBeforeTheCurrentOne() {
        appliance.on(
                Routes.PIPELINE_STATUS,
                new PipelineStatus(
                        "copy",
                        PipelineState.RESTARTING,
                        new Fault("B", "Refused.", "Start it."),
                        new Fault("A", "Cut.", "Look at the network."),
                        STREAMING.spec(),
                        Presence.ONLINE,
                        null,
                        null,
                        List.of()));

        assertThat(user.run("pipeline", "status", "copy").out().lines())
                .containsSequence(
                        "First fault  Cut. [A]",
                        "Remedy       Look at the network.",
                        "Fault        Refused. [B]",
                        "Remedy       Start it.");
    }

    @Test
    void aPausedPipelineShowsWhereItsLogIsHeading() {
        Fault warning = new Fault("LOG_LIMIT_NEAR", "It holds much.", "Start it.");
        var log = new SourceLog(3L << 29, true, 2L << 30, 10_830L, false);
        var progress = new PipelineProgress(null, null, 2048, 1L << 30, log, List.of(), 0, List.of(warning));
        var paused = new PipelineStatus(
                "copy", PipelineState.PAUSED, null, null, STREAMING.spec(), Presence.ONLINE, null, progress, List.of());
        appliance.on(Routes.PIPELINE_STATUS, paused);
        appliance.on(Routes.LIST_PIPELINES, new PipelineList(List.of(PipelineSummary.of(paused))));

        assertThat(user.run("pipeline", "status", "copy").out().lines())
                .containsSequence("Warning      It holds much. [LOG_LIMIT_NEAR]", "Remedy       Start it.")
                .containsSequence(
                        "Log held     1.5 GiB (limit 2.0 GiB, about 3h left)", "Spool        2.0 KiB (limit 1.0 GiB)");
        assertThat(user.run("pipeline", "list").out()).contains("LOG_LIMIT_NEAR");
    }

    @Test
    void historyListsTheHourOrTheDay() throws IOException {
        var first = new PipelineHistory.Sample(Instant.EPOCH, null, 120_000);
        var second = new PipelineHistory.Sample(Instant.ofEpochSecond(10), 1500L, 20);
        var whole = new PipelineHistory.Sample(Instant.EPOCH, 1500L, 60_010);
        appliance.on(Routes.PIPELINE_HISTORY, new PipelineHistory(List.of(first, second), List.of(whole)));

        assertThat(user.run("pipeline", "history", "copy").out().lines())
                .containsExactly(
                        "TIME                  WORST LAG  CHANGES/S",
                        "1970-01-01T00:00:00Z          -    120,000",
                        "1970-01-01T00:00:10Z       1.5s         20");
        String day =
                user.run("pipeline", "history", "copy", "--day", "-o", "json").out();
        assertThat(Json.MAPPER.readValue(day, PipelineHistory.Sample[].class)).containsExactly(whole);
    }

    @Test
    void anEmptyHistorySaysWhy() {
        appliance.on(Routes.PIPELINE_HISTORY, new PipelineHistory(List.of(), List.of()));

        assertThat(user.run("pipeline", "history", "copy"))
                .isEqualTo(new Outcome(0, "", "Pipeline copy has not been seen running in the last hour.\n"));
    }

    @Test
    void watchingFromAScriptPrintsALineForEachChange() {
        appliance.on(Routes.PIPELINE_STATUS, LOADING, LOADING, STREAMING, ApplianceFault.NOT_FOUND.fault("Gone."));

        assertThat(user.run("pipeline", "status", "copy", "--watch").out()).isEqualTo("""
                loading 42%, 120,000 rows/s, 1m20s left, 3 of 10 tables
                streaming, lag 1.5s, 20 changes/s
                """);
    }

    @Test
    void followingALogPrintsEachEntryOnceAndEscaped() {
        LogEntry old = new LogEntry(Instant.EPOCH, LogEntry.Level.INFO, "old");
        LogEntry first = new LogEntry(Instant.EPOCH, LogEntry.Level.INFO, "first");
        LogEntry second = new LogEntry(Instant.EPOCH, LogEntry.Level.WARNING, "a\u001b[2J\nb");
        appliance.on(
                Routes.PIPELINE_LOG,
                new PipelineLog(List.of(old, first)),
                new PipelineLog(List.of(first, second)),
                BROKEN);

        assertThat(user.run("pipeline", "logs", "copy", "--tail", "1", "--follow")
                        .out())
                .isEqualTo("""
                1970-01-01T00:00:00Z  info     first
                1970-01-01T00:00:00Z  warning  a\\u001b[2J\\nb
                """);
    }
}
