package dev.tailrace.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.standin.SqlServerDatabase;
import dev.tailrace.sqlserver.standin.source.SourceFixture;
import dev.tailrace.sqlserver.standin.source.StandInSource;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Native CDC, on a stand-in. */
@Execution(ExecutionMode.CONCURRENT)
class CdcTest {
    @AutoClose
    private final StandInSource shop = new StandInSource(SourceFixture.folder(), false);

    private final SqlServerDatabase sql = shop.sql();

    CdcTest() {
        sql.execute(
                "CREATE TABLE item (id INT PRIMARY KEY, body nvarchar(max), stock INT)",
                "CREATE TABLE note (id INT PRIMARY KEY)",
                "INSERT INTO item VALUES (1, 'bolt', 5)");
    }

    @Test
    void aTransactionComesInTheOrderOfItsCommandsAcrossTables() {
        try (Tap tap = tap(sql, "item", "note")) {
            sql.execute(
                    "BEGIN TRANSACTION",
                    "INSERT INTO note VALUES (1)",
                    "UPDATE item SET id = 2",
                    "DELETE FROM note",
                    "INSERT INTO item VALUES (1, NULL, 0)",
                    "COMMIT");

            assertThat(tap.read())
                    .containsExactly(
                            "insert note [1]; delete item [1, bolt, 5]; insert item [2, bolt, 5]; delete note [1]; insert item [1, null, 0]");
        }
    }

    @Test
    void aLargeValueThatWasLeftAloneIsToldFromOneThatBecameNull() {
        try (Tap tap = tap(sql, "item")) {
            sql.execute("UPDATE item SET stock = 4", "UPDATE item SET body = NULL");

            assertThat(tap.read())
                    .containsExactly(
                            "update item [1, absent, 5] [1, absent, 4]", "update item [1, bolt, 4] [1, null, 4]");
        }
    }

    @Test
    void aRebuildPutsItsTableInDoubtAndTheStreamGoesOn() {
        try (Tap tap = tap(sql, "item")) {
            sql.execute("ALTER INDEX ALL ON item REBUILD", "DELETE FROM item");

            assertThat(tap.inspect().doubts())
                    .singleElement()
                    .matches(doubt -> !doubt.detached())
                    .asString()
                    .contains("TABLE_MAY_DIFFER");
            assertThat(tap.read()).hasSize(1);
        }
    }

    @ParameterizedTest(name = "held up by a secondary: {0}")
    @ValueSource(booleans = {false, true})
    void theEndOfTheLogIsReachedOnlyOnceTheJobHasScannedIt(boolean bySecondary) {
        try (Tap tap = tap(sql, "item");
                ChangeStream stream = tap.stream()) {
            shop.capture.running = bySecondary;
            shop.capture.hardened = bySecondary ? shop.end() : null;
            sql.execute("UPDATE item SET stock = 4", "INSERT INTO note VALUES (1)");
            Position start = tap.position;
            IntStream.range(0, 4).forEach(any -> stream.poll(tap));
            assertThat(tap.position).isEqualTo(start);

            shop.capture.running = true;
            shop.capture.hardened = null;
            tap.follow(stream, tap.source.endOfLog());

            assertThat(tap.transactions).hasSize(1);
        }
    }

    @Test
    void aNewColumnStopsThePipelineUntilADbaHasMadeANewInstance() {
        tap(sql, "item").close();
        try (Tap tap = tap(sql.with("marking", "script"), "item")) {
            Shape was = Shape.of(tap.source
                    .catalog()
                    .describe(List.of(tap.tables.get(0).name()))
                    .get(0));
            sql.execute("ALTER TABLE item ADD size INT", "INSERT INTO item VALUES (2, 'nut', 1, 7)");
            assertThat(tap.inspect().faults())
                    .singleElement()
                    .asString()
                    .contains("new capture instance for column size", "sp_cdc_enable_table");

            sql.execute(
                    tap.source.catalog().tables().get(0).refusal().statements().toArray(String[]::new));
            sql.execute("INSERT INTO item VALUES (3, 'pin', 1, 8)");

            assertThat(tap.inspect().faults()).isEmpty();
            assertThat(tap.read()).containsExactly("insert item [2, nut, 1]", "insert item [3, pin, 1, 8]");
            TableLayout now = tap.source
                    .catalog()
                    .describe(List.of(was.layout().name()))
                    .get(0)
                    .layout();
            assertThat(((Evolution.Reshaped) tap.hold.explain(was, now, "")).proof())
                    .isEqualTo(Evolution.Proof.COLUMNS_ONLY);
        }
    }

