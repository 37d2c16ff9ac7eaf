package dev.tailrace.installers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A backup is older than what the agents were last told. */
class RestoreIT {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Map<String, String> PASSPHRASE = Map.of("TAILRACE_BACKUP_PASSPHRASE", "a long passphrase");

    @TempDir
    Path folder;

    @Test
    void whatWasPausedOrStartedAfterTheBackupStaysSo() {
        PostgresDatabase source = PostgresServer.shared().newDatabase();
        PostgresDatabase paused = PostgresServer.shared().newDatabase();
        PostgresDatabase started = PostgresServer.shared().newDatabase();
        source.execute(
                "CREATE TABLE item (id int PRIMARY KEY); INSERT INTO item VALUES (1); CREATE TABLE later (id int PRIMARY KEY)");
        try (Product product = Product.start(Distribution.HOME, folder)) {
            Daemon appliance = product.appliance();
            String data = appliance.folder().toString();
            product.startAgent("edge");
            product.definePipeline("paused", "edge", source, paused, "public.item");
            product.definePipeline("started", "edge", source, started, "public.item");
            product.prepareAndStart("paused");
            product.awaitCaughtUp("paused", PATIENCE);
            product.run("tailrace-appliance", PASSPHRASE, "backup", "--data-dir", data, "--out", "backup")
                    .succeeded();
            product.cli("pipeline", "pause", "paused").succeeded();
            product.prepareAndStart("started");
            product.awaitCaughtUp("started", PATIENCE);
            String firstWriter = started.text("SELECT xmin FROM item");

            appliance.kill();
            Machine.delete(appliance.folder());
            source.execute("INSERT INTO item VALUES (2)");
            product.run("tailrace-appliance", PASSPHRASE, "restore", "--data-dir", data, "--from", "backup")
                    .succeeded();
            appliance.start();
            product.awaitAppliance();
            appliance.await(
                    "the agent",
                    () -> product.status("started").path("state").asText().equals("streaming"));

            product.cli("pipeline", "add-tables", "started", "public.later", "--yes")
                    .succeeded();
            product.awaitCaughtUp("started", PATIENCE);
            PostgresComparison.assertEqual(source, started);
            assertThat(started.text("SELECT xmin FROM item WHERE id = 1")).isEqualTo(firstWriter);
            assertThat(product.status("paused").path("state").asText()).isEqualTo("paused");
            assertThat(paused.number("SELECT count(*) FROM item")).isEqualTo(1);

            product.cli("pipeline", "start", "paused").succeeded();
            product.awaitCaughtUp("paused", PATIENCE);
            assertThat(paused.number("SELECT count(*) FROM item")).isEqualTo(2);
            Stream.of("paused", "started")
                    .forEach(name ->
                            product.cli("pipeline", "stop", name, "--yes").succeeded());
            assertThat(source.number("SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"))
                    .isZero();
        } finally {
            Stream.of(source, paused, started).forEach(PostgresDatabase::drop);
        }
    }
}
