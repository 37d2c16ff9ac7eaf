package dev.tailrace.postgres.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SetsTest {
    @Test
    void aSetOfSeveralSlicesAndARowTooLargeForOneArrivesWhole() {
        PostgresDatabase source = PostgresServer.shared().newDatabase();
        PostgresDatabase target = PostgresServer.shared().newDatabase();
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, body text, data jsonb)",
                "INSERT INTO t (id) SELECT generate_series(1, 3000)");
        try (TestAgent agent = new TestAgent()) {
            TestPipeline pipeline = agent.pipeline(source, target).run();

            source.execute("""
                    UPDATE t SET body = repeat(md5(id::text), CASE WHEN id IN (1, 1500, 3000) THEN 5000 ELSE id % 9 END),
                        data = CASE WHEN id % 3 = 0 THEN to_jsonb(id) END
                    """);
            pipeline.awaitCaughtUp();

            PostgresComparison.assertEqual(source, target);
        } finally {
            source.drop();
            target.drop();
        }
    }

    /** Their locks are three times what the server has. */
    @Test
    void aBacklogOfManyTablesStaysWithinTheTargetsLocks() {
        PostgresDatabase source = PostgresServer.shared().newDatabase();
        try (PostgresServer small = PostgresServer.builder()
                        .setting("max_connections", "20")
                        .setting("max_locks_per_transaction", "10")
                        .start();
                TestAgent agent = new TestAgent()) {
            PostgresDatabase target = small.newDatabase();
            int tables = 100;
            for (PostgresDatabase database : List.of(source, target)) {
                database.execute(
                        each(
                                tables,
                                "CREATE TABLE t%d (id int PRIMARY KEY, a int UNIQUE, b int UNIQUE, c int UNIQUE, d int UNIQUE)"));
            }
            TestPipeline pipeline = agent.pipeline(source, target).run().pause();

            source.execute(each(tables, "INSERT INTO t%d VALUES (1, 1, 1, 1, 1)"));
            pipeline.resume().awaitCaughtUp();

            // There are 50 spare locks: for one table and nine more.
            String writers = String.join(" UNION ALL ", each(tables, "SELECT xmin::text FROM t%d"));
            assertThat(target.number(
                            "SELECT max(count) FROM (SELECT count(*) FROM (" + writers + ") w GROUP BY xmin) c"))
                    .isBetween(2L, 10L);
        } finally {
            source.drop();
        }
    }

    private static String[] each(int tables, String statement) {
        return IntStream.range(0, tables).mapToObj(statement::formatted).toArray(String[]::new);
    }
}
