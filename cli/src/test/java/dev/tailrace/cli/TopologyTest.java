package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.CutoverRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Json;
import dev.tailrace.api.Routes;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.agents.AgentList;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.agents.AgentView.Presence;
import dev.tailrace.api.cutover.Cutover;
import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.cutover.CutoverStep;
import dev.tailrace.api.cutover.LastCutover;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pairs.PairList;
import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.api.pipelines.PipelineList;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.relay.LinkTest;
import dev.tailrace.api.relay.LinkTestRequest;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.api.releases.VersionState;
import dev.tailrace.api.reverse.ConflictCounts;
import dev.tailrace.api.reverse.Counterpart;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.reverse.ReverseRequest;
import dev.tailrace.cli.User.Outcome;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Standbys, relays and the way back. */
class TopologyTest extends ScriptedCommands {
    private static final PairView READY = new PairView("edge-1", "edge-2", 90, List.of(), null);
    private static final PairView LACKING = new PairView("edge-1", "edge-2", 30, List.of(BROKEN), null);
    private static final RelayProgress LINKED =
            new RelayProgress(null, 2048, 1L << 30, 3L << 19, 10L << 20, 42L << 20, null, List.of(), null);
    private static final CutoverRequest WITH_A_WAY_BACK = new CutoverRequest(false, false, List.of(), null, null, true);
    private static final Reverse LATEST = new Reverse("copy", Reverse.Conflicts.LATEST_COMMIT, null);
    private static final PipelineSpec BACK = new PipelineSpec(
                    "copy-back",
                    "edge-1",
                    new PipelineSpec.SourceSpec("reporting", null),
                    List.of("public.*"),
                    List.of(new PipelineSpec.TargetSpec("shop", null)),
                    null,
                    null)
            .withReverse(LATEST);

    @Test
    void pairingSaysWhetherTheStandbyIsReadyAndIfNotWhy() {
        appliance.on(TopologyRoutes.PAIR, READY, LACKING);

        assertThat(run("agent pair edge-1 edge-2 --takeover-after 1m30s")).isEqualTo(new Outcome(0, """
                Agent edge-2 stands by for edge-1, and takes over after 1m30s of silence.
                Standby edge-2 is ready.
                """, ""));
        assertThat(run("agent pair edge-1 edge-2").out())
                .endsWith("Standby edge-2 is not ready:\n  It broke. Mend it. [LATER_CODE]\n");
        assertThat(appliance.requests(TopologyRoutes.PAIR))
                .containsExactly(new PairRequest("edge-2", 90), new PairRequest("edge-2", null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "agent pair a b --takeover-after 4s",
                "agent pair a b --takeover-after 5500ms",
                "agent pair a b --takeover-after 999999999d",
                "agent relay far-1",
                "agent relay far-1 --off --address far",
                "pipeline reverse copy --conflicts shop",
                "pipeline reverse copy --conflicts latest-commit --prefer shop",
                "pipeline reverse copy -o json",
                "pipeline cutover copy --reverse --last"
            })
    void whatContradictsItselfOrIsOutOfRangeIsWrongUsage(String command) {
        Outcome outcome = run(command);

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).endsWith("[WRONG_USAGE]\n");
    }

    @Test
    void pairsAreListedWithTheirLastTakeoverAndWhatStandsInTheWay() throws IOException {
        var takeover = new PairView.Takeover(Instant.EPOCH, "b", "a", "It fell silent.");
        List<PairView> pairs = List.of(new PairView("a", "b", 5, List.of(), takeover), LACKING);
        appliance.on(TopologyRoutes.LIST_PAIRS, new PairList(pairs));

        assertThat(run("agent pairs").out())
                .containsPattern("a +b +yes +5s +\\w+ ago, from b. It fell silent.\n")
                .containsPattern("edge-1 +edge-2 +no +30s +-\n")
                .endsWith("\n\nStandby edge-2 is not ready:\n  It broke. Mend it. [LATER_CODE]\n");
        assertThat(Json.MAPPER.readValue(run("agent pairs -o json").out(), PairView[].class))
                .containsExactlyElementsOf(pairs);
    }

    @Test
    void endingAPairNeedsAYesAndAPair() {
        appliance.on(TopologyRoutes.LIST_PAIRS, new PairList(List.of(READY)));
        appliance.on(TopologyRoutes.UNPAIR, new Empty());

        assertThat(run("agent unpair edge-2").err()).contains("leaves agent edge-1 with no standby", "[NOT_CONFIRMED]");
        assertThat(run("agent unpair edge-3 --yes").err()).endsWith("[NOT_FOUND]\n");
        assertThat(appliance.requests(TopologyRoutes.UNPAIR)).isEmpty();

        assertThat(run("agent unpair edge-2 --yes").exit()).isZero();
        assertThat(appliance.requests(TopologyRoutes.UNPAIR)).hasSize(1);
    }

