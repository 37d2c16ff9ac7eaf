package dev.tailrace.installers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two agents and two pipelines that want one table, through the launchers. */
class MovingIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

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
    void aPipelineOutlivesItsAgentsAndGivesItsTableUpOnlyWhenPaused() {
        source.execute(
                "CREATE TABLE item (id serial PRIMARY KEY)", "INSERT INTO item SELECT FROM generate_series(1, 100)");
        try (Product product = Product.start(Distribution.HOME, folder);
                TcpProxy alias = TcpProxy.to(target.port())) {
            Daemon first = product.startAgent("first");
            Daemon second = product.startAgent("second");
            product.definePipeline("shop", "first", source, target, "public.*");
            product.definePipeline("rival", "first", source, target.at(Machine.LOOPBACK, alias.port()), "public.*");
            product.prepareAndStart("shop");
            assertCatchesUp(product, "shop");
            String copy = target.text("SELECT xmin FROM item WHERE id = 1");
            assertThat(product.cli("pipeline", "start", "rival", "--yes").err())
                    .contains("Pipeline shop is writing public.item", "[TARGET_TABLE_IN_USE]");

            // The former agent returns with its old orders, and must leave the slot to the new one.
            first.kill();
            product.cli("pipeline", "pause", "shop", "--force").succeeded();
            product.cli("pipeline", "move", "shop", "--agent", "second").succeeded();
            product.cli("pipeline", "start", "shop").succeeded();
            assertThat(pipelineFolders(first)).isOne();
            first.start();
            first.await("the end of its files", () -> pipelineFolders(first) == 0);
            assertCatchesUp(product, "shop");

            product.cli("agent", "revoke", "second", "--yes").succeeded();
            assertThat(second.awaitExit()).isEqualTo(1);
            product.cli("pipeline", "move", "shop", "--agent", "first").succeeded();
            product.cli("pipeline", "start", "shop").succeeded();
            assertCatchesUp(product, "shop");
            assertThat(target.text("SELECT xmin FROM item WHERE id = 1"))
                    .as("the first load's row")
                    .isEqualTo(copy);

            product.cli("pipeline", "pause", "shop").succeeded();
            assertThat(product.cli("pipeline", "start", "rival", "--yes")
                            .succeeded()
                            .err())
                    .contains("takes public.item from pipeline shop");
            assertCatchesUp(product, "rival");
            assertThat(product.cli("pipeline", "start", "shop", "--yes").err()).contains("[TARGET_TABLE_TAKEN]");
        }
    }

    private void assertCatchesUp(Product product, String pipeline) {
        source.execute("INSERT INTO item DEFAULT VALUES");
        product.awaitCaughtUp(pipeline, PATIENCE);
        PostgresComparison.assertEqual(source, target);
    }

    private static int pipelineFolders(Daemon agent) {
        return agent.folder().resolve("pipelines").toFile().list().length;
    }
}
