package dev.tailrace.sqlserver.apply;

import static dev.tailrace.sqlserver.apply.Bench.ABSENT;
import static dev.tailrace.sqlserver.apply.Bench.row;
import static dev.tailrace.sqlserver.apply.Bench.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.sqlserver.SqlServerTarget;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.prepare.Service;
import dev.tailrace.sqlserver.standin.StandInDatabase;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.SqlSession;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WritingTest {
    private static final TableDefinition ITEM = Bench.table("item", "id int", "name nvarchar(20)");

    @AutoClose
    private final StandInDatabase standIn = new StandInDatabase();

    private final Database database = standIn.database();

    @AutoClose
    private final Bench bench = new Bench(new SqlServerTarget(
            new Connections(database.endpoint("target")), Service.SQL_SERVER, Duration.ofMillis(20)));

    @Test
    void manyRowsTakeOneBulkCopyAndOneStatementForEachKindOfChange() {
        TableWriter item = bench.writer(ITEM);
        standIn.heard.clear();
        item.insert(rows(1000, id -> row(id, "new")));
        item.update(rows(1000, id -> row(id, "changed")));
        item.delete(rows(999, id -> row(id, ABSENT)));
        bench.session.commit();
        assertThat(standIn.heard.stream()
                        .filter(sql ->
                                sql.contains("[item]") && !sql.contains("FMTONLY") && !sql.contains("sys.columns"))
                        .map(sql -> sql.substring(0, 8)))
                .containsExactly("INSERT B", "UPDATE t", "DELETE t");
        assertThat(Bench.contents(database, "item")).containsExactly("[1000, changed]");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 20})
    void identitiesAreTheSourcesEvenWhenTheyChange(int count) {
        TableWriter keyed = bench.writer(Bench.table("keyed", "id int identity", "name nvarchar(20)"));
        TableDefinition counted = Bench.table("counted", "id int", "serial int identity", "name nvarchar(20)");
        bench.target.catalog().create(bench.review(counted).statements());
        database.execute("ALTER TABLE counted ADD own INT DEFAULT 5");
        // Such a table is filled through the stage.
        standIn.inH2("UPDATE sys.columns SET is_sparse = 1 WHERE name = 'own'");
        TableWriter other = bench.writer(counted);

        keyed.insert(rows(count, id -> row(100 + id, "kept")));
        other.insert(rows(count, id -> row(id, 100 + id, "kept")));
        bench.session.commit();
        database.execute("UPDATE counted SET own = 6");
        keyed.move(row(101, ABSENT), row(7, ABSENT));
        keyed.move(row(102, ABSENT), row(102, "same"));
        other.update(rows(count, id -> row(id, id == 1 ? 7 : 100 + id, id == 1 ? ABSENT : "changed")));
        bench.session.commit();

        assertThat(Bench.contents(database, "keyed")).hasSize(count).contains("[7, kept]", "[102, same]");
        assertThat(Bench.contents(database, "counted"))
                .hasSize(count)
                .contains("[1, 7, kept, 6]", "[2, 102, changed, 6]");
        assertThat(Bench.faultOf(() -> keyed.move(row(101, ABSENT), row(8, ABSENT)))
                        .code())
                .isEqualTo("ROW_MISSING");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 20})
    void anotherEnginesKeyThatOnlyComparesEqualIsNotDeletedInPassing(int count) {
        database.execute(
                "CREATE TABLE word (word VARCHAR_IGNORECASE(9) PRIMARY KEY)", "INSERT INTO word VALUES ('A1'), ('a0')");
        TableName name = new TableName("dbo", "word");
        TableWriter word = bench.session.writer(
                new TableLayout(
                        name,
                        "1",
                        List.of(new Column("word", LogicalType.TEXT, "text", "25:-1")),
                        List.of(0),
                        List.of()),
                name);
        word.deleteIfPresent(rows(count, n -> row("a" + n)));
        word.deleteIfPresent(rows(count, n -> row("a" + (1 - n))));
        bench.session.commit();
        assertThat(Bench.contents(database, "word")).containsExactly("[A1]");
    }

    @Test
    void namesAndValuesStayText() {
        TableDefinition odd = Bench.table("it's.[a]?;", "i]d? int", "'; nvarchar(20)");
        TableWriter writer = bench.writer(odd);
        writer.insert(rows(10, id -> row(id, "new")));
        writer.update(rows(10, id -> row(id, "'); ?")));
        writer.delete(rows(7, id -> row(id, ABSENT)));
        bench.session.commit();
        assertThat(standIn.inH2("SELECT * FROM \"it's.[a]?;\"").rows())
                .hasSize(3)
                .allMatch(row -> row.get(1).equals("'); ?"));
    }

    @Test
    void nothingIsSentAfterAFailureUntilTheRollback() {
        TableWriter item = bench.writer(ITEM);
        item.insert(Rows.of(row(1, "undone")));
        standIn.fail(
                "^DELETE",
                1,
                1205,
                "Transaction (Process ID 52) was deadlocked on lock resources with another process.");
        assertThat(Bench.faultOf(() -> item.delete(Rows.of(row(1, ABSENT)))).recovery())
                .isEqualTo(Recovery.TRANSIENT);
        Bench.faultOf(() -> item.insert(Rows.of(row(2, "alone"))));
        Bench.faultOf(bench.session::commit);
        assertThat(Bench.contents(database, "item")).isEmpty();
    }

    @Test
    void aPipelineThatLosesADeadlockWritesItsTransactionAgainOnce() {
        Database source = PostgresServer.shared().newDatabase();
        source.execute("CREATE TABLE visit (hits int)", "ALTER TABLE visit REPLICA IDENTITY FULL");
        try (TestAgent agent = new TestAgent()) {
            TestPipeline pipeline =
                    agent.pipeline(source, database).tables("public.*").run();
            standIn.fail(
                    "^INSERT INTO \\[dbo]",
                    1,
                    1205,
                    "Transaction (Process ID 52) was deadlocked on lock resources with another process.");
            source.execute("INSERT INTO visit VALUES (1), (1)");
            pipeline.awaitCaughtUp();
            assertThat(pipeline.log()).contains("deadlocked");
            assertThat(Bench.contents(database, "visit")).containsExactly("[1]", "[1]");
        } finally {
            source.drop();
        }
    }

    @Test
    void aSessionThatBlocksAWriteIsNamed() {
        TableWriter item = bench.writer(ITEM);
        database.execute("INSERT INTO item VALUES (1, 'held')");
        standIn.script("^DELETE FROM \\[dbo]", (session, statement, parameters) -> {
            session.inH2("SET LOCK_TIMEOUT 1000");
            return null;
        });
        try (SqlSession reader = database.session()) {
            reader.execute("BEGIN TRANSACTION", "SELECT id FROM item WITH (REPEATABLEREAD)");
            Fault fault = Bench.faultOf(() -> item.delete(Rows.of(row(1, ABSENT))));
            assertThat(fault.recovery()).isEqualTo(Recovery.TRANSIENT);
            assertThat(fault.message())
                    .contains(
                            "dbo.item",
                            "session " + reader.number("SELECT @@SPID")
                                    + " (login replicator, host localhost, program another)");
        }
    }

    @Test
    void anEarlierEpochIsShutOutEvenWhenItCannotBeEnded() {
        standIn.denied.add("ALTER ANY CONNECTION");
        bench.writer(ITEM).insert(Rows.of(row(1, "late")));
        assertThat(bench.target
                        .open(new Tenure(Bench.TENURE.pipelineId(), 1, 2))
                        .ledger()
                        .claim())
                .isPresent();
        assertThat(Bench.faultOf(bench.session::commit).code()).isEqualTo("FENCED");
        assertThat(Bench.contents(database, "item")).isEmpty();
    }

    @Test
    void aLedgerOfALaterReleaseIsLeftAlone() {
        database.execute("UPDATE tailrace.format SET version = 2");
        assertThat(Bench.faultOf(() -> bench.target.open(Bench.TENURE).ledger().claim())
                        .code())
                .isEqualTo("FORMAT_TOO_NEW");
    }

    @Test
    void aKeyColumnIsWidenedUnderItsKey() {
        bench.writer(ITEM).insert(Rows.of(row(1, "kept")));
        bench.session.commit();
        Reshape reshape = new Reshape(
                ITEM.layout(),
                Bench.table("item", "id bigint", "name nvarchar(20)"),
                List.of(new TableChange.Retyped("id")));
        assertThat(bench.session.alter(reshape, ITEM.layout().name()))
                .satisfiesExactly(
                        first -> assertThat(first).contains("DROP CONSTRAINT"),
                        second -> assertThat(second)
                                .isEqualTo("ALTER TABLE [dbo].[item] ALTER COLUMN [id] bigint NOT NULL"),
                        third -> assertThat(third).endsWith("PRIMARY KEY ([id])"));
        bench.session.commit();
        assertThat(Bench.contents(database, "item")).containsExactly("[1, kept]");
    }

    @Test
    void rangesOfACompareMeetAndCoverEveryNumber() {
        assertThat(TableScan.divide(Long.MIN_VALUE, Long.MAX_VALUE, 150_000))
                .map(Split.Range::bounds)
                .containsExactly(Long.MIN_VALUE + " -1", "0 " + Long.MAX_VALUE);
        assertThat(TableScan.divide(5, 6, 1_000_000)).map(Split.Range::bounds).containsExactly("5 5", "6 6");
    }
}