    @Test
    void aTakeoverAsksAPersonButNotAScript() {
        appliance.on(TopologyRoutes.TAKE_OVER, new PairView("edge-2", "edge-1", 30, List.of(), null));

        assertThat(user.answering(List.of("n"), "agent", "take-over", "edge-2").exit())
                .isEqualTo(1);
        assertThat(appliance.requests(TopologyRoutes.TAKE_OVER)).isEmpty();
        assertThat(run("agent take-over edge-2"))
                .isEqualTo(new Outcome(0, "Agent edge-2 has taken over, and edge-1 is its standby.\n", ""));
    }

    @Test
    void revokingSaysWhatBecomesOfThePairAndOfWhatTheAgentCaptured() {
        appliance.on(TopologyRoutes.LIST_PAIRS, new PairList(List.of(READY)));
        appliance.on(Routes.REVOKE_AGENT, agent("near-1", null, null));
        listing(relayed(Presence.OFFLINE, null));

        assertThat(run("agent revoke edge-1").err()).contains("hands its pipelines to edge-2");
        assertThat(run("agent revoke edge-2").err()).contains("leaves edge-1 with no standby");
        assertThat(run("agent revoke near-1 --yes").err()).endsWith("apply pipeline copy with another source.agent\n");
    }

    @Test
    void agentsAreListedWithTheirRolesAndRelayAddresses() {
        appliance.on(TopologyRoutes.LIST_PAIRS, new PairList(List.of(LACKING)));
        appliance.on(
                Routes.LIST_AGENTS,
                new AgentList(List.of(agent("edge-1", "far:7420", BROKEN), agent("edge-2", null, null))));

        Outcome outcome = run("agent list");

        assertThat(outcome.out())
                .containsPattern("edge-1 .* primary +far:7420 +copy\n")
                .containsPattern("edge-2 .* standby for edge-1 \\(not ready\\) +- ");
        assertThat(outcome.err()).isEqualTo("warning: edge-1 takes no relays. It broke. Mend it. [LATER_CODE]\n");
    }

    @Test
    void aLinkTestFailsAtTheStepThatDid() throws IOException {
        Check name = Check.passed("Name", "192.0.2.30");
        var failed = new LinkTest("far:7420", List.of(name, Check.failed("TCP", BROKEN)));
        appliance.on(TopologyRoutes.TEST_LINK, new LinkTest("far:7420", List.of(name)), failed);

        assertThat(run("agent test-link edge-1 far-1").exit()).isZero();
        Outcome text = run("agent test-link edge-1 far-1");
        Outcome json = run("agent test-link edge-1 far-1 -o json");

        assertThat(text.out()).isEqualTo("""
                From agent edge-1 to far-1 at far:7420:
                ok    Name: 192.0.2.30
                FAIL  TCP: It broke.
                      Mend it. [LATER_CODE]
                """);
        assertThat(Json.MAPPER.readValue(json.out(), LinkTest.class)).isEqualTo(failed);
        assertThat(List.of(text.exit(), json.exit())).containsOnly(1);
        assertThat(appliance.requests(TopologyRoutes.TEST_LINK)).containsOnly(new LinkTestRequest("far-1"));
    }

    @Test
    void aRelayShowsItsSpoolItsWireAndItsBacklog() {
        listing(relayed(Presence.ONLINE, LINKED));

        assertThat(run("pipeline status copy").out()).contains("""

                Capture agent  near-1
                Link           up, to far:7420
                Capture spool  2.0 KiB (limit 1.0 GiB)
                Wire rate      1.5 MiB/s
                Sent           10.0 MiB (compressed 4.2:1)
                Apply backlog  512 B
                """);
        assertThat(run("pipeline list").out()).endsWith("""

                RELAYED  CAPTURE AGENT  LINK  CAPTURE SPOOL  WIRE RATE  COMPRESSED  APPLY BACKLOG  FAULT
                copy     near-1         up          2.0 KiB  1.5 MiB/s       4.2:1          512 B  -
                """);
    }

    @Test
    void aLinkIsDownWithItsFaultAndUnknownWithoutItsAgent() {
        listing(relayed(Presence.ONLINE, new RelayProgress(BROKEN, 0, 0, 0, 0, 0, null, List.of(), null)));
        assertThat(run("pipeline status copy").out().lines())
                .containsSequence(
                        "Link           down, to far:7420",
                        "Link fault     It broke. [LATER_CODE]",
                        "Remedy         Mend it.")
                .contains("Sent           0 B");
        assertThat(run("pipeline list").out()).containsPattern("near-1 +down .* LATER_CODE\n");

        listing(relayed(Presence.OFFLINE, LINKED));
        assertThat(run("pipeline list").out()).containsPattern("near-1 \\(offline\\) +unknown ");
    }