    @Test
    void aCleanUpPastThePositionIsAGapAndOneUpToItIsNone() {
        try (Tap tap = tap(sql, "item")) {
            Position start = tap.position;
            sql.execute("UPDATE item SET stock = 4", "UPDATE item SET stock = 3");
            tap.read();
            shop.capture.cleanUp();
            sql.execute("DELETE FROM item");
            assertThat(tap.read()).hasSize(1);

            tap.position = start;
            assertThat(Tap.faultOf(tap::read).toString()).contains("LOG_GAP", "clean-up");
        }
    }

    @Test
    void anInstanceThatWasMadeAnewHaltsItsTable() {
        try (Tap tap = tap(sql, "item", "note")) {
            String naming = "@source_schema = 'dbo', @source_name = 'item', @capture_instance = '"
                    + shop.capture.instances().get(0) + "'";
            sql.execute("INSERT INTO note VALUES (1)", "EXEC sys.sp_cdc_disable_table " + naming, "DELETE FROM item");
            sql.execute("EXEC sys.sp_cdc_enable_table " + naming, "INSERT INTO item VALUES (2, 'nut', 1)");

            assertThat(tap.read()).containsExactly("insert note [1]", "UNCAPTURED item", "insert item [2, nut, 1]");
        }
    }

    @Test
    void everyKindOfValueReachesPostgresAsItLeftByLoadAndByStream() {
        String values = """
                1, 7, -32768, 9223372036854775807, 1.5, -2.25E300, -1234567890123456789012345678.0123456789, '0001-01-01', '23:59:59.999999',
                '1582-10-10 01:02:03.123456', '9999-12-31 23:59:59.9999999', '2026-10-15 13:14:15.1234567+02:00', '6f9619ff-8b86-d011-b42d-00c04fc964ff',
                0xDEADBEEF, 'Zażółć 🚣 '""";
        sql.execute("""
                CREATE TABLE kinds (id INT PRIMARY KEY, a bit, b tinyint, c smallint, d bigint, e real, f float, g numeric(38,10), h date, i time(6),
                    j datetime2(6), k datetime2(7), l datetimeoffset(7), m uniqueidentifier, n varbinary(10), o nvarchar(20))""", "INSERT INTO kinds VALUES (1, " + values + ")");
        PostgresDatabase copy = PostgresServer.shared().newDatabase();
        try (TestAgent agent = new TestAgent()) {
            TestPipeline pipeline =
                    agent.pipeline(sql, copy).tables("dbo.kinds").run();
            sql.execute("INSERT INTO kinds VALUES (2, " + values + ")", "INSERT INTO kinds (id) VALUES (3)");
            pipeline.awaitCaughtUp().assertComparesEqual();

            assertThat(
                            copy.column(
                                    "SELECT DISTINCT concat_ws('|', a, b, c, d, e, f, g, h, i, j, k, l, m, n, o) FROM dbo.kinds ORDER BY 1"))
                    .containsExactly("", """
                    t|7|-32768|9223372036854775807|1.5|-2.25e+300|-1234567890123456789012345678.0123456789|0001-01-01|23:59:59.999999|\
                    1582-10-10 01:02:03.123456|9999-12-31 23:59:59.9999999|2026-10-15 13:14:15.1234567 +02:00|6f9619ff-8b86-d011-b42d-00c04fc964ff|\
                    \\xdeadbeef|Zażółć 🚣\s""");
            assertThat(copy.number("SELECT count(*) FROM dbo.kinds")).isEqualTo(3);
        } finally {
            copy.drop();
        }
    }

    private Tap tap(SqlServerDatabase database, String... tables) {
        return new Tap(database, shop.folder, CaptureMode.CDC, tables);
    }
}
