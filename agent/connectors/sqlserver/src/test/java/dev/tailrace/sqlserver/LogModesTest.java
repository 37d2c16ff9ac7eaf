package dev.tailrace.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.database.DatabaseFiles;
import dev.tailrace.sqlserver.log.Block;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.standin.SqlServerDatabase;
import dev.tailrace.sqlserver.standin.source.SourceFixture;
import dev.tailrace.sqlserver.standin.source.StandInSource;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What DirectLog, Reconstruction and Polling share, on a stand-in. */
@ParameterizedClass
@EnumSource(names = {"DIRECTLOG", "RECONSTRUCTION", "POLLING"})
@Execution(ExecutionMode.CONCURRENT)
class LogModesTest {
    private final CaptureMode mode;

    @AutoClose
    private final StandInSource shop = new StandInSource(SourceFixture.folder(), true);

    private final SqlServerDatabase sql = shop.sql();

    @AutoClose
    private final Tap tap;

    LogModesTest(CaptureMode mode) {
        this.mode = mode;
        sql.execute(
                "CREATE TABLE item (id INT PRIMARY KEY, body nvarchar(max), stock INT)",
                "INSERT INTO item VALUES (1, 'bolt', 5)");
        tap = new Tap(sql, shop.folder, mode, "item");
    }

    @Test
    void aTransactionThatIsOpenAtAPositionComesWholeFromAStreamThatBeginsThere() {
        try (SqlSession slow = sql.session()) {
            slow.execute("BEGIN TRANSACTION", "UPDATE item SET stock = 4");
            sql.execute("INSERT INTO item VALUES (2, 'nut', 1)");
            assertThat(tap.read()).containsExactly("insert item [2, nut, 1]");
            slow.execute("DELETE FROM item WHERE id = 2", "COMMIT");
        }

        assertThat(tap.read()).containsExactly("update item [1, bolt, 5] [1, bolt, 4]; delete item [2, nut, 1]");
    }

    @Test
    void goesOnFromBackupsWhenTheOnlineLogIsGoneAndNamesAGapInThem() {
        Position start = tap.position;
        for (int stock = 4; stock > 1; stock--) {
            sql.execute("UPDATE item SET stock = " + stock);
            shop.backUpAndTruncate();
        }
        sql.execute("DELETE FROM item");

        assertThat(tap.read())
                .containsExactly(
                        "update item [1, bolt, 5] [1, bolt, 4]",
                        "update item [1, bolt, 4] [1, bolt, 3]",
                        "update item [1, bolt, 3] [1, bolt, 2]",
                        "delete item [1, bolt, 2]");

        DatabaseFiles.LogBackup second = shop.backups.remove(1);
        tap.position = start;
        assertThat(Tap.faultOf(tap::read).toString())
                .contains("LOG_GAP", second.end().toString());
        assertThat(tap.transactions).hasSize(1);
    }

    @Test
    void aBackupThatCannotBeReadIsNamedWithTheReason() {
        Position start = tap.position;
        sql.execute("INSERT INTO item VALUES (2, 'nut', 1)");
        shop.backUpAndTruncate();
        DatabaseFiles.LogBackup plain = shop.backups.get(0);
        shop.backups.set(0, new DatabaseFiles.LogBackup(plain.first(), plain.end(), 1, plain.path(), 1, true, true));

        if (mode == CaptureMode.POLLING) {
            assertThat(tap.read()).containsExactly("insert item [2, nut, 1]");
        } else {
            assertThat(Tap.faultOf(tap::read).toString())
                    .contains("LOG_FILES_UNREADABLE", plain.path() + " is compressed", "mode polling");
        }

        shop.backups.set(0, new DatabaseFiles.LogBackup(plain.first(), plain.end(), 1, plain.path(), 1, false, false));
        tap.position = start;
        assertThat(Tap.faultOf(tap::read).toString()).contains("LOG_FILES_UNREADABLE", "backup product");
    }

    @Test
    void stopsRightBeforeARecordThatIsNotKnownAndKeepsItsBytes() {
        sql.execute("INSERT INTO item VALUES (2, 'nut', 1)");
        Lsn block = shop.logOperation(0xF1);
        sql.execute("DELETE FROM item");

        assertThat(Tap.faultOf(tap::read).toString())
                .contains("LOG_RECORD_UNKNOWN", "0xF1", block.next().toString());
        assertThat(tap.transactions).containsExactly("insert item [2, nut, 1]");
        Span kept = Span.of(tap.evidence);
        assertThat(mode.readsFiles() ? (Object) Block.lsn(kept) : (Object) kept.u8(22))
                .isEqualTo(mode.readsFiles() ? block : 0xF1);
    }

