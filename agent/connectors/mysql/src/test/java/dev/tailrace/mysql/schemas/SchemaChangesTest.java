package dev.tailrace.mysql.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.schemas.SchemaReview;
import dev.tailrace.api.work.TableOrder;
import dev.tailrace.mysql.conformance.HardCase;
import dev.tailrace.testkit.brokers.TestBroker;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Database;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Schema changes through a running pipeline. The hard cases have the proven ones while it streams. */
@Execution(ExecutionMode.CONCURRENT)
class SchemaChangesTest {
    private final List<Database> databases = new ArrayList<>();

    @AfterEach
    void drop() {
        databases.forEach(Database::drop);
    }

    @ParameterizedTest
    @CsvSource({"MYSQL_8_0, binlog", "MYSQL_8_4, directlog", "MYSQL_9, binlog", "MARIADB, binlog", "MARIADB, directlog"
    })
    void provenChangesOfAPauseAreCarriedWithNoSecondCopy(MysqlRelease release, String mode) {
        MysqlDatabase source = database(release);
        MysqlDatabase target = database(release);
        HardCase.SCHEMA_CHANGES.setUp(source);
        try (TestBroker broker = TestBroker.serving(MysqlServer.shared(release).binlogFolder());
                TestAgent agent = new TestAgent()) {
            TestPipeline pipeline = agent.pipeline(source, target)
                    .sourceMode(mode)
                    .broker(broker.link())
                    .run()
                    .pause();
            HardCase.SCHEMA_CHANGES.stream(source);
            agent.restart();
            pipeline.resume().awaitCaughtUp();

            HardCase.assertEqual(source, target);
            assertThat(kinds(pipeline, "parcel")).isEqualTo(Collections.nCopies(6, SchemaEvent.Kind.CARRIED));
        }
    }

