package dev.tailrace.installers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.engine.pipelines.Limits;
import dev.tailrace.testkit.machine.Exit;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.SqlSession;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stated numbers of tables and of pipelines, on servers with their default room for locks. */
@Tag(Scale.ONLY_FULL)
class ManyTablesIT {
    private static final int TABLES = 5000;
    private static final int PIPELINES = 50;
    private static final int ROWS = 40;
    private static final Duration LIMIT = Duration.ofMinutes(14);
    private static final List<String> TYPES = List.of("int", "bigint", "smallint", "text", "date", "numeric(12, 2)");

    @TempDir
    Path folder;

    @Test
    void fiveThousandTablesOfPostgresql() {
        try (PostgresServer server =
                PostgresServer.builder().setting("max_connections", "100").start()) {
            replicate(server.newDatabase(), server.newDatabase(), "public");
        }
    }

    @Test
    void fiveThousandTablesOfMysql() {
        try (MysqlServer server = MysqlServer.builder(MysqlRelease.MYSQL_8_4).start()) {
            MysqlDatabase source = server.newDatabase();
            replicate(source, server.newDatabase(), source.name());
        }
    }

    /** The engine runs in this process, and is told that its heap has 512 MB. */
    @Test
    void fiftyPipelinesKeepLittleAfterAllWereBusy() {
        try (PostgresServer server = PostgresServer.builder()
                        .setting("max_connections", "600")
                        .start();
                TestAgent agent = new TestAgent(new Limits(100 << 20, null, null, 2, 509L << 20))) {
            PostgresDatabase source = server.newDatabase();
            PostgresDatabase target = server.newDatabase();
            source.execute("CREATE TABLE t (id int PRIMARY KEY, body text)");
            long before = liveBytes();
            List<TestPipeline> pipelines = IntStream.range(0, PIPELINES)
                    .mapToObj(index -> agent.pipeline(source, target)
                            .targetSchema("copy_" + index)
                            .run())
                    .toList();
            System.out.printf("idle: %d KiB for each pipeline%n", (liveBytes() - before) / PIPELINES / 1024);

            source.execute("INSERT INTO t SELECT n, repeat('x', 1000) FROM generate_series(1, 10000) n");
            pipelines.forEach(TestPipeline::awaitCaughtUp);
            Waiting.sleep(Duration.ofSeconds(3));
            long each = (liveBytes() - before) / PIPELINES;
            System.out.printf("idle after 10 MB: %d KiB for each pipeline%n", each >> 10);

            assertThat(target.number("SELECT count(*) FROM copy_49.t")).isEqualTo(10_000);
            assertThat(each).isLessThan(4 << 20);
        }
    }

    private static long liveBytes() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }

    private void replicate(Database source, Database target, String schema) {
        try (Product product = Product.start(Distribution.HOME, folder)) {
            eachTable(
                    source, table -> "CREATE TABLE t" + table + " (id int PRIMARY KEY, n int, " + columns(table) + ")");
            eachTable(source, table -> insert(table, 0));
            Daemon agent = product.startAgent("edge", "-Xmx512m", Map.of());
            product.definePipeline("many", "edge", source, target, schema + ".*");
            measure(agent, "no pipeline");
            product.cli("pipeline", "prepare", "many").succeeded();
            measure(agent, "prepared");
            product.cli("pipeline", "start", "many", "--yes").succeeded();
            product.awaitCaughtUp("many", LIMIT);
            measure(agent, "loaded");

            // A backlog, so that one batch could hold every table.
            product.cli("pipeline", "pause", "many").succeeded();
            eachTable(source, table -> "UPDATE t" + table + " SET n = n + id");
            eachTable(source, table -> insert(table, ROWS));
            eachTable(source, table -> "DELETE FROM t" + table + " WHERE id = 1");
            measure(agent, "paused");
            product.cli("pipeline", "start", "many").succeeded();
            product.awaitCaughtUp("many", LIMIT);
            measure(agent, "streamed");
            Waiting.sleep(Duration.ofSeconds(20));
            measure(agent, "20 s idle");

            try (SqlSession from = source.session();
                    SqlSession to = target.session()) {
                for (int table = 0; table < TABLES; table++) {
                    String all = "SELECT * FROM t" + table + " ORDER BY id";
                    assertThat(to.rows(all)).hasSize(2 * ROWS - 1).isEqualTo(from.rows(all));
                }
            }
            assertThat(agent.log()).doesNotContain("OutOfMemoryError", "is used up", " ERROR ");
        }
    }

    /** Ten columns in all, and few tables whose types are the same. */
    private static String columns(int table) {
        StringJoiner columns = new StringJoiner(", ");
        for (int column = 0, rest = table; column < 8; column++, rest /= TYPES.size()) {
            columns.add("column_" + column + " " + TYPES.get(rest % TYPES.size()));
        }
        return columns.toString();
    }

    private static String insert(int table, int first) {
        return IntStream.range(first, first + ROWS)
                .mapToObj(id -> "(" + id + ", " + table + ")")
                .collect(Collectors.joining(", ", "INSERT INTO t" + table + " (id, n) VALUES ", ""));
    }

    private static void eachTable(Database database, IntFunction<String> statement) {
        database.execute(IntStream.range(0, TABLES).mapToObj(statement).toArray(String[]::new));
    }

    /** Prints what is live after a full collection, and the processor time so far. */
    private static void measure(Daemon agent, String when) {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        List<String> lines = Exit.of(
                        new ProcessBuilder(jcmd, String.valueOf(agent.process().pid()), "GC.class_histogram"),
                        "",
                        LIMIT)
                .succeeded()
                .out()
                .lines()
                .toList();
        String total = lines.get(lines.size() - 1);
        System.out.printf(
                "%tT %s: %.1f MiB live, %d ms of processor time%n",
                System.currentTimeMillis(),
                when,
                Long.parseLong(total.substring(total.lastIndexOf(' ') + 1)) / (double) (1 << 20),
                agent.process().info().totalCpuDuration().orElseThrow().toMillis());
    }
}
