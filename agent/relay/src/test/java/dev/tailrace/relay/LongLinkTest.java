package dev.tailrace.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.compares.RepairRequest;
import dev.tailrace.api.compares.RepairResult;
import dev.tailrace.api.cutover.CutoverTask;
import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.cutover.TargetFindings;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.testkit.conformance.ConcurrentTest;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlFixture;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.Traffic;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Pipelines through a link with 80 ms of round trip. */
class LongLinkTest {
    private static final TableName ACCOUNT = new TableName("public", "account");

    private final TwoAgents agents = new TwoAgents();

    @BeforeEach
    void lengthenTheLink() {
        agents.link().delay(Duration.ofMillis(40));
    }

    @AfterEach
    void close() {
        agents.close();
    }

    @ConcurrentTest
    void endsEqualUnderTrafficThroughCutsInTheLoadAndInTheStream() {
        PostgresDatabase source = Shop.open(agents, 30_000);
        PostgresDatabase target = agents.postgres();
        TestPipeline pipeline = agents.pipeline(source, target).loadWorkers(2);
        PipelinePlan plan = pipeline.prepare();

        try (Traffic payments = Shop.payments(source, 30_000)) {
            pipeline.start(plan);
            // Nothing but the load's rows comes to that much.
            cutAfter(400_000, pipeline);
            cutAfter(700_000, pipeline);
            assertThat(pipeline.tableStates()).anyMatch(table -> table.state() != TableProgress.State.IN_STEP);
            pipeline.awaitCaughtUp();
            for (int cut = 0; cut < 3; cut++) {
                long applied = target.number("SELECT count(*) FROM journal");
                cutAfter(3000, pipeline);
                Waiting.until(
                        "the stream to go on", () -> target.number("SELECT count(*) FROM journal") > applied + 100);
            }
            payments.awaitSteps(1);
        }

        pipeline.awaitCaughtUp();
        PostgresComparison.assertEqual(source, target);
        RelayProgress progress = agents.progress(pipeline);
        assertThat(progress.wireBytes()).isBetween(1_000_000L, progress.plainBytes() / 2);
        agents.await(pipeline, "the capture spool to empty", now -> now.spoolBytes() == 0);
    }

    @ConcurrentTest
    void aLongTransactionGoesOnWhereItWasCut() {
        PostgresDatabase source = Shop.open(agents, 1);
        PostgresDatabase target = agents.postgres();
        TestPipeline pipeline = agents.pipeline(source, target).run();

        // No link lasts for half of its 3 MB.
        agents.link().cutAfter(1_000_000);
        source.execute(Shop.accounts(2, 60_000));
        Waiting.until(() -> "the transaction to land. " + pipeline, () -> {
            if (!agents.link().isAboutToCut()) {
                agents.link().cutAfter(1_000_000);
            }
            return target.number("SELECT count(*) FROM account") > 1;
        });

        assertThat(agents.link().cuts()).isGreaterThanOrEqualTo(2);
        source.execute("INSERT INTO journal VALUES (1, 1)");
        pipeline.awaitCaughtUp();
        PostgresComparison.assertEqual(source, target);
    }

    @ConcurrentTest
    void aLinkThatFallsSilentIsCutAndDialledAgain() {
        PostgresDatabase source = Shop.open(agents, 1);
        PostgresDatabase target = agents.postgres();
        TestPipeline pipeline = agents.pipeline(source, target).run();

        agents.link().blackHole();
        agents.link().mend();
        source.execute("INSERT INTO journal VALUES (1, 1)");

        Waiting.until(
                () -> "the change to land. " + pipeline, () -> target.number("SELECT count(*) FROM journal") == 1);
    }