    @Test
    void bothDirectionsShowThePolicyAndTheConflictsOnEachSide() {
        var here = new ConflictCounts(1, 2000, 3, 4, null, "tailrace.conflicts");
        var there = new ConflictCounts(5, 6, 7, 8, null, "tailrace_conflicts");
        var policy = new Reverse("copy", Reverse.Conflicts.PREFERRED_SIDE, "shop");
        listing(streaming(here, null, new Counterpart("copy-back", PipelineState.PAUSED, policy, true, there)));

        assertThat(run("pipeline status copy").out()).contains("""

                Way back     copy-back (paused)
                Directions   both
                Conflicts    shop wins

                CONFLICTS ON  BOTH INSERTED  BOTH UPDATED  UPDATE/DELETE  WON THERE  LAST   RECORDED IN
                reporting                 1         2,000              3          4  never  tailrace.conflicts
                shop                      5             6              7          8  never  tailrace_conflicts
                """);
        assertThat(run("pipeline list").out())
                .containsPattern("\ncopy +copy-back \\(paused\\) +both +shop wins +2,004 +tailrace.conflicts\n");
    }

    @Test
    void aWayBackNamesThePipelineThatItReverses() {
        var oneWay = new Reverse("out", null, null);
        listing(streaming(null, null, new Counterpart("out", PipelineState.STOPPED, oneWay, false, null)));

        assertThat(run("pipeline status copy").out())
                .contains("Way back of  out (stopped)\nDirections   one at a time\n")
                .doesNotContainIgnoringCase("conflicts");
    }

