package dev.tailrace.installers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeTransactionIT {
    private static final int ROWS = Scale.FULL ? 32_768 : 8192;
    private static final int VALUE_BYTES = 65_536;
    private static final String HEAP = Scale.FULL ? "-Xmx256m" : "-Xmx96m";

    @TempDir
    Path folder;

    @Test
    void aTransactionSeveralTimesTheHeapPassesWhole() {
        try (PostgresServer server =
                        PostgresServer.builder().setting("max_wal_size", "8GB").start();
                Product product = Product.start(Distribution.HOME, folder)) {
            PostgresDatabase source = server.newDatabase();
            PostgresDatabase target = server.newDatabase();
            // Uncompressed, so that every byte is in the source's log.
            for (PostgresDatabase side : List.of(source, target)) {
                side.execute(
                        "CREATE TABLE scan (id int PRIMARY KEY, image bytea NOT NULL)",
                        "ALTER TABLE scan ALTER image SET STORAGE EXTERNAL");
            }
            Daemon agent = product.startAgent("edge", HEAP, Map.of());
            product.definePipeline("scans", "edge", source, target, "public.scan");
            product.prepareAndStart("scans");
            product.awaitCaughtUp("scans", Duration.ofSeconds(60));

            Set<Long> countsSeen = ConcurrentHashMap.newKeySet();
            try (Repeating reader = new Repeating(target, Duration.ofMillis(100), session -> {
                countsSeen.add(session.number("SELECT count(*) FROM scan"));
            })) {
                source.execute("""
                        WITH noise AS MATERIALIZED (
                            SELECT string_agg(sha256(int4send(n)), '') AS bytes FROM generate_series(1, %d) n)
                        INSERT INTO scan SELECT n, substr(bytes, n, %d) FROM noise, generate_series(1, %d) n""".formatted((ROWS + VALUE_BYTES) / 32, VALUE_BYTES, ROWS));
                product.awaitCaughtUp("scans", Duration.ofMinutes(5));
            }

            String summary = "SELECT sum(pg_column_size(image)), sum(hashtextextended(id || md5(image), 0)) FROM scan";
            List<String> arrived = target.rows(summary).get(0);
            assertThat(arrived)
                    .isEqualTo(source.rows(summary).get(0))
                    .startsWith(String.valueOf((long) ROWS * VALUE_BYTES));
            assertThat(countsSeen).contains(0L).isSubsetOf(0L, (long) ROWS);
            assertThat(agent.log()).doesNotContain("OutOfMemoryError", " ERROR ");
        }
    }
}