    @ConcurrentTest
    void aCompareARepairAndACutoversSurveyGoThatWay() {
        PostgresDatabase source = Shop.open(agents, 2000);
        source.execute(
                "CREATE TABLE \"odd.name\" (id serial PRIMARY KEY, account int REFERENCES account, size int DEFAULT 7 CHECK (size > 0))",
                "CREATE INDEX by_balance ON account (balance)",
                "CREATE VIEW rich AS SELECT id FROM account WHERE balance > 0",
                "INSERT INTO \"odd.name\" (account) VALUES (1), (2)");
        PostgresDatabase target = agents.postgres();
        TestPipeline pipeline = agents.pipeline(source, target).run();

        target.execute("UPDATE account SET balance = 5 WHERE id = 7", "DELETE FROM account WHERE id = 1999");
        assertThat(pipeline.compare(ACCOUNT).state()).isEqualTo(CompareRun.State.DIFFERENT);
        assertThat(pipeline.differences()).hasSize(2);
        assertThat(pipeline.repair(RepairRequest.ALL_FOUND)).isEqualTo(new RepairResult(2, List.of()));
        PostgresComparison.assertEqual(source, target);

        TargetFindings found = pipeline.findings(CutoverTask.SURVEY);
        assertThat(found.creatable())
                .extracting(Gap::kind)
                .contains(Gap.Kind.INDEX, Gap.Kind.FOREIGN_KEY, Gap.Kind.CHECK, Gap.Kind.DEFAULT);
        assertThat(found.gaps()).extracting(Gap::name).contains("public.rich");
        assertThat(pipeline.findings(CutoverTask.CREATE).creatable()).isEmpty();
        assertThat(pipeline.cutover(CutoverTask.LISTEN))
                .isInstanceOfSatisfying(
                        JobResult.CutoverHeard.class,
                        heard -> assertThat(heard.counters()).hasSize(1));
        pipeline.findings(CutoverTask.ADVANCE);
        assertThat(target.number("INSERT INTO \"odd.name\" (account) VALUES (1) RETURNING id"))
                .isGreaterThan(2);
    }

    @ConcurrentTest
    void aSchemaChangeAndAnAddedTableGoThatWay() {
        PostgresDatabase source = Shop.open(agents, 100);
        source.execute("CREATE TABLE late (id bigint PRIMARY KEY)");
        PostgresDatabase target = agents.postgres();
        TestPipeline pipeline = agents.pipeline(source, target)
                .tables("public.account", "public.journal")
                .run();

        try (Traffic inserts = new Traffic(source, (session, step) -> {
            session.execute("INSERT INTO late VALUES (" + step + ")");
            Waiting.sleep(Duration.ofMillis(10));
        })) {
            source.execute(
                    "ALTER TABLE account ADD COLUMN tier int NOT NULL DEFAULT 3",
                    "UPDATE account SET tier = 4 WHERE id = 9");
            pipeline.awaitCaughtUp();
            TableName late = new TableName("public", "late");
            pipeline.add(late).awaitTable(late, TableProgress.State.IN_STEP);
            inserts.awaitSteps(20);
        }

        pipeline.awaitCaughtUp();
        PostgresComparison.assertEqual(source, target);
    }

    @ConcurrentTest
    void aMysqlSourceEndsEqualToo() {
        MysqlFixture mysql = MysqlFixture.of(MysqlRelease.MYSQL_8_4);
        Database source = agents.own(mysql.newDatabase());
        Database target = agents.own(mysql.newDatabase());
        source.execute(
                Shop.ACCOUNT,
                Shop.JOURNAL,
                "INSERT INTO account SELECT n, md5(n), 0 FROM " + mysql.series(900),
                "CREATE INDEX by_balance ON account (balance)");
        TestPipeline pipeline = agents.pipeline(source, target);

        try (Traffic payments = Shop.payments(source, 900)) {
            pipeline.run();
            cutAfter(3000, pipeline);
            source.execute("ALTER TABLE account ADD COLUMN tier INT NOT NULL DEFAULT 3");
            payments.awaitSteps(20);
        }

        pipeline.awaitCaughtUp().assertComparesEqual();
        for (String query : List.of("SELECT * FROM account ORDER BY id", "SELECT * FROM journal ORDER BY account")) {
            assertThat(target.rows(query)).isEqualTo(source.rows(query));
        }
        assertThat(pipeline.findings(CutoverTask.SURVEY).statements())
                .anyMatch(statement -> statement.contains("by_balance"));
    }

    private void cutAfter(long bytes, TestPipeline pipeline) {
        agents.link().cutAfter(bytes);
        Waiting.until(() -> "a cut. " + pipeline, () -> !agents.link().isAboutToCut());
    }
}