    @Test
    void provenChangesAreCarriedToAnotherEngine() {
        MysqlDatabase source = database(MysqlRelease.MYSQL_8_4);
        Database target = PostgresServer.shared().newDatabase();
        databases.add(target);
        HardCase.SCHEMA_CHANGES.setUp(source);
        try (TestAgent agent = new TestAgent()) {
            TestPipeline pipeline =
                    agent.pipeline(source, target).targetSchema("public").run();
            HardCase.SCHEMA_CHANGES.stream(source);
            pipeline.awaitCaughtUp();

            String query = "SELECT id, sender, receiver, due, weight, fee, state FROM parcel ORDER BY id";
            assertThat(target.rows(query)).isEqualTo(source.rows(query));
            assertThat(kinds(pipeline, "parcel")).containsOnly(SchemaEvent.Kind.CARRIED);
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL_8_4, binlog, false", "MARIADB, directlog, true"})
    void whatIsNotProvenConcernsOnlyItsTable(MysqlRelease release, String mode, boolean paused) {
        MysqlDatabase source = database(release);
        MysqlDatabase target = database(release);
        List<String> tables = List.of("bystander", "computed", "unlogged", "narrowed", "parted", "swapped", "dropped");
        tables.forEach(table -> create(source, table));
        source.execute("ALTER TABLE parted PARTITION BY HASH (id) PARTITIONS 2");
        try (TestBroker broker = TestBroker.serving(MysqlServer.shared(release).binlogFolder());
                TestAgent agent = new TestAgent()) {
            TestPipeline pipeline = agent.pipeline(source, target)
                    .sourceMode(mode)
                    .broker(broker.link())
                    .run();
            if (paused) {
                pipeline.pause();
            }
            source.execute(
                    "ALTER TABLE computed ADD at DATETIME(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6)",
                    "SET sql_log_bin = 0",
                    "ALTER TABLE unlogged ADD n INT DEFAULT 7 AFTER id",
                    "SET sql_log_bin = 1",
                    "ALTER TABLE narrowed MODIFY v VARCHAR(5)",
                    "ALTER TABLE parted TRUNCATE PARTITION p0",
                    "CREATE TABLE ghost LIKE swapped",
                    "INSERT INTO ghost VALUES (1, 'other')",
                    "RENAME TABLE swapped TO old, ghost TO swapped",
                    "DROP TABLE dropped, old");
            source.tables()
                    .forEach(table -> source.execute("INSERT INTO " + table.name() + " (id, v) VALUES (3, 'after')"));
            if (paused) {
                pipeline.resume();
            }

            SchemaReview review = pipeline.awaitTable(source.table("narrowed"), TableProgress.State.HELD)
                    .review();
            assertThat(review.why()).contains("Column v got a type that may not hold its values");
            assertThat(review.statements()).singleElement().asString().contains("ALTER TABLE", "varchar(5)");
            assertThat(pipeline.awaitTable(source.table("parted"), TableProgress.State.DOUBTED)
                            .fault())
                    .asString()
                    .contains("TABLE_CHANGED_UNLOGGED", "partition");
            assertThat(pipeline.awaitTable(source.table("swapped"), TableProgress.State.DOUBTED)
                            .fault())
                    .asString()
                    .contains("TABLE_REPLACED", "ghost");
            assertThat(pipeline.awaitTable(source.table("dropped"), TableProgress.State.HELD)
                            .fault())
                    .asString()
                    .contains("TABLE_REPLACED", "was dropped");
            for (String streaming : List.of("bystander", "parted", "swapped")) {
                Waiting.until(
                        streaming + " to stream",
                        () -> target.number("SELECT COUNT(*) FROM " + streaming + " WHERE id = 3") == 1);
            }
            assertThat(target.column("SELECT id FROM narrowed")).containsExactly("1", "2");

            pipeline.decide(source.table("narrowed"), TableOrder.Action.RUN)
                    .resync(source.table("parted"))
                    .resync(source.table("swapped"))
                    .remove(source.table("dropped"));
            pipeline.awaitTable(source.table("narrowed"), TableProgress.State.DOUBTED);
            List<String> copied = List.of("computed", "unlogged", "parted", "swapped");
            for (String table : copied) {
                pipeline.await(
                        table + " to be resynced",
                        report -> kinds(pipeline, table).contains(SchemaEvent.Kind.RESYNCED));
                pipeline.awaitTable(source.table(table), TableProgress.State.IN_STEP);
            }
            source.tables().forEach(table -> source.execute("UPDATE " + table.name() + " SET v = 'last' WHERE id = 3"));
            pipeline.assertComparesEqual();
            pipeline.awaitCaughtUp();

            HardCase.assertEqual(source, target);
            assertThat(kinds(pipeline, "bystander")).isEmpty();
            assertThat(kinds(pipeline, "narrowed"))
                    .startsWith(SchemaEvent.Kind.HELD, SchemaEvent.Kind.DECIDED)
                    .doesNotContain(SchemaEvent.Kind.RESYNCED);
            assertThat(target.column("SELECT id FROM dropped")).containsExactly("1", "2");
        }
    }

    @Test
    void aCascadeThatIsNotLoggedStopsThePipelineBeforeItUntilItIsGone() {
        MysqlDatabase source = database(MysqlRelease.MYSQL_8_4);
        MysqlDatabase target = database(MysqlRelease.MYSQL_8_4);
        create(source, "parent");
        create(source, "child");
        try (TestAgent agent = new TestAgent()) {
            TestPipeline pipeline = agent.pipeline(source, target).run();
            source.execute(
                    "INSERT INTO parent VALUES (3, 'before')",
                    "ALTER TABLE child ADD CONSTRAINT tie FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE",
                    "DELETE FROM parent WHERE id = 1");

            assertThat(pipeline.awaitFault(TableFault.TABLE_NOT_LOGGED).message())
                    .contains("child", "cascades");
            assertThat(target.column("SELECT id FROM parent")).containsExactly("1", "2", "3");

            source.execute("ALTER TABLE child DROP FOREIGN KEY tie");
            pipeline.resync(source.table("child")).resume().awaitCaughtUp();
            HardCase.assertEqual(source, target);
        }
    }

    private MysqlDatabase database(MysqlRelease release) {
        MysqlDatabase database = MysqlServer.shared(release).newDatabase();
        databases.add(database);
        return database;
    }

    private static void create(MysqlDatabase source, String table) {
        source.execute(
                "CREATE TABLE " + table + " (id INT PRIMARY KEY, v VARCHAR(9))",
                "INSERT INTO " + table + " VALUES (1, 'one'), (2, 'two')");
    }

    private static List<SchemaEvent.Kind> kinds(TestPipeline pipeline, String table) {
        return pipeline.events().stream()
                .filter(event -> event.table().name().equals(table))
                .map(SchemaEvent::kind)
                .toList();
    }
}
