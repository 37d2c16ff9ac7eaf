package dev.tailrace.postgres.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.TableOrder;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
class SchemaChangesTest {
    private static final String COLUMNS = """
            SELECT attname || ' ' || format_type(atttypid, atttypmod) || ' ' || attgenerated::text FROM pg_attribute
            WHERE attrelid = '%s'::regclass AND attnum > 0 AND NOT attisdropped
            """;

    /** One pipeline has them all, and they take their steps side by side. */
    @ParameterizedTest(name = "{0}, paused {1}")
    @CsvSource({"14, false", "14, true", "18, false", "18, true"})
    void eachMigrationEndsEqualByTheLeastMeans(int version, boolean paused) {
        List<Migration> migrations = Migration.all();
        try (Pair pair = Pair.on(PostgresServer.shared(version));
                SqlSession source = pair.source.session()) {
            for (int index = 0; index < migrations.size(); index++) {
                source.execute(migrations.get(index).table().replace("@", "t" + index));
            }
            TestPipeline pipeline = pair.pipeline().run();
            if (paused) {
                pipeline.pause();
            }
            int steps = migrations.stream()
                    .mapToInt(each -> each.steps().size())
                    .max()
                    .orElseThrow();
            for (int step = 0; step < steps; step++) {
                for (int index = 0; index < migrations.size(); index++) {
                    for (String sql : migrations.get(index).steps().stream()
                            .skip(step)
                            .limit(1)
                            .toList()) {
                        source.execute(sql.replace("@", "t" + index));
                    }
                }
                if (!paused) {
                    settle(pipeline);
                }
            }
            if (paused) {
                pair.agent.restart();
                settle(pipeline.resume());
            }

            SoftAssertions softly = new SoftAssertions();
            for (int index = 0; index < migrations.size(); index++) {
                Migration migration = migrations.get(index);
                TableName table = new TableName("public", "t" + index);
                List<SchemaEvent> events = pipeline.events().stream()
                        .filter(event -> event.table().equals(table))
                        .toList();
                String told = migration.steps() + " "
                        + events.stream().map(SchemaEvent::summary).toList();
                softly.assertThat(outcome(events))
                        .as("%s", told)
                        .isEqualTo(paused ? migration.paused() : migration.live());
                softly.assertThat(pair.target.column(COLUMNS.formatted(table)))
                        .as("%s", told)
                        .containsExactlyInAnyOrderElementsOf(source.column(COLUMNS.formatted(table)));
                softly.assertThat(PostgresComparison.differences(pair.source, pair.target, List.of(table)))
                        .as("%s", told)
                        .isEmpty();
            }
            softly.assertAll();
        }
    }

    @Test
    void aWaitEndsAtItsMarkThoughALaterTruncateHasYetToLand() {
        try (Pair pair = Pair.on(PostgresServer.shared());
                SqlSession blocker = pair.target.session()) {
            pair.source.execute("CREATE TABLE slow (id int PRIMARY KEY); CREATE TABLE staging (id int PRIMARY KEY)");
            TestPipeline pipeline = pair.pipeline().run();
            String mark = pipeline.mark();
            pipeline.awaitSettled(mark);
            blocker.execute("BEGIN", "LOCK TABLE slow");
            pair.source.execute("INSERT INTO slow VALUES (1)", "TRUNCATE staging");

            assertThat(pipeline.awaitSettled(mark)).isEmpty();
        }
    }

    @Test
    void aHeldTableWaitsAloneThroughARestartAndItsChangesAreKept() {
        try (Pair pair = Pair.on(PostgresServer.shared())) {
            for (String table : List.of("run", "skipped", "bystander")) {
                pair.source.execute("CREATE TABLE " + table + " (id int PRIMARY KEY, v text); INSERT INTO " + table
                        + " VALUES (1, 'a')");
            }
            TestPipeline pipeline = pair.pipeline().run();
            pair.source.execute(
                    "ALTER TABLE run ALTER v TYPE varchar(3); ALTER TABLE skipped ALTER v TYPE varchar(3)",
                    "INSERT INTO run VALUES (2, 'b'); INSERT INTO skipped VALUES (2, 'b'); INSERT INTO bystander VALUES (2, 'b')");
            assertThat(pipeline.awaitSettled()).get().asString().contains("DECISION_NEEDED");
            pair.agent.restart();

            assertThat(pipeline.awaitTable(table("run"), TableProgress.State.HELD)
                            .review()
                            .statements())
                    .singleElement()
                    .asString()
                    .contains("character varying(3)");
            assertThat(pair.target.column("SELECT count(*) FROM run UNION ALL SELECT count(*) FROM bystander"))
                    .containsExactly("1", "2");

            pipeline.decide(table("run"), TableOrder.Action.RUN).decide(table("skipped"), TableOrder.Action.SKIP);
            pipeline.awaitTable(table("run"), TableProgress.State.DOUBTED);
            pipeline.awaitTable(table("skipped"), TableProgress.State.DOUBTED);
            pipeline.awaitSettled();
            assertThat(pipeline.compare().state()).isEqualTo(CompareRun.State.EQUAL);
            pipeline.awaitTable(table("skipped"), TableProgress.State.IN_STEP);
            pipeline.awaitCaughtUp();

            pair.assertEqual();
            assertThat(pair.target.column(COLUMNS.formatted("run"))).contains("v character varying(3) ");
            assertThat(pair.target.column(COLUMNS.formatted("skipped"))).contains("v text ");
            assertThat(pipeline.events()).noneMatch(event -> event.kind() == SchemaEvent.Kind.RESYNCED);
        }
    }

