package dev.tailrace.appliance.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.agents.AgentView.Presence;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCatalogue;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.PipelineWarning;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.releases.VersionState;
import dev.tailrace.appliance.agents.Fleet;
import dev.tailrace.appliance.agents.Pair;
import dev.tailrace.appliance.connections.PasswordKey;
import dev.tailrace.appliance.store.DataFolder;
import dev.tailrace.appliance.store.Store;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What raises an alert and what ends it, with a real store and a clock that is stepped. */
class RaisingTest {
    @TempDir
    static Path folder;

    private static DataFolder data;
    private static Store store;
    private static Deliveries deliveries;

    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private List<PipelineSummary> pipelines = List.of();
    private List<Fleet.Paired> pairs = List.of();
    private List<AgentView> agents = List.of();
    private Map<String, Instant> certificates = Map.of();
    private List<String> paused = List.of();
    private Alerts alerts;

    @BeforeAll
    static void open() {
        data = DataFolder.create(folder);
        PasswordKey.create(data);
        store = Store.create(data);
        deliveries = new Deliveries(store, new Channels(PasswordKey.open(data)), Clock.systemUTC());
    }

    @AfterAll
    static void close() {
        deliveries.close();
        store.close();
        data.close();
    }

    @BeforeEach
    void empty() {
        store.change(sql -> sql.update("DELETE FROM alerts"));
        start();
    }

    @ParameterizedTest
    @CsvSource({
        "DRIFT_FOUND, DRIFT CRITICAL, 0",
        "LOG_LIMIT_NEAR, LOG_HOLD WARNING, 0",
        "LOG_RELEASED, LOG_HOLD CRITICAL, 0",
        "LOG_UNGUARDED, LOG_HOLD WARNING, 60",
        "SPOOL_FULL, SPOOL CRITICAL, 60",
        "CAPTURE_STALLED, LAG WARNING, 60",
        "NOTHING_LANDS, LAG WARNING, 60",
        "TABLE_NOT_ADDED, FAULT WARNING, 0"
    })
    void eachWarningHasItsKindAndOneThatMayPassIsGivenAMinute(String code, String alert, int seconds) {
        show(Presence.ONLINE, 0, 0, FaultCatalogue.find(code).orElseThrow().fault("So."));

        assertThat(after(0)).hasSize(seconds == 0 ? 1 : 0);
        assertThat(after(seconds)).containsExactly(alert);
    }

    @Test
    void lagAndSpoolAreMeasuredAndABurstRaisesNothing() {
        show(Presence.ONLINE, 30_001, 800);
        after(0);
        show(
                Presence.ONLINE,
                30_000,
                799,
                PipelineWarning.APPLY_BEHIND.fault("By an earlier goal."),
                PipelineWarning.LOAD_QUEUED.fault("It waits."));
        after(30);
        assertThat(after(60)).isEmpty();

        show(Presence.ONLINE, 30_001, 800);
        after(0);
        assertThat(after(59)).isEmpty();
        assertThat(after(1)).containsExactlyInAnyOrder("LAG WARNING", "SPOOL WARNING");
    }

    @Test
    void aPausedTargetRaisesNoLagAlertAndItsSpoolStillDoes() {
        paused = List.of("reporting");
        show(Presence.ONLINE, 30_001, 800);
        after(0);
        assertThat(after(60)).containsExactly("SPOOL WARNING");
    }

    @Test
    void anAlertEndsOnlyOnceItsCauseIsKnownToHaveStayedAway() {
        Fault drift = CompareFault.DRIFT_FOUND.fault("Rows differ.");
        show(Presence.ONLINE, 0, 0, drift);
        after(0);
        show(Presence.ONLINE, 0, 0);
        after(5);
        show(Presence.ONLINE, 0, 0, drift);
        after(29);
        show(Presence.OFFLINE, 0, 0);
        after(5);
        assertThat(after(3600)).hasSize(1);

        show(Presence.ONLINE, 0, 0);
        after(5);
        assertThat(after(29)).hasSize(1);
        assertThat(after(1)).isEmpty();
        assertThat(store.read(Alerts::listed)).hasSize(1);
    }

