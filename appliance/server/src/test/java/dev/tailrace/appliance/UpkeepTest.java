package dev.tailrace.appliance;

import static dev.tailrace.appliance.Client.refused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Routes;
import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.agents.EnrolmentRequest;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.audit.AuditEntry;
import dev.tailrace.api.audit.AuditQuery;
import dev.tailrace.api.diagnostics.Diagnostics;
import dev.tailrace.api.diagnostics.RawLog;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.HostFault;
import dev.tailrace.api.faults.OperationsFault;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.releases.VersionPolicy;
import dev.tailrace.api.releases.VersionState;
import dev.tailrace.api.work.AgentReport;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.appliance.backups.Backups;
import dev.tailrace.appliance.certificates.Certificates;
import dev.tailrace.appliance.http.ListenAddress;
import dev.tailrace.appliance.store.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpkeepTest extends RunningAppliance {
    private static final Secret PASSPHRASE = new Secret("a long passphrase");

    @Test
    void aBackupOfARunningOrAStoppedApplianceRestoresToOneThatItsAgentsKnow(@TempDir Path elsewhere) throws Exception {
        ScriptedAgent edge = streaming();
        Assignment before = edge.assignment();
        Path original = folder;
        Backups.write(original, elsewhere.resolve("running"), PASSPHRASE);
        appliance.close();
        Backups.write(original, elsewhere.resolve("stopped"), PASSPHRASE);

        for (String backup : List.of("running", "stopped")) {
            folder = elsewhere.resolve(backup + "-restored");
            Backups.restore(folder, elsewhere.resolve(backup), PASSPHRASE);
            restart();

            assertThat(edge.assignment()).isEqualTo(before);
            assertThat(admin.call(UserRoutes.SEARCH_AUDIT, new AuditQuery("the host", null, null, null))
                            .entries())
                    .extracting(AuditEntry::action)
                    .containsExactly("restore", "backup");
            assertThat(Files.readString(elsewhere.resolve(backup), ISO_8859_1))
                    .startsWith("tailrace-backup 1\n")
                    .doesNotContain("ca.key", "store.mv.db");
        }
        appliance.close();
        assertThat(original).isDirectoryNotContaining("glob:**/snapshot-*");
    }

    @Test
    void aRestoreThatFailsLeavesNothingAndOverwritesNothing(@TempDir Path elsewhere) throws Exception {
        Path backup = elsewhere.resolve("backup");
        Path restored = elsewhere.resolve("restored");
        Backups.write(folder, backup, PASSPHRASE);
        byte[] whole = Files.readAllBytes(backup);
        Path cut = Files.write(elsewhere.resolve("cut"), Arrays.copyOf(whole, whole.length - 1));

        refused(HostFault.BACKUP_UNREADABLE, () -> Backups.restore(restored, backup, new Secret("another")));
        refused(HostFault.BACKUP_UNREADABLE, () -> Backups.restore(restored, cut, PASSPHRASE));
        refused(ApplianceFault.APPLIANCE_FOLDER_NOT_EMPTY, () -> Backups.restore(folder, backup, PASSPHRASE));

        assertThat(restored.toFile().list()).containsExactly("appliance.lock");
    }

    @Test
    void aReleaseOutsideTheWindowCannotJoinAndKeepsItsCode() {
        Secret code = joinCode();
        admin.call(UpkeepRoutes.SET_VERSION_POLICY, new VersionPolicy("0.8", List.of("0.9.1")));
        restart();

        for (String version : List.of("0.7.9", "0.9.1", "1.1.0", "2.0.0", "unheard of")) {
            refused(OperationsFault.VERSION_REFUSED, () -> join(code, "old", version));
        }
        join(code, "ageing", "0.8.0");
        join(joinCode(), "current", "1.0.7-SNAPSHOT");
        assertThat(states()).containsExactly(VersionState.AGEING, VersionState.CURRENT);

        admin.call(UpkeepRoutes.SET_VERSION_POLICY, new VersionPolicy(null, List.of("1.0.7")));
        agent("upgraded").client.call(Routes.REPORT, new AgentReport("h", "1.1.0", List.of(), List.of(), List.of()));
        assertThat(states()).containsExactly(VersionState.TOO_OLD, VersionState.BLOCKED, VersionState.AHEAD);
        refused(
                ApplianceFault.REQUEST_MALFORMED,
                () -> admin.call(UpkeepRoutes.SET_VERSION_POLICY, new VersionPolicy("1.0.1", List.of())));
    }

    @Test
    void aRenewedCertificateIsForTheSameKeyAndBothAreHonoured() throws Exception {
        ScriptedAgent edge = agent("edge");
        AgentView before = admin.call(Routes.LIST_AGENTS).agents().get(0);
        pass(Duration.ofHours(1));

        X509Certificate renewed =
                Certificates.parse(edge.client.call(UpkeepRoutes.RENEW_AGENT).certificate());

        AgentView after = admin.call(Routes.LIST_AGENTS).agents().get(0);
        assertThat(renewed.getPublicKey()).isEqualTo(edge.certificate.getPublicKey());
        assertThat(after.fingerprint()).isEqualTo(before.fingerprint());
        assertThat(after.certificateExpiresAt())
                .isEqualTo(before.certificateExpiresAt().plusSeconds(3600));
        assertThat(edge.assignments()).isEmpty();
    }

    @Test
    void peopleGetAnOperatorsOwnCertificateWhichIsWatchedAndReplaced(@TempDir Path files) throws Exception {
        ScriptedAgent edge = agent("edge");
        OwnCertificate first = OwnCertificate.lasting(Duration.ofDays(20));
        OwnCertificate second = OwnCertificate.lasting(Duration.ofDays(90));
        console = new Appliance.ConsolePort(
                new ListenAddress("127.0.0.1", 0), files.resolve("chain.pem"), files.resolve("key.pem"));
        Files.writeString(console.chain(), first.pem());
        Files.writeString(console.key(), second.keyPem());
        refused(HostFault.CONSOLE_CERTIFICATE_UNUSABLE, this::restart);
        Files.writeString(console.key(), first.keyPem());
        restart();

        assertThat(onConsolePort(first).call(Routes.CREATE_JOIN_CODE).port()).isEqualTo(port());
        assertThat(edge.assignments()).isEmpty();
        pass(Duration.ofSeconds(5));
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(admin.call(AlertRoutes.LIST).alerts())
                        .extracting(Alert::subject)
                        .containsExactly("the console's port"));

        Files.writeString(console.chain(), second.pem());
        Files.writeString(console.key(), second.keyPem());
        pass(Duration.ofMinutes(1));
        await().atMost(Duration.ofSeconds(60))
                .ignoreExceptions()
                .until(() -> onConsolePort(second).call(Routes.HEALTH).version().equals("1.0.0"));
    }

    @Test
    void diagnosticsNameWhatIsMissingAndAreRationed() {
        ScriptedAgent edge = streaming();
        CompletableFuture<Diagnostics> asked = admin.begin(UpkeepRoutes.DIAGNOSE, "copy", new Empty());
        edge.answer(new JobResult.Diagnosed(List.of(new Diagnostics.Part("agent/agent.log", "a line")), List.of()));

        assertThat(Client.result(asked).parts())
                .extracting(Diagnostics.Part::name)
                .contains("pipeline/status.json", "pipeline/configuration.json", "agent/agent.log");
        assertThat(Sql.json(Client.result(asked))).contains("shop.example.com").doesNotContain(Samples.PASSWORD);
        pass(Duration.ofSeconds(59));
        assertThat(refused(OperationsFault.TOO_SOON, () -> admin.on(UpkeepRoutes.DIAGNOSE, "copy"))
                        .remedy())
                .contains("in 1s");

        for (int more = 1; more < StatedLimit.of("Diagnostics in all").most(); more++) {
            pass(Duration.ofMinutes(1));
            assertThat(admin.on(UpkeepRoutes.DIAGNOSE, "copy").missing())
                    .anyMatch(part ->
                            part.name().equals("agent/") && part.reason().is(ApplianceFault.AGENT_OFFLINE));
        }
        pass(Duration.ofMinutes(1));
        assertThat(refused(OperationsFault.TOO_SOON, () -> admin.on(UpkeepRoutes.DIAGNOSE, "copy"))
                        .message())
                .contains("an hour");
    }

    @Test
    void rawLogIsSavedOnceInTenMinutesAndAFailureDoesNotCount() {
        ScriptedAgent edge = streaming();
        var saved = new JobResult.RawLogSaved(new RawLog("file", 1, now.get()));
        CompletableFuture<RawLog> nothing = admin.begin(UpkeepRoutes.SAVE_RAW_LOG, "copy", new Empty());
        edge.answer(new JobResult.Failed(OperationsFault.NO_RAW_LOG.fault("None.")));
        refused(OperationsFault.NO_RAW_LOG, nothing);

        CompletableFuture<RawLog> first = admin.begin(UpkeepRoutes.SAVE_RAW_LOG, "copy", new Empty());
        assertThat(edge.answer(saved)).isInstanceOf(Job.SaveRawLog.class);
        assertThat(Client.result(first)).isEqualTo(saved.saved());

        pass(Duration.ofSeconds(599));
        refused(OperationsFault.TOO_SOON, () -> admin.on(UpkeepRoutes.SAVE_RAW_LOG, "copy"));
        pass(Duration.ofSeconds(1));
        refused(ApplianceFault.AGENT_OFFLINE, () -> admin.on(UpkeepRoutes.SAVE_RAW_LOG, "copy"));
    }

    @Test
    void metricsFollowTheFleetAndLeaveOutWhatIsOutOfDate() {
        ScriptedAgent edge = streaming();
        Assignment own = edge.assignment();
        var target = new TargetProgress("reporting", null, 1500L, 7, 20, null, List.of());
        edge.report(new PipelineReport(
                own.pipeline().id(),
                own.command(),
                PipelineState.STREAMING,
                null,
                null,
                new PipelineProgress(null, null, 4096, 1 << 20, null, List.of(target), 0, List.of()),
                List.of()));

        var scrape = admin.send(AlertRoutes.METRICS, "", "");

        assertThat(scrape.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/plain");
        assertThat(scrape.body())
                .contains(
                        "tailrace_pipeline_state{agent=\"edge\",pipeline=\"copy\",state=\"streaming\"} 1",
                        "tailrace_target_lag_seconds{pipeline=\"copy\",target=\"reporting\"} 1.5",
                        "tailrace_pipeline_spool_bytes{pipeline=\"copy\"} 4096",
                        "tailrace_agent_up{agent=\"edge\"} 1",
                        "tailrace_requests_seconds_count{outcome=\"done\",route=\"apply\"} 1",
                        "jvm_memory_used_bytes");
        pass(Duration.ofMinutes(1));
        assertThat(admin.send(AlertRoutes.METRICS, "", "").body())
                .contains("tailrace_agent_up{agent=\"edge\"} 0")
                .doesNotContain("tailrace_target_lag_seconds{");
    }

    private Client onConsolePort(OwnCertificate trusted) {
        return Client.of(
                        Client.tls(trusted.certificate(), null, null),
                        () -> appliance.consoleAddress().orElseThrow().port())
                .withToken(token);
    }

    private void join(Secret code, String name, String version) {
        String request =
                ScriptedAgent.request(code, name, ScriptedAgent.keys(256)).certificateRequest();
        stranger.call(Routes.ENROL, new EnrolmentRequest(code, name, "h", version, request));
    }

    private List<VersionState> states() {
        return admin.call(Routes.LIST_AGENTS).agents().stream()
                .map(AgentView::versionState)
                .toList();
    }
}
