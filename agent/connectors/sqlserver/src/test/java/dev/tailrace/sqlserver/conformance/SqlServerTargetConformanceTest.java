package dev.tailrace.sqlserver.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.sqlserver.apply.Bench;
import dev.tailrace.sqlserver.standin.SqlServerDatabase;
import dev.tailrace.sqlserver.standin.SqlServerFixture;
import dev.tailrace.sqlserver.standin.StandInDatabase;
import dev.tailrace.testkit.conformance.EngineFixture;
import dev.tailrace.testkit.conformance.TargetConformance;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresFixture;
import dev.tailrace.testkit.sql.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** From PostgreSQL into the stand-in, and into the live server if one is named. Where this target refuses what others do, the refusal is tested. */
@ParameterizedClass(name = "{0}")
@MethodSource("servers")
class SqlServerTargetConformanceTest extends TargetConformance {
    private static final PostgresFixture SOURCE = PostgresFixture.all().get(0);

    private final SqlServerFixture server;
    private final List<Database> own = new ArrayList<>();

    SqlServerTargetConformanceTest(SqlServerFixture server) {
        super(SOURCE, server);
        this.server = server;
    }

    static Stream<SqlServerFixture> servers() {
        return Stream.concat(
                Stream.of(new SqlServerFixture("stand-in", () -> new StandInDatabase().database())),
                SqlServerFixture.live()
                        .map(databases -> new SqlServerFixture("live", () -> {
                            SqlServerDatabase database = databases.get();
                            database.execute(
                                    "ALTER DATABASE CURRENT SET READ_COMMITTED_SNAPSHOT ON WITH ROLLBACK IMMEDIATE");
                            return database;
                        })));
    }

    @AfterEach
    void dropOwnDatabases() {
        own.forEach(Database::drop);
    }

    /** Confirmation is enough only for a table that a pipeline has loaded. */
    @Override
    @Test
    @Execution(ExecutionMode.CONCURRENT)
    public void emptiesATableThatHoldsRowsOnlyOnConfirmation() {
        String create = "CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(20))";
        Database source = newDatabase(SOURCE);
        Database target = newDatabase(server);
        source.execute(create, "INSERT INTO item VALUES (1, 'bolt')");
        target.execute(create, "INSERT INTO item VALUES (9, 'precious')");
        try (TestAgent agent = new TestAgent()) {
            TestPipeline pipeline = agent.pipeline(source, target).tables("public.*");
            assertThat(pipeline.reload()
                            .awaitFault(PipelineFault.TARGET_NOT_EMPTY)
                            .toString())
                    .contains("dbo.item", "did not load", "Empty the table yourself");
            assertThat(Bench.contents(target, "item")).containsExactly("[9, precious]");

            target.execute("DELETE FROM item");
            pipeline.start().awaitCaughtUp();
            target.execute("UPDATE item SET name = 'drifted'");
            pipeline.reload().awaitCaughtUp();
            assertThat(Bench.contents(target, "item")).containsExactly("[1, bolt]");

            pipeline.stop();
            target.execute("DROP TABLE item", create, "INSERT INTO item VALUES (9, 'precious')");
            assertThat(pipeline.reload()
                            .awaitFault(PipelineFault.TARGET_NOT_EMPTY)
                            .message())
                    .contains("did not load");
        }
    }

    /** No session can keep a foreign key from acting, so one that is on is refused. */
    @Override
    @Test
    @Execution(ExecutionMode.CONCURRENT)
    public void theTargetsForeignKeysDoNotActAndItsOwnColumnsKeepTheirValues() {
        Database target = newDatabase(server);
        target.execute(
                "CREATE TABLE item (own INT DEFAULT 5, stock INT, id INT PRIMARY KEY)",
                "CREATE TABLE part (item INT, CONSTRAINT of_item FOREIGN KEY (item) REFERENCES item (id) ON DELETE CASCADE)",
                "INSERT INTO item VALUES (6, 0, 1), (6, 0, 2)",
                "INSERT INTO part VALUES (1), (2)");
        TableDefinition table = Bench.table("item", "id int", "stock int");
        try (Bench bench = new Bench(target)) {
            assertThat(Bench.faultOf(() -> bench.writer(table)).toString())
                    .contains("TARGET_TABLE_INTERFERES", "foreign key of_item");
            bench.session.rollback();
            bench.review(table).problems().stream()
                    .filter(problem -> problem.fault().is(TableFault.TARGET_TABLE_INTERFERES))
                    .forEach(problem -> target.execute(problem.statements().get(0)));

            TableWriter item = bench.writer(table);
            assertThat(item.hasOwnColumns()).isTrue();
            item.delete(Rows.of(Bench.row(1, Bench.ABSENT)));
            item.move(Bench.row(2, Bench.ABSENT), Bench.row(4, 1));
            item.insert(Bench.rows(20, n -> Bench.row(10 + n, 2)));
            bench.session.commit();
            assertThat(Bench.contents(target, "item")).hasSize(21).contains("[6, 1, 4]", "[5, 2, 11]");
            bench.session.empty(List.of(table.layout().name()));
            bench.session.commit();
        }
        assertThat(Bench.contents(target, "item")).isEmpty();
        assertThat(Bench.contents(target, "part")).containsExactlyInAnyOrder("[1]", "[2]");
    }

    private Database newDatabase(EngineFixture engine) {
        own.add(engine.newDatabase());
        return own.get(own.size() - 1);
    }
}
