package dev.tailrace.mysql.schemas;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.TableOrder;
import dev.tailrace.testkit.conformance.ConcurrentTest;
import dev.tailrace.testkit.conformance.EngineFixture;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlFixture;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresFixture;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.SqlSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/**
 * Random changes of columns and rows, with resyncs, pauses, crashes and cut connections between them. Only a table that the pipeline
 * itself shows as out of step is resynced at the end of a round, and then every table must be equal.
 *
 * <p>{@code -Dtailrace.seed=N} tries another run, and {@code -Dtailrace.rounds=N} a longer one.
 */
class RandomMigrationsTest {
    private static final long SEED = Long.getLong("tailrace.seed", 1);
    private static final int ROUNDS = Integer.getInteger("tailrace.rounds", 6);
    private static final int TRANSACTIONS = 40;

    private final Random random = new Random(SEED);
    private final List<String> story = new ArrayList<>();

    @ConcurrentTest
    void fromPostgresToPostgres() {
        run(PostgresFixture.of(18), PostgresFixture.of(18), 0);
    }

    @ConcurrentTest
    void fromPostgresToMysql() {
        run(PostgresFixture.of(15), MysqlFixture.of(MysqlRelease.MYSQL_8_4), 1);
    }

    @ConcurrentTest
    void fromMysqlToMariaDb() {
        run(MysqlFixture.of(MysqlRelease.MYSQL_8_4), MysqlFixture.of(MysqlRelease.MARIADB), 2);
    }

    @ConcurrentTest
    void fromMariaDbToPostgres() {
        run(MysqlFixture.of(MysqlRelease.MARIADB), PostgresFixture.of(15), 3);
    }

    private void run(EngineFixture from, EngineFixture to, int route) {
        Database source = from.newDatabase();
        Database target = to.newDatabase();
        List<TableName> tables = Migrations.TABLES.stream()
                .map(table -> from.table(source, table))
                .toList();
        Migrations migrations = new Migrations(4 * SEED + route, from instanceof PostgresFixture);
        try (TestAgent agent = new TestAgent();
                TcpProxy link = TcpProxy.to(target.host(), target.port());
                SqlSession session = source.session()) {
            migrations.create().forEach(session::execute);
            TestPipeline pipeline = agent.pipeline(source, target.at(Machine.LOOPBACK, link.port()))
                    .tables(from.table(source, "*").toString())
                    .targetSchema(to.table(target, "*").schema())
                    .run();
            for (int round = 0; round < ROUNDS; round++) {
                story.clear();
                boolean paused = round % 3 == 2;
                if (paused) {
                    pipeline.pause();
                }
                for (int count = 0; count < TRANSACTIONS; count++) {
                    List<String> statements = migrations.next();
                    story.addAll(statements);
                    statements.forEach(session::execute);
                    disturb(agent, link, pipeline, tables);
                }
                if (paused) {
                    pipeline.resume();
                }
                mend(pipeline);
                for (String table : Migrations.TABLES) {
                    assertEqual(source, target, table, pipeline);
                }
            }
            assertThat(pipeline.events())
                    .anyMatch(event -> event.kind() == SchemaEvent.Kind.CARRIED
                            && !event.statements().isEmpty());
        } finally {
            source.drop();
            target.drop();
        }
    }

    private void disturb(TestAgent agent, TcpProxy link, TestPipeline pipeline, List<TableName> tables) {
        switch (random.nextInt(60)) {
            case 0 -> {
                story.add("-- crash");
                agent.crash(link);
            }
            case 1 -> {
                story.add("-- cut");
                link.cutAfter(random.nextInt(1, 4000));
            }
            case 2 -> {
                TableName table = tables.get(random.nextInt(tables.size()));
                story.add("-- resync " + table);
                pipeline.resync(table);
            }
            default -> Waiting.sleep(Duration.ofMillis(random.nextInt(30)));
        }
    }

    /** Decides each review in any way, and resyncs what is then still out of step. */
    private void mend(TestPipeline pipeline) {
        for (int tries = 0; pipeline.awaitSettled().isPresent(); tries++) {
            assertThat(tries).as("%s", pipeline).isLessThan(20);
            for (TableProgress table : pipeline.tableStates()) {
                if (table.review() != null && random.nextBoolean()) {
                    pipeline.decide(table.table(), TableOrder.Action.RUN);
                } else if (table.fault() != null) {
                    pipeline.resync(table.table());
                }
            }
        }
    }

    private void assertEqual(Database source, Database target, String table, TestPipeline pipeline) {
        List<String> columns = columns(source, table);
        Supplier<String> told = () -> table + " after\n"
                + story.stream()
                        .filter(line -> line.contains(table) || line.startsWith("--"))
                        .collect(joining("\n")) + "\n" + pipeline;
        assertThat(columns(target, table)).as(told).isEqualTo(columns);
        String query = "SELECT " + String.join(", ", columns) + " FROM " + table + " ORDER BY id";
        assertThat(target.rows(query)).as(told).containsExactlyElementsOf(source.rows(query));
    }

    private static List<String> columns(Database database, String table) {
        String schema = database instanceof MysqlDatabase ? "DATABASE()" : "'public'";
        return database
                .rows("SELECT column_name FROM information_schema.columns WHERE table_schema = " + schema
                        + " AND table_name = '" + table + "'")
                .stream()
                .map(row -> row.get(0))
                .sorted()
                .toList();
    }
}
