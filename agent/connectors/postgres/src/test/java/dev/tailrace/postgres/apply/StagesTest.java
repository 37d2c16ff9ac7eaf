package dev.tailrace.postgres.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StagesTest {
    private static final int TABLES = 260;

    private final PostgresDatabase source = PostgresServer.shared().newDatabase();
    private final PostgresDatabase target = PostgresServer.shared().newDatabase();

    @AfterEach
    void dropDatabases() {
        source.drop();
        target.drop();
    }

    @Test
    void tablesOfManyShapesDoNotEachKeepAStage() {
        source.execute(each(
                table -> "CREATE TABLE t" + table + " (id int PRIMARY KEY, n int, only_staged int[]" + columns(table)
                        + ");" + "INSERT INTO t" + table + " (id, n) SELECT g, 0 FROM generate_series(1, 40) g"));
        try (TestAgent agent = new TestAgent()) {
            TestPipeline pipeline =
                    agent.pipeline(source, target).loadWorkers(1).run();

            for (int first : new int[] {0, 100, 200, 0}) {
                source.execute(String.join(
                        ";", Arrays.copyOfRange(each(table -> "UPDATE t" + table + " SET n = n + id"), first, TABLES)));
                pipeline.awaitCaughtUp();
                assertThat(target.number("SELECT count(*) FROM pg_class WHERE relpersistence = 't' AND relkind = 'r'"))
                        .isLessThanOrEqualTo(200);
            }
            String sums = String.join(" UNION ALL ", each(table -> "SELECT sum(n) FROM t" + table)) + " ORDER BY 1";
            assertThat(target.column(sums)).isEqualTo(source.column(sums)).doesNotContain("0");
        }
    }

    private static String columns(int table) {
        return IntStream.range(0, 9)
                .mapToObj(bit -> ", c" + bit + ((table >> bit & 1) == 0 ? " int" : " bigint"))
                .collect(Collectors.joining());
    }

    private static String[] each(IntFunction<String> statement) {
        return IntStream.range(0, TABLES).mapToObj(statement).toArray(String[]::new);
    }
}
