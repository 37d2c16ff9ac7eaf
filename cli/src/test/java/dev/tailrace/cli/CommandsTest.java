package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Empty;
import dev.tailrace.api.Json;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.agents.AgentView.Presence;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.connections.TestReport;
import dev.tailrace.api.connections.TestRequest;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.CatchUp;
import dev.tailrace.api.pipelines.CatchUpRequest;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.LoadProgress;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.MoveRequest;
import dev.tailrace.api.pipelines.PipelineHistory;
import dev.tailrace.api.pipelines.PipelineList;
import dev.tailrace.api.pipelines.PipelineLog;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.tables.TableList;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.cli.User.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class CommandsTest {
    private static final TableName ORDERS = new TableName("public", "orders");
    private static final Fault BROKEN = new Fault("LATER_CODE", "It broke.", "Mend it.");
    private static final Fault AWAY = ClientFault.APPLIANCE_UNREACHABLE.fault("It is stopping.");
    private static final PipelineStatus STREAMING = status(PipelineState.STREAMING);
    private static final PipelineStatus LOADING = new PipelineStatus(
            "copy",
            PipelineState.LOADING,
            null,
            null,
            STREAMING.spec(),
            Presence.ONLINE,
            null,
            progress(new TargetProgress(
                    "reporting",
                    null,
                    null,
                    0,
                    0,
                    new LoadProgress(42, 3, 10, 5000, 120_000, 80L),
                    List.of(new TableProgress(ORDERS, TableProgress.State.LOADING, 42, 5000)))),
            List.of(90_000L, 120_000L));

    private static StandIn appliance;
    private User user;

    @BeforeAll
    static void listen(@TempDir Path folder) throws Exception {
        appliance = new StandIn(folder);
    }

    @AfterAll
    static void close() {
        appliance.close();
    }

    @BeforeEach
    void signIn(@TempDir Path folder) {
        user = appliance.newUser(folder);
    }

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
        AgentView revoked = new AgentView(
                "x", AgentView.Standing.REVOKED, Presence.OFFLINE, "h", "1", "AB", null, List.of(), List.of());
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
    void waitKeepsItsMarkThroughRestartsAndAnAbsentAppliance() {
        appliance.on(
                Routes.AWAIT_CATCH_UP,
                new CatchUp(false, null, status(PipelineState.QUEUED)),
                new CatchUp(false, "0/10", LOADING),
                AWAY,
                new CatchUp(false, null, status(PipelineState.RESTARTING)),
                new CatchUp(true, "0/10", STREAMING));

        Outcome outcome = user.run("pipeline", "wait", "copy", "--caught-up", "--timeout", "1m30s");

        assertThat(outcome)
                .isEqualTo(new Outcome(0, "Pipeline copy has caught up.\n", "It is stopping. Trying again.\n"));
        assertThat(appliance.requests(Routes.AWAIT_CATCH_UP))
                .map(request -> ((CatchUpRequest) request).mark())
                .containsExactly(null, null, "0/10", "0/10", "0/10");
    }

    @ParameterizedTest
    @CsvSource({
        "FAILED,error: Pipeline copy has failed. It broke. Mend it. [LATER_CODE]",
        "PAUSED,error: Pipeline copy is paused.",
        "CREATED,error: Pipeline copy has not been started."
    })
    void waitFailsAtOnceWhenThePipelineWillNotGoOn(PipelineState state, String error) {
        appliance.on(Routes.AWAIT_CATCH_UP, new CatchUp(false, null, status(state)));

        Outcome outcome = user.run("pipeline", "wait", "copy", "--caught-up");

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).startsWith(error);
        assertThat(appliance.requests(Routes.AWAIT_CATCH_UP)).hasSize(1);
    }

    @Test
    void waitGoesOnWhileATargetIsAway() {
        PipelineStatus degraded = new PipelineStatus(
                "copy",
                PipelineState.DEGRADED,
                BROKEN,
                null,
                LOADING.spec(),
                AgentView.Presence.ONLINE,
                null,
                null,
                List.of());
        appliance.on(Routes.AWAIT_CATCH_UP, new CatchUp(false, "0/10", degraded), new CatchUp(true, "0/10", LOADING));

        assertThat(user.run("pipeline", "wait", "copy", "--caught-up").exit()).isZero();
        assertThat(appliance.requests(Routes.AWAIT_CATCH_UP)).hasSize(2);
    }

    @Test
    void aMoveThatCostsTheLoadSaysSoAndAsksBeforeItIsMade() {
        ApplyResult costly = new ApplyResult(List.of(), List.of(BROKEN));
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

    @Test
    void waitExitsWithFourWhenTheTimeRunsOut() {
        appliance.on(Routes.AWAIT_CATCH_UP, new CatchUp(false, "0/10", LOADING));

        Outcome outcome = user.run("pipeline", "wait", "copy", "--caught-up", "--timeout", "300ms");

        assertThat(outcome.exit()).isEqualTo(4);
        assertThat(outcome.err()).startsWith("error: Pipeline copy has not caught up after 300ms. It is loading 42%");
    }

    @Test
    void aConnectionTestIsAChecklistThatFailsTheCommand() {
        List<Check> checks = List.of(
                Check.passed("login", "as replicator"),
                Check.failed("wal_level", BROKEN, "ALTER SYSTEM SET wal_level = logical"));
        appliance.on(Routes.TEST_CONNECTION, new TestReport("shop", "edge-2", List.of(Role.TARGET), false, checks));

        Outcome outcome = user.run("connection", "test", "shop", "--as", "target", "--agent", "edge-2");

        assertThat(outcome.out()).isEqualTo("""
                Connection shop as target, from agent edge-2:
                ok    login: as replicator
                FAIL  wal_level: It broke.
                      Mend it. [LATER_CODE]
                          ALTER SYSTEM SET wal_level = logical;
                """);
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(appliance.requests(Routes.TEST_CONNECTION)).containsExactly(new TestRequest("edge-2", Role.TARGET));
    }

    @Test
    void tablesLineUpWithWideAndControlCharacters() throws IOException {
        List<TableSummary> tables = Stream.of("注文", "e\u0301", "a\u009b\u202e")
                .map(name -> new TableSummary(new TableName("s", name), 1200, null))
                .toList();
        appliance.on(Routes.LIST_TABLES, new TableList(tables));

        assertThat(user.run("connection", "tables", "shop").out().lines())
                .containsExactly(
                        "TABLE            ESTIMATED ROWS  REPLICABLE",
                        "s.注文                    1,200  yes",
                        "s.e\u0301                       1,200  yes",
                        "s.a\\u009b\\u202e           1,200  yes");
        String json = user.run("connection", "tables", "shop", "-o", "json").out();
        assertThat(json).doesNotContain("\u009b");
        assertThat(Json.MAPPER.readValue(json, TableSummary[].class)).containsExactlyElementsOf(tables);
    }

    private static StartResult start(StartResult.Outcome outcome) {
        PipelinePlan.TargetPlan target =
                new PipelinePlan.TargetPlan("reporting", List.of(), List.of(), List.of(ORDERS), 0, null);
        return new StartResult(outcome, new PipelinePlan(List.of(ORDERS), List.of(), List.of(target)), LOADING);
    }

    private static PipelineStatus status(PipelineState state) {
        PipelineSpec spec = new PipelineSpec(
                "copy",
                "edge-1",
                new PipelineSpec.SourceSpec("shop", null),
                List.of("public.*"),
                List.of(new PipelineSpec.TargetSpec("reporting", null)),
                null,
                90);
        return new PipelineStatus(
                "copy",
                state,
                state == PipelineState.FAILED ? BROKEN : null,
                null,
                spec,
                Presence.ONLINE,
                null,
                progress(new TargetProgress("reporting", "0/8", 1500L, 7, 20, null, List.of())),
                List.of());
    }

    private static PipelineProgress progress(TargetProgress target) {
        return new PipelineProgress("0/8", null, 0, 0, null, List.of(target), 1.5, List.of());
    }
}
