package dev.tailrace.installers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.broker.client.BrokerDialer;
import dev.tailrace.client.Credentials;
import dev.tailrace.client.enrolment.Identity;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.testkit.machine.Exit;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged broker from its first command to its revocation. The test reads from it with an agent's certificate. */
class BrokerIT {
    @TempDir
    Path folder;

    @Test
    void aBrokerJoinsServesOutlastsTheApplianceAndIsRevoked() throws Exception {
        Path logs = Files.createDirectory(folder.resolve("database logs"));
        Files.writeString(logs.resolve("log.1"), "first");
        try (Product product = Product.start(Distribution.HOME, folder)) {
            Path never = folder.resolve("never");
            Exit missing = product.run(
                    "tailrace-broker", "", "run", "--data-dir", never.toString(), "--allow-paths", logs + "-missing");
            assertThat(missing.code()).isEqualTo(1);
            assertThat(missing.err()).startsWith("error: ").contains(logs + "-missing", "[BROKER_SETTING_INVALID]");
            assertThat(never).doesNotExist();
            assertThat(product.run(
                                    "tailrace-broker",
                                    "",
                                    "run",
                                    "--allow-paths",
                                    "D:\\Logs\" --data-dir B --join-code tr1.a.b")
                            .err())
                    .contains("D:\\Logs\"", "stray quote")
                    .doesNotContain("tr1.");

            Identity agent = product.enrolAgent("edge");
            Daemon broker = product.joinBroker("db1", logs);
            broker.await(
                    "its request for approval",
                    () -> product.broker("db1").path("reporting").asBoolean());
            JsonNode pending = product.broker("db1");
            String fingerprint = pending.path("fingerprint").asText();
            assertThat(pending.path("state").asText()).isEqualTo("awaiting_approval");
            assertThat(broker.log()).contains(fingerprint);
            assertThat(product.run(
                                    "tailrace-broker",
                                    "",
                                    "run",
                                    "--data-dir",
                                    broker.folder().toString())
                            .err())
                    .contains("[BROKER_FOLDER_IN_USE]");
            BrokerLink.Pinned link =
                    new BrokerLink.Pinned("db1", pending.path("listen").asText(), fingerprint);

            try (LogFiles files =
                    new BrokerDialer(new Credentials(agent.key(), agent.certificate()), Waiting.PATIENCE).files(link)) {
                assertThat(outcome(files, logs)).isEqualTo("BROKER_NOT_APPROVED");
                assertThat(product.cli("broker", "approve", "db1", "--fingerprint", fingerprint)
                                .succeeded()
                                .out())
                        .contains(logs.toString(), fingerprint);
                broker.await(
                        "its readiness",
                        () -> product.broker("db1").path("state").asText().equals("listening"));
                assertThat(product.cli("broker", "lookup", "localhost", "--agent", "edge")
                                .succeeded()
                                .out())
                        .contains("Broker db1", "listening", link.address());
                assertThat(outcome(files, logs)).isEqualTo("first");
                assertThat(Machine.read(Path.of(pending.path("auditLog").asText())))
                        .contains("\"opened\"", "\"edge\"", "log.1");

                product.appliance().kill();
                broker.kill();
                assertThat(outcome(files, logs)).isEqualTo("BROKER_UNREACHABLE");
                broker.start();
                broker.await(
                        "service from its stored copy",
                        () -> outcome(files, logs).equals("first"));

                product.appliance().start();
                product.awaitAppliance();
                LogFiles.Tail tail = files.open(logs.toString(), "log.1", 5);
                product.cli("agent", "revoke", "edge", "--yes").succeeded();
                assertThatThrownBy(() -> tail.read(new byte[1], 0, 1, (int) Waiting.PATIENCE.toMillis()))
                        .hasMessageContaining("[BROKER_UNREACHABLE]");
                assertThat(outcome(files, logs)).isEqualTo("BROKER_REFUSED_AGENT");
            }

            product.cli("broker", "revoke", "db1", "--yes").succeeded();
            assertThat(broker.awaitExit()).isEqualTo(1);
            assertThat(broker.log()).contains("[BROKER_REVOKED]").doesNotContain("tr1.");
            assertThat(broker.folder().resolve("agents")).doesNotExist();
        }
    }

    /** The file's text, or the fault's code. */
    private static String outcome(LogFiles files, Path logs) {
        try (LogFiles.Tail tail = files.open(logs.toString(), "log.1", 0)) {
            byte[] bytes = new byte[100];
            return new String(bytes, 0, tail.read(bytes, 0, bytes.length, 0), UTF_8);
        } catch (FaultException e) {
            return e.fault().code();
        }
    }
}
