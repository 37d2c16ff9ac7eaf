package dev.tailrace.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.standin.SqlServerDatabase;
import dev.tailrace.sqlserver.standin.source.SourceFixture;
import dev.tailrace.sqlserver.standin.source.StandInSource;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What DirectLog keeps on its source. */
@Execution(ExecutionMode.CONCURRENT)
class DirectLogTest {
    private static final List<TableName> ITEM = List.of(new TableName("dbo", "item"));

    @AutoClose
    private final StandInSource shop = new StandInSource(SourceFixture.folder(), true);

    private final SqlServerDatabase sql = shop.sql();

    DirectLogTest() {
        sql.execute("CREATE TABLE item (id INT PRIMARY KEY, stock INT)", "CREATE TABLE note (id INT PRIMARY KEY)");
    }

    @Test
    void marksOnlyWhenAskedToAndElseGivesAScriptThatDoes() {
        SqlServerDatabase byScript = sql.with("marking", "script");
        assertThat(Tap.faultOf(() -> tap(byScript, "item")).toString()).contains("TABLE_NOT_LOGGED", "refuse TRUNCATE");
        assertThat(shop.capture.instances()).isEmpty();

        try (Source source =
                new SqlServerConnector().source(byScript.endpoint("shop"), SourceSettings.of("directlog"))) {
            sql.execute(source.catalog().tables().get(0).refusal().statements().toArray(String[]::new));
        }

        try (Tap tap = tap(byScript, "item")) {
            sql.execute("INSERT INTO item VALUES (1, 5)");
            assertThat(tap.read()).containsExactly("insert item [1, 5]");
            assertThat(shop.capture.hasJob).isFalse();
        }
    }

    @Test
    void leavesAnotherConsumerItsJobsItsMarksAndTheTruncationPoint() {
        sql.execute(
                "EXEC sys.sp_cdc_enable_db",
                "EXEC sys.sp_cdc_enable_table @source_schema = 'dbo', @source_name = 'note', @capture_instance = 'theirs'");
        try (Tap tap = tap(sql, "item", "note")) {
            sql.execute("INSERT INTO item VALUES (1, 5)");
            tap.read();
            tap.confirm();
            tap.hold.release();
        }

        assertThat(shop.capture.hasJob).isTrue();
        assertThat(shop.capture.instances()).containsExactly("theirs");
        assertThat(shop.pending).hasSize(1);
    }

    @Test
    void theLogIsHeldUntilEveryPipelineHasCommittedOrIsPaused() {
        try (Tap quick = tap(sql, "item");
                Tap slow = tap(sql, "item", "note")) {
            sql.execute("INSERT INTO item VALUES (1, 5)");
            slow.read();
            sql.execute("INSERT INTO item VALUES (2, 5)");
            quick.read();

            quick.confirm();
            assertThat(shop.pending).hasSize(2);
            slow.confirm();
            assertThat(shop.pending).hasSize(1);
            slow.hold.standBy();
            assertThat(shop.pending).isEmpty();

            slow.hold.release();
            assertThat(shop.capture.instances()).hasSize(1);
            quick.hold.release();
            assertThat(shop.capture.instances()).isEmpty();
            assertThat(sql.number("SELECT COUNT(*) FROM tailrace.log_holds")).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"84, REPLICATION, 1", "85, LOG_BACKUP, 1", "85, REPLICATION, 0"})
    void aLogThatIsNearlyFullForItsSakeIsLetGo(int percent, String waitingFor, int held) {
        try (Tap tap = tap(sql, "item")) {
            sql.execute("INSERT INTO item VALUES (1, 5)");
            shop.database.inH2("UPDATE sys.dm_db_log_space_usage SET used_log_space_in_percent = ?", percent);
            shop.database.inH2("UPDATE sys.databases SET log_reuse_wait_desc = ?", waitingFor);

            tap.hold.retention(tap.position);

            assertThat(shop.pending).hasSize(held);
        }
    }

    @Test
    void rowsThatARebuildsOwnTransactionGoesOnToWriteAreCarried() {
        sql.execute("INSERT INTO item VALUES (1, 5)");
        try (Tap tap = tap(sql, "item");
                ChangeStream stream = tap.stream()) {
            sql.execute(
                    "BEGIN TRANSACTION",
                    "UPDATE item SET stock = 4",
                    "ALTER INDEX ALL ON item REBUILD",
                    "INSERT INTO item VALUES (2, 1)",
                    "COMMIT");
            tap.follow(stream, tap.source.endOfLog());

            assertThat(tap.transactions).containsExactly("update item [1, 5] [1, 4]; insert item [2, 1]");
        }
    }

    @Test
    void aMarkingThatFailsLeavesNothingThatHoldsTheLog() {
        shop.database.fail("sp_cdc_enable_table.*'note'", 1, 22904, "Caller is not authorized.");

        assertThat(Tap.faultOf(() -> tap(sql, "item", "note")).code()).isEqualTo("PRIVILEGE_MISSING");
        assertThat(sql.number("SELECT COUNT(*) FROM tailrace.log_holds")).isZero();
        assertThat(shop.capture.instances()).isEmpty();
    }

    @Test
    void anotherConsumerKeepsTheLogEvenWhileItsJobIsMissing() {
        sql.execute(
                "EXEC sys.sp_cdc_enable_db",
                "EXEC sys.sp_cdc_enable_table @source_schema = 'dbo', @source_name = 'note', @capture_instance = 'theirs'");
        try (Tap tap = tap(sql, "item")) {
            shop.capture.hasJob = false;
            sql.execute("INSERT INTO note VALUES (1)");
            tap.read();
            tap.confirm();

            assertThat(shop.pending).hasSize(1);
        }
    }

    @Test
    void aSecondAgentIsRefused() {
        try (Tap first = tap(sql, "item")) {
            assertThat(Tap.faultOf(() -> new Tap(sql, shop.folder, CaptureMode.DIRECTLOG, "other", ITEM))
                            .toString())
                    .contains("Agent edge", first.tenure.pipelineId(), "one agent");
        }
    }

    @Test
    void aTableThatWasUnmarkedForAWhileIsHalted() {
        try (Tap tap = tap(sql, "item")) {
            String naming = "@source_schema = 'dbo', @source_name = 'item', @capture_instance = '"
                    + shop.capture.instances().get(0) + "'";
            sql.execute(
                    "EXEC sys.sp_cdc_disable_table " + naming,
                    "INSERT INTO item VALUES (1, 5)",
                    "EXEC sys.sp_cdc_enable_table " + naming);

            assertThat(tap.read()).containsExactly("UNMARKED item");
            assertThat(tap.inspect().doubts())
                    .singleElement()
                    .asString()
                    .contains("not enabled for change data capture");
        }
    }

    private Tap tap(SqlServerDatabase database, String... tables) {
        return new Tap(database, shop.folder, CaptureMode.DIRECTLOG, tables);
    }
}