    @Test
    void whatTheLogCannotExplainPutsOnlyItsTableOutOfStep() {
        try (Pair pair = Pair.on(PostgresServer.shared())) {
            for (String table : List.of("rewritten", "swapped", "dropped", "bystander")) {
                pair.source.execute("CREATE TABLE " + table + " (id int PRIMARY KEY, n int); INSERT INTO " + table
                        + " VALUES (1, 1)");
            }
            TestPipeline pipeline = pair.pipeline().run();
            pair.source.execute("""
                    ALTER TABLE rewritten ALTER n TYPE int USING n + 1; DROP TABLE dropped;
                    CREATE TABLE other (id int PRIMARY KEY, m text); INSERT INTO other VALUES (7, 'm');
                    DROP TABLE swapped; ALTER TABLE other RENAME TO swapped; INSERT INTO bystander VALUES (2, 2)""");
            pipeline.awaitSettled();

            assertThat(pipeline.awaitTable(table("rewritten"), TableProgress.State.DOUBTED)
                            .fault())
                    .asString()
                    .contains("TABLE_CHANGED_UNLOGGED");
            assertThat(pipeline.awaitTable(table("swapped"), TableProgress.State.HELD)
                            .fault())
                    .asString()
                    .contains("TABLE_REPLACED");
            assertThat(pair.target.number("SELECT count(*) FROM bystander")).isEqualTo(2);
            assertThat(pipeline.compare(table("rewritten")).drift().differing()).isEqualTo(1);
            pipeline.awaitTable(table("rewritten"), TableProgress.State.DOUBTED);

            pipeline.resync(table("rewritten"))
                    .resync(table("swapped"))
                    .remove(table("dropped"))
                    .awaitCaughtUp();
            pair.source.execute("INSERT INTO swapped VALUES (8, 'n')");
            pipeline.awaitCaughtUp();
            pair.assertEqual();
        }
    }

    /** From 18 on the log lists a generated column without marking it, and after a pause the catalog no longer has that name. */
    @ParameterizedTest(name = "{0}, paused {1}")
    @CsvSource({"14, false, CARRIED", "14, true, CARRIED", "18, false, CARRIED", "18, true, REVIEWED"})
    void aGeneratedColumnIsRenamedAfterAWrite(int version, boolean paused, Migration.Outcome expected) {
        try (Pair pair = Pair.on(PostgresServer.shared(version))) {
            pair.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, a text, g text GENERATED ALWAYS AS (a || '!') STORED)",
                    "INSERT INTO t VALUES (1, 'a')");
            TestPipeline pipeline = pair.pipeline().run();
            if (paused) {
                pipeline.pause();
            }
            for (String step :
                    List.of("UPDATE t SET a = 'x'", "ALTER TABLE t RENAME g TO h", "INSERT INTO t VALUES (9)")) {
                pair.source.execute(step);
                if (!paused) {
                    pipeline.awaitCaughtUp();
                }
            }
            if (paused && pipeline.resume().awaitSettled().isPresent()) {
                assertThat(pair.target.column("SELECT g FROM t")).containsExactly("a!");
                pipeline.resync(table("t")).awaitCaughtUp();
            }

            assertThat(outcome(pipeline.events())).isEqualTo(expected);
            assertThat(pair.target.column("SELECT h FROM t WHERE id = 1")).containsExactly("x!");
            pair.assertEqual();
        }
    }

    @Test
    void aColumnThatCannotBeCarriedStopsThePipelineBeforeIt() {
        try (Pair pair = Pair.on(PostgresServer.shared())) {
            pair.source.execute("CREATE TABLE t (id int PRIMARY KEY)");
            TestPipeline pipeline = pair.pipeline().run();
            pair.source.execute(
                    "INSERT INTO t VALUES (1)", "ALTER TABLE t ADD r regclass", "INSERT INTO t VALUES (2, 't')");

            assertThat(pipeline.awaitFault(TableFault.COLUMN_TYPE_UNSUPPORTED).message())
                    .contains("public.t", "column r");
            assertThat(pair.target.column("SELECT id FROM t")).containsExactly("1");

            pair.source.execute("ALTER TABLE t ALTER r TYPE text");
            pipeline.resync(table("t")).resume().awaitCaughtUp();
            pair.assertEqual();
        }
    }

    /** Answers every review with a resync. */
    private static void settle(TestPipeline pipeline) {
        while (pipeline.awaitSettled().isPresent()) {
            List<TableProgress> waiting = pipeline.tableStates().stream()
                    .filter(table -> table.fault() != null)
                    .toList();
            assertThat(waiting)
                    .allSatisfy(
                            table -> assertThat(table.review()).as("%s", table).isNotNull());
            waiting.forEach(table -> pipeline.resync(table.table()));
        }
    }

    private static Migration.Outcome outcome(List<SchemaEvent> events) {
        List<SchemaEvent.Kind> kinds = events.stream().map(SchemaEvent::kind).toList();
        if (kinds.contains(SchemaEvent.Kind.HELD)) {
            return Migration.Outcome.REVIEWED;
        }
        return kinds.contains(SchemaEvent.Kind.RESYNCED) ? Migration.Outcome.RESYNCED : Migration.Outcome.CARRIED;
    }

    private static TableName table(String name) {
        return new TableName("public", name);
    }
}