    @Test
    void aValueOffItsRowIsFetchedByKeyUnlessTheUpdateLeftItAlone() {
        sql.execute("INSERT INTO item VALUES (2, REPEAT('a', 9000), 1)", "UPDATE item SET stock = 2 WHERE id = 2");
        assertThat(tap.read())
                .containsExactly("insert item [2, 9000 of a, 1]", "update item [2, absent, 1] [2, absent, 2]");

        sql.execute("UPDATE item SET body = REPEAT('b', 7000) WHERE id = 2");
        assertThat(tap.read()).containsExactly("update item [2, absent, 2] [2, 7000 of b, 2]");

        sql.execute("INSERT INTO item VALUES (3, REPEAT('c', 9000), 1)", "DELETE FROM item WHERE id = 3");
        assertThat(tap.read()).containsExactly("insert item [3, null, 1]", "delete item [3, absent, 1]");
    }

    @Test
    void aValueIsFetchedAgainWhenItsKeyHasMovedBeforeTheFirstFetch() {
        sql.execute("CREATE TABLE essay (code INT PRIMARY KEY, body nvarchar(max))");
        try (Tap essays = new Tap(sql, shop.folder, mode, "essay")) {
            sql.execute("INSERT INTO essay VALUES (1, REPEAT('a', 9000))", "UPDATE essay SET code = 2");

            assertThat(essays.read())
                    .containsExactly("insert essay [1, null]", "update essay [1, absent] [2, 9000 of a]");
        }
    }

    @Test
    void anUpdateThatIsLargerThanAColumnOfFnDblogComesWhole() {
        sql.execute("UPDATE item SET body = REPEAT('a', 2000)", "UPDATE item SET body = REPEAT('b', 2000)");

        assertThat(tap.read()).endsWith("update item [1, 2000 of a, 5] [1, 2000 of b, 5]");
    }

    @Test
    void columnsComeAndGoWhileAStreamIsOpen() {
        try (ChangeStream stream = tap.stream()) {
            sql.execute("ALTER TABLE item ADD size INT", "INSERT INTO item VALUES (2, 'nut', 1, 7)");
            tap.follow(stream, tap.source.endOfLog());
            sql.execute(
                    "UPDATE item SET size = 9 WHERE id = 1",
                    "ALTER TABLE item DROP COLUMN stock",
                    "DELETE FROM item WHERE id = 2");
            tap.follow(stream, tap.source.endOfLog());
        }

        assertThat(tap.transactions)
                .containsExactly(
                        "insert item [2, nut, 1, 7]",
                        "update item [1, bolt, 5, null] [1, bolt, 5, 9]",
                        "delete item [2, nut, 7]");
        assertThat(tap.inspect().altered()).extracting(TableName::name).containsExactly("item");
        assertThat(tap.inspect().altered()).isEmpty();
    }

    @Test
    void aRebuildIsFollowedByItsMarksOrHaltsTheTableByName() {
        sql.execute("UPDATE item SET stock = 4", "ALTER INDEX ALL ON item REBUILD", "UPDATE item SET stock = 3");

        if (mode == CaptureMode.DIRECTLOG) {
            assertThat(tap.read())
                    .containsExactly("update item [1, bolt, 5] [1, bolt, 4]", "update item [1, bolt, 4] [1, bolt, 3]");
            assertThat(tap.inspect().doubts()).isEmpty();
        } else {
            assertThat(tap.read())
                    .containsExactly(
                            "update item [1, bolt, 5] [1, bolt, 4]",
                            "REBUILT item",
                            "update item [1, bolt, 4] [1, bolt, 3]");
            assertThat(tap.inspect().doubts())
                    .singleElement()
                    .matches(LogHold.Doubt::detached)
                    .asString()
                    .contains("dbo.item was rebuilt");
        }
    }

    @Test
    void aLoadByWholePagesHaltsATableThatIsNotMarked() {
        shop.loadPage("item", false);
        shop.loadPage("item", true);

        assertThat(tap.read()).isEqualTo(mode.needsMarks() ? List.of() : List.of("LOADED item", "LOADED item"));
        assertThat(tap.hold.explain(
                        Shape.of(tap.source
                                .catalog()
                                .describe(List.of(tap.tables.get(0).name()))
                                .get(0)),
                        "LOADED"))
                .isInstanceOf(Evolution.Detached.class)
                .asString()
                .contains("dbo.item", "minimally logged");
    }

    @Test
    void aRestoreOrAFailOverThatLostDataIsNamed() {
        assertThat(tap.inspect().faults()).isEmpty();

        shop.database.inH2("UPDATE sys.database_recovery_status SET recovery_fork_guid = RANDOM_UUID()");

        assertThat(tap.inspect().faults()).extracting(Fault::code).containsExactly("SOURCE_REPLACED");
    }

    @Test
    void aChangedByteInABlockOrABusyWindowLosesNothing() {
        Lsn block = shop.end();
        sql.execute("INSERT INTO item VALUES (2, 'nut', 1)");
        shop.damage(block);
        shop.database.fail("fn_dblog", 3, 1205, "Transaction was deadlocked.");

        if (mode.readsFiles()) {
            assertThat(Tap.faultOf(tap::read).toString()).contains("LOG_DAMAGED", "checksum");
            assertThat(tap.transactions).isEmpty();
        } else {
            assertThat(tap.read()).containsExactly("insert item [2, nut, 1]");
        }
    }
}
