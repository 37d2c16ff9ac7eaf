package dev.tailrace.installers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import dev.tailrace.testkit.sql.SqlSession;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a pipeline's trouble with a large row does to another pipeline of its agent. */
class NeighboursIT {
    private static final Duration LIMIT = Duration.ofMinutes(5);

    private final PostgresDatabase source = PostgresServer.shared().newDatabase();
    private final PostgresDatabase target = PostgresServer.shared().newDatabase();

    @TempDir
    Path folder;

    @AfterEach
    void dropDatabases() {
        source.drop();
        target.drop();
    }

    @Test
    void aRowThatExhaustsTheHeapTroublesOnlyItsOwnPipeline() {
        try (Product product = Product.start(Distribution.HOME, folder)) {
            Daemon agent = start(product, "-Xmx128m -Dtailrace.maxRowBytes=1g");

            source.execute(insert("one", 60));
            agent.await("the fault", () -> product.status("one").toString().contains("OUT_OF_MEMORY"));
            source.execute(insert("two", 2));

            product.awaitCaughtUp("two", LIMIT);
            assertThat(target.number("SELECT length(body) FROM two")).isEqualTo(2 << 20);
            assertThat(product.status("two").toString()).doesNotContain("OUT_OF_MEMORY");
        }
    }

    @Test
    @Tag(Scale.ONLY_FULL)
    void aTargetThatIsStuckOnALargeRowGivesWay() {
        try (Product product = Product.start(Distribution.HOME, folder)) {
            Daemon agent = start(product, "-Xmx256m");

            try (SqlSession inTheWay = target.session()) {
                inTheWay.execute("BEGIN", "INSERT INTO one VALUES (1, '')");
                // The target takes in the first row and waits, so the second is stuck on its way there.
                source.execute(insert("one", 40) + ", (2, repeat('y', 40 << 20))");
                agent.await(
                        "a write that waits",
                        () -> target.number("SELECT count(*) FROM pg_locks WHERE NOT granted") > 0);

                source.execute(insert("two", 40));
                product.awaitCaughtUp("two", LIMIT);
                assertThat(target.number("SELECT length(body) FROM two")).isEqualTo(40 << 20);
                assertThat(agent.log()).contains("gave its memory");
            }

            product.awaitCaughtUp("one", LIMIT);
            assertThat(target.number("SELECT length(body) FROM one WHERE id = 2"))
                    .isEqualTo(40 << 20);
        }
    }

    private Daemon start(Product product, String javaOptions) {
        Daemon agent = product.startAgent("edge", javaOptions, Map.of());
        for (String name : List.of("one", "two")) {
            source.execute("CREATE TABLE " + name + " (id int PRIMARY KEY, body text)");
            product.definePipeline(name, "edge", source, target, "public." + name);
            product.prepareAndStart(name);
            product.awaitCaughtUp(name, LIMIT);
        }
        return agent;
    }

    private static String insert(String table, int mebibytes) {
        return "INSERT INTO " + table + " VALUES (1, repeat('x', " + (mebibytes << 20) + "))";
    }
}