    @Test
    void aReverseThatIsRefusedListsItsStatementsAndStartsWhenRunAgain() {
        var refusal = new PipelinePlan(List.of(), List.of(Check.failed("Rows", BROKEN, "ALTER TABLE t")), List.of());
        var plan = new PipelinePlan(List.of(ORDERS), List.of(), List.of());
        appliance.on(TopologyRoutes.REVERSE, BACK);
        appliance.on(
                Routes.START_PIPELINE,
                new StartResult(StartResult.Outcome.REFUSED, refusal, back(PipelineState.CREATED)),
                new StartResult(StartResult.Outcome.STARTED, plan, back(PipelineState.QUEUED)));

        Outcome refused = run("pipeline reverse copy --conflicts latest-commit");
        Outcome started = run("pipeline reverse copy --conflicts latest-commit --no-wait");

        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.err()).contains("ALTER TABLE t;\n", "Pipeline copy-back was not started");
        assertThat(started)
                .isEqualTo(new Outcome(
                        0,
                        """
                Pipeline copy-back leads from reporting back to shop.
                Started pipeline copy-back, following 1 table with no load.
                """,
                        "Write to reporting only once it streams: tailrace pipeline wait copy-back --caught-up\n"));
        assertThat(appliance.requests(TopologyRoutes.REVERSE))
                .containsOnly(new ReverseRequest(null, Reverse.Conflicts.LATEST_COMMIT, null, false));
    }

    @Test
    void aScriptGoesOnOnlyOnceTheReverseStreams() {
        appliance.on(TopologyRoutes.REVERSE, BACK);
        appliance.on(
                Routes.START_PIPELINE, new StartResult(StartResult.Outcome.STARTED, null, back(PipelineState.QUEUED)));
        appliance.on(Routes.PIPELINE_STATUS, back(PipelineState.QUEUED), back(PipelineState.STREAMING));

        assertThat(run("pipeline reverse copy").exit()).isZero();
        assertThat(appliance.requests(Routes.PIPELINE_STATUS)).hasSize(2);
    }

    @Test
    void onATerminalAReverseIsFollowedUntilItStreams() {
        appliance.on(TopologyRoutes.REVERSE, BACK);
        appliance.on(
                Routes.START_PIPELINE, new StartResult(StartResult.Outcome.RESUMED, null, back(PipelineState.QUEUED)));
        appliance.on(Routes.PIPELINE_STATUS, back(PipelineState.STREAMING));

        assertThat(user.answering(List.of(), "pipeline", "reverse", "copy").err())
                .containsSubsequence("\rqueued", "streaming\n");
    }

    @Test
    void aDryRunOfAReversePrintsItAsAFileAndStartsNothing() {
        appliance.on(TopologyRoutes.REVERSE, BACK);

        assertThat(run("pipeline reverse copy --name n --prefer shop --dry-run").out())
                .isEqualTo("""
                        pipelines:
                          - name: copy-back
                            agent: edge-1
                            reverse:
                              of: copy
                              conflicts: latest-commit
                            source:
                              connection: reporting
                            tables:
                              - "public.*"
                            targets:
                              - connection: shop
                        """);
        assertThat(appliance.requests(TopologyRoutes.REVERSE))
                .containsExactly(new ReverseRequest("n", Reverse.Conflicts.PREFERRED_SIDE, "shop", true));
        assertThat(appliance.requests(Routes.START_PIPELINE)).isEmpty();
    }

    @Test
    void stoppingAReversePromisesNoNewLoad() {
        appliance.on(Routes.PIPELINE_STATUS, back(PipelineState.STREAMING));

        assertThat(run("pipeline stop copy-back").err())
                .contains("What is written to reporting from then on is not carried back.")
                .doesNotContain("afresh");
    }

    @Test
    void aReverseThatTakesItsSidesOnTrustAsksFirst() {
        var plan = new PipelinePlan(List.of(ORDERS), List.of(), List.of(), null, List.of(BROKEN));
        appliance.on(TopologyRoutes.REVERSE, BACK);
        appliance.on(
                Routes.START_PIPELINE,
                new StartResult(StartResult.Outcome.NEEDS_CONFIRMATION, plan, back(PipelineState.CREATED)));

        assertThat(run("pipeline reverse copy").err())
                .contains("warning: It broke.", "copy-back has the consequences above.", "[NOT_CONFIRMED]");
        assertThat(appliance.requests(Routes.START_PIPELINE)).containsExactly(new StartRequest(false));
    }

    @Test
    void aCutOverNamesTheWayBackThatItLeaves() {
        appliance.on(CutoverRoutes.LAST, new LastCutover(null));
        appliance.on(CutoverRoutes.START, cutover());

        assertThat(run("pipeline cutover copy --reverse").err()).contains("changes the source", "[NOT_CONFIRMED]");
        assertThat(run("pipeline cutover copy --reverse --yes")).isEqualTo(new Outcome(0, """
                ok    Start the way back

                GO: pipeline copy is stopped, and the application can move. Pipeline copy-back carries its writes back.
                """, ""));
        assertThat(appliance.requests(CutoverRoutes.START)).containsExactly(WITH_A_WAY_BACK);
    }

    @Test
    void aCutOverWhoseWayBackFailsDoesNotSendTheApplicationToAStoppedSource() {
        appliance.on(CutoverRoutes.LAST, new LastCutover(cutover(BROKEN)));

        Outcome outcome = run("pipeline cutover copy --last");

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.out()).endsWith("is stopped, and has no way back yet. Write to neither side.\n");
    }

    /** One that has come as far as starting its way back. */
    private static Cutover cutover(Fault... reasons) {
        boolean go = reasons.length == 0;
        var step = new CutoverStep(
                CutoverStep.Kind.REVERSE, go ? CutoverStep.Outcome.PASSED : CutoverStep.Outcome.FAILED, "");
        return new Cutover(
                "1",
                go ? Cutover.State.GO : Cutover.State.NO_GO,
                WITH_A_WAY_BACK,
                "ada",
                Instant.EPOCH,
                Instant.EPOCH,
                List.of(step),
                List.of(),
                null,
                List.of(reasons),
                "copy-back");
    }

    private Outcome run(String command) {
        return user.run(command.split(" "));
    }

    private static void listing(PipelineStatus status) {
        appliance.on(Routes.PIPELINE_STATUS, status);
        appliance.on(Routes.LIST_PIPELINES, new PipelineList(List.of(PipelineSummary.of(status))));
    }

    private static PipelineStatus relayed(Presence presence, RelayProgress progress) {
        return streaming(null, new RelayStatus("near-1", presence, "far:7420", progress), null);
    }

    private static PipelineStatus streaming(ConflictCounts conflicts, RelayStatus relay, Counterpart counterpart) {
        return new PipelineStatus(
                "copy",
                PipelineState.STREAMING,
                null,
                null,
                STREAMING.spec(),
                Presence.ONLINE,
                null,
                new PipelineProgress(null, null, 0, 0, null, List.of(), 0, List.of(), 512, conflicts),
                List.of(),
                null,
                List.of(),
                null,
                relay,
                counterpart);
    }

    private static PipelineStatus back(PipelineState state) {
        return new PipelineStatus(BACK.name(), state, null, null, BACK, Presence.ONLINE, null, null, List.of());
    }

    private static AgentView agent(String name, String relayAddress, Fault relayFault) {
        return new AgentView(
                name,
                AgentView.Standing.APPROVED,
                Presence.ONLINE,
                "host",
                "1",
                VersionState.CURRENT,
                "AB",
                Instant.EPOCH,
                null,
                List.of(),
                List.of("copy"),
                relayAddress,
                relayFault);
    }
}
