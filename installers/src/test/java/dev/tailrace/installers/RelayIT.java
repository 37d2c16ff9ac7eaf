package dev.tailrace.installers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pipeline between two agents, through the launchers. */
class RelayIT {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    @TempDir
    Path folder;

    private final PostgresDatabase source = PostgresServer.shared().newDatabase();
    private final PostgresDatabase target = PostgresServer.shared().newDatabase();

    @AfterEach
    void drop() {
        source.drop();
        target.drop();
    }

    @Test
    void aRelayIsSetUpWatchedAndEndsEqualThroughAKill() {
        source.execute(
                "CREATE TABLE item (id int PRIMARY KEY, name text)",
                "INSERT INTO item SELECT n, 'item ' || n FROM generate_series(1, 1000) n");
        int port = Machine.freePort();
        try (Product product = Product.start(Distribution.HOME, folder);
                TcpProxy link = TcpProxy.to(port)) {
            product.startAgent("edge");
            Daemon far = product.startApplyAgent("far", port);
            product.cli("agent", "relay", "far", "--address", Machine.LOOPBACK + ":" + link.port())
                    .succeeded();
            far.await(
                    "its port",
                    () -> far.log().contains("Listening for capture agents on " + Machine.LOOPBACK + ":" + port));
            assertThat(product.cli("agent", "test-link", "edge", "far")
                            .succeeded()
                            .out())
                    .contains("Name", "TCP", "TLS", "Identity");

            product.definePipeline("shop", "far", source, Map.of("agent", "edge"), target, "public.*");
            product.prepareAndStart("shop");
            product.awaitCaughtUp("shop", PATIENCE);

            // It comes back with no option, and so on the address that it remembers.
            far.kill();
            source.execute("UPDATE item SET name = 'changed' WHERE id < 500");
            Waiting.until(
                    "the capture spool to show",
                    () -> product.status("shop")
                                    .at("/relay/progress/spoolBytes")
                                    .asLong()
                            > 10_000);
            far.start();
            product.awaitCaughtUp("shop", PATIENCE);

            PostgresComparison.assertEqual(source, target);
            assertThat(product.status("shop").at("/relay/progress/wireBytes").asLong())
                    .isPositive();
            product.cli("pipeline", "stop", "shop", "--yes").succeeded();
            assertThat(source.number("SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"))
                    .isZero();
        }
    }
}