    @Test
    void theAppliancesOwnAbsenceNeitherRaisesNorEndsASilence() {
        agents = List.of(new AgentView(
                "edge",
                AgentView.Standing.APPROVED,
                Presence.OFFLINE,
                "h",
                "1",
                VersionState.CURRENT,
                "",
                now.plus(Duration.ofDays(99)),
                now.minusSeconds(3600),
                List.of(),
                List.of("copy"),
                null,
                null));
        assertThat(after(59)).isEmpty();
        assertThat(after(1)).containsExactly("SILENCE CRITICAL");

        start();
        after(0);
        assertThat(after(59)).containsExactly("SILENCE CRITICAL");
    }

    @Test
    void aCertificateGrowsGraverAsItsEndNears() {
        certificates = Map.of("connection shop", now.plus(Duration.ofDays(30)));

        assertThat(after(0)).isEmpty();
        assertThat(after(1)).containsExactly("CERTIFICATE WARNING");
        assertThat(after(Duration.ofDays(23).toSeconds())).containsExactly("CERTIFICATE CRITICAL");
    }

    @Test
    void oneThatIsResolvedByHandComesBackInTenMinutesIfItsCauseLasts() {
        show(Presence.ONLINE, 0, 0, CompareFault.DRIFT_FOUND.fault("Rows differ."));
        after(0);

        Alert resolved =
                alerts.resolve(String.valueOf(store.read(Alerts::open).get(0).id()), "dba");

        assertThat(resolved.resolvedBy()).isEqualTo("dba");
        assertThat(after(599)).isEmpty();
        assertThat(after(1)).containsExactly("DRIFT CRITICAL");
    }

    private void start() {
        alerts = new Alerts(
                store,
                sql -> new Fleet(pipelines, agents, List.of(), pairs),
                sql -> certificates,
                deliveries,
                () -> now);
    }

    @Test
    void aStandbyThatStaysUnreadyRaisesOneAndOnlyATakeoverThatNobodyAskedForDoes() {
        var pair = new Pair("edge", "spare", 30, 0, null, false);
        pairs = List.of(new Fleet.Paired(pair, List.of(ApplianceFault.AGENT_OFFLINE.fault("Away."))));
        assertThat(after(0)).isEmpty();
        assertThat(after(60)).containsExactly("STANDBY WARNING");

        pairs = List.of(new Fleet.Paired(pair.swapped(now, "Asked for.", false), List.of()));
        after(0);
        assertThat(after(30)).isEmpty();

        pairs = List.of(new Fleet.Paired(pair.swapped(now, "Silent.", true), List.of()));
        assertThat(after(0)).containsExactly("TAKEOVER WARNING");
        after(600);
        assertThat(after(30)).isEmpty();
    }

    private void show(Presence presence, long lagMillis, long spoolBytes, Fault... warnings) {
        var target = new TargetProgress("reporting", null, lagMillis, 0, 0, null, List.of());
        var progress = new PipelineProgress(null, null, spoolBytes, 1000, null, List.of(target), 0, List.of(warnings));
        pipelines = List.of(new PipelineSummary(
                "copy",
                PipelineState.STREAMING,
                null,
                null,
                "edge",
                "shop",
                List.of("reporting"),
                30_000,
                presence,
                null,
                progress,
                List.of(),
                paused,
                null,
                null,
                null));
    }

    private List<String> after(long seconds) {
        now = now.plusSeconds(seconds);
        alerts.review();
        return store.read(Alerts::open).stream()
                .map(alert -> alert.kind() + " " + alert.severity())
                .toList();
    }

    @Test
    void anotherGraveFaultUndoesAnAcknowledgement() {
        for (FaultCode code : List.of(PipelineFault.ROW_MISSING, PipelineFault.LOG_GAP)) {
            pipelines = List.of(new PipelineSummary(
                    "copy",
                    PipelineState.FAILED,
                    code.fault("So."),
                    null,
                    "edge",
                    "shop",
                    List.of(),
                    1,
                    Presence.ONLINE,
                    null,
                    null,
                    List.of(),
                    List.of(),
                    null,
                    null,
                    null));
            after(5);

            Alert alert = store.read(Alerts::open).get(0);
            assertThat(alert.state()).isEqualTo(Alert.State.RAISED);
            alerts.acknowledge(String.valueOf(alert.id()), "dba");
        }
    }
}
