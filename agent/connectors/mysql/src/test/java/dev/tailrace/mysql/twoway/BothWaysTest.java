package dev.tailrace.mysql.twoway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.compares.RepairRequest;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.reverse.ConflictCounts;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.SqlSession;
import dev.tailrace.testkit.sql.Traffic;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BothWaysTest {
    private static final RepairRequest REPAIR = new RepairRequest(null, null, null);

    @ParameterizedTest(name = "{0} and {1}, by commit time: {2}")
    @CsvSource({",MYSQL_8_4,true", "MARIADB,,false"})
    void eachKindOfConflictIsSettledByThePolicyAndRecorded(
            @Nullable MysqlRelease east, @Nullable MysqlRelease west, boolean byCommitTime) {
        try (Sides sides = new Sides(east, west).bothWays(byCommitTime, false)) {
            sides.apart(() -> {
                sides.east.execute(
                        "UPDATE item SET note = 'east' WHERE id IN (1, 2)",
                        "DELETE FROM item WHERE id IN (3, 4)",
                        "INSERT INTO item VALUES (5, 0, 'east'), (6, 0, 'east')");
                sides.west.execute(
                        "UPDATE item SET amount = 7 WHERE id IN (1, 3)",
                        "DELETE FROM item WHERE id IN (2, 4)",
                        "INSERT INTO item VALUES (5, 0, 'west'), (7, 0, 'west')");
            });

            assertThat(sides.settle().items())
                    .isEqualTo(
                            byCommitTime
                                    ? List.of(
                                            "[1, 7, old]",
                                            "[3, 7, old]",
                                            "[5, 0, west]",
                                            "[6, 0, east]",
                                            "[7, 0, west]")
                                    : List.of(
                                            "[1, 0, east]",
                                            "[2, 0, east]",
                                            "[5, 0, east]",
                                            "[6, 0, east]",
                                            "[7, 0, west]"));
            sides.agent.restart();
            sides.settle();
            for (TestPipeline pipeline : List.of(sides.forth, sides.back)) {
                ConflictCounts counts = Sides.conflicts(pipeline);
                assertThat(List.of(counts.bothInserted(), counts.bothUpdated(), counts.updateAgainstDelete()))
                        .containsExactly(1L, 1L, 2L);
                assertThat(counts.discarded()).isEqualTo(byCommitTime == pipeline.equals(sides.forth) ? 4 : 0);
            }
            assertThat(sides.west
                            .rows("SELECT * FROM "
                                    + Sides.conflicts(sides.forth).recordedIn())
                            .toString())
                    .contains("{\"id\":5,\"amount\":0,\"note\":\"east\"}");

            // A write that follows the other side's is no conflict, whoever is preferred.
            sides.west.execute("UPDATE item SET note = 'then' WHERE id = 5");
            assertThat(sides.settle().items()).contains("[5, 0, then]");
            assertThat(Sides.conflicts(sides.back).total()).isEqualTo(4);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void writesThatCommitWhileTheApplierWaitsForTheirRowsAreJudgedToo(boolean westWins) {
        try (Sides sides = new Sides(null, null).bothWays(false, westWins);
                SqlSession user = sides.west.session()) {
            user.execute(
                    "BEGIN",
                    "UPDATE item SET note = 'west' WHERE id IN (1, 3)",
                    "DELETE FROM item WHERE id = 2",
                    "INSERT INTO item VALUES (5, 0, 'west')");
            sides.east.execute("UPDATE item SET note = 'east' WHERE id IN (1, 2); DELETE FROM item WHERE id = 3;"
                    + " INSERT INTO item VALUES (5, 0, 'east')");
            awaitLockWait(sides.west);
            user.execute("COMMIT");

            assertThat(sides.settle().items())
                    .isEqualTo(
                            westWins
                                    ? List.of("[1, 0, west]", "[3, 0, west]", "[4, 0, old]", "[5, 0, west]")
                                    : List.of("[1, 0, east]", "[2, 0, east]", "[4, 0, old]", "[5, 0, east]"));
            assertThat(Sides.conflicts(sides.forth).total()).isEqualTo(4);
        }
    }

    @Test
    void aDeleteOfARowThatIsGoneKeepsItsKeyFromBeingTakenUntilItCommits() {
        try (Sides sides = new Sides(null, null).bothWays(false, false);
                SqlSession gate = sides.west.session()) {
            sides.east.execute("DELETE FROM item WHERE id = 2");
            sides.settle();
            sides.apart(() -> {
                sides.east.execute("DELETE FROM item WHERE id = 1");
                sides.west.execute("DELETE FROM item WHERE id = 1");
                // The applier's last statement before its commit keeps its note.
                gate.execute(
                        "BEGIN",
                        "SELECT FROM tailrace.notes WHERE pipeline = '"
                                + sides.forth.tenure().pipelineId() + "' FOR UPDATE");
            });
            awaitLockWait(sides.west);

            assertThatThrownBy(() ->
                            sides.west.execute("SET lock_timeout = 100", "INSERT INTO item VALUES (1, 0, 'lost')"))
                    .hasMessageContaining("lock timeout");
            gate.execute("COMMIT");
            sides.west.execute("INSERT INTO item VALUES (1, 0, 'after')");
            assertThat(sides.settle().items()).contains("[1, 0, after]");
        }
    }

    @Test
    void aTransactionOfManyBatchesGetsThroughWhileItsRowsAreWrittenOnTheOtherSide() {
        try (Sides sides = new Sides(null, null, "INSERT INTO item SELECT n, 0 FROM generate_series(5, 50000) n")
                .bothWays(true, false)) {
            try (Traffic traffic = new Traffic(
                    sides.west,
                    (sql, step) -> sql.execute("UPDATE item SET note = 'west' WHERE id = " + (step * 7919 % 50_000)))) {
                sides.east.execute("UPDATE item SET amount = 1");
                sides.forth.awaitCaughtUp();
                traffic.awaitSteps(10);
            }
            assertThat(sides.settle().items()).hasSize(50_000);
            Waiting.until("the versions to go", () -> sides.east.number("SELECT count(*) FROM tailrace.versions") == 0);
        }
    }

    @Test
    void oneDirectionWaitsWhileTheOtherIsPausedAndGoesOnAloneOnceThatIsStopped() {
        try (Sides sides = new Sides(null, null).bothWays(true, false)) {
            sides.back.pause();
            sides.east.execute("DELETE FROM item WHERE id > 1");
            assertThat(sides.forth.awaitFault(ReverseFault.PARTNER_AWAY).message())
                    .contains("pipeline back is not running");
            assertThat(Sides.items(sides.west)).hasSize(4);

            sides.back.stop();
            sides.forth.alone().awaitCaughtUp();
            assertThat(sides.items()).hasSize(1);
        }
    }

    @Test
    void anotherAgentGoesOnFromTheVersionsThatTheFirstHadKept() {
        try (Sides sides = new Sides(null, null).bothWays(true, false)) {
            sides.back.pause();
            sides.east.execute("UPDATE item SET note = 'east' WHERE id < 3");
            Waiting.until("the versions", () -> sides.east.number("SELECT count(*) FROM tailrace.versions") > 0);
            sides.forth.pause();
            sides.west.execute("UPDATE item SET note = 'west' WHERE id IN (2, 3)");

            sides.agent.replace();
            sides.forth.resume();
            sides.back.resume();
            assertThat(sides.settle().items())
                    .containsExactly("[1, 0, east]", "[2, 0, west]", "[3, 0, west]", "[4, 0, old]");
            assertThat(sides.forth.log()).doesNotContain("INTERNAL_ERROR");
        }
    }

    @Test
    void aSourceThatStallsDoesNotKeepTheTargetsUsersFromTheirRows() {
        try (Sides sides = new Sides(null, null, "INSERT INTO item SELECT n, 0 FROM generate_series(5, 30000) n")
                        .bothWays(true, false);
                SqlSession stall = sides.east.session()) {
            stall.execute("BEGIN", "LOCK tailrace.versions");
            sides.east.execute("UPDATE item SET amount = 1, note = repeat('x', 40)");
            sides.forth.awaitFault(ReverseFault.BOTH_WAYS_HELD_UP);

            sides.west.execute("UPDATE item SET note = 'west' WHERE id = 1");
            stall.execute("COMMIT");
            assertThat(sides.settle().items()).contains("[1, 0, west]");
        }
    }

    @Test
    void aRowThatCameAndWentDoesNotTakeOneWithAnotherSpellingOfItsKey() {
        try (Sides sides = new Sides(
                        MysqlRelease.MARIADB,
                        MysqlRelease.MARIADB,
                        "CREATE TABLE name (word varchar(5) COLLATE utf8mb4_general_ci PRIMARY KEY)")
                .bothWays(true, false)) {
            sides.apart(() -> {
                sides.east.execute("BEGIN", "INSERT INTO name VALUES ('Ann')", "DELETE FROM name", "COMMIT");
                sides.west.execute("INSERT INTO name VALUES ('ann')");
            });
            sides.forth.awaitFault(TableFault.ROW_REJECTED);
            assertThat(sides.west.column("SELECT word FROM name")).containsExactly("ann");
        }
    }

    @Test
    void aTableThatIsHeldStopsItsDirection() {
        try (Sides sides = new Sides(MysqlRelease.MARIADB, null, "CREATE TABLE other (id int PRIMARY KEY)")
                .bothWays(true, false)) {
            sides.east.execute(
                    "DROP TABLE other", "CREATE TABLE other (id int PRIMARY KEY)", "INSERT INTO other VALUES (1)");
            assertThat(sides.forth.awaitFault(ReverseFault.BOTH_WAYS_FIXED).message())
                    .contains("other is out of step");
        }
    }

    @Test
    void aRowLargerThanABatchIsJudgedLikeAnyOther() {
        try (Sides sides = new Sides(null, null, "ALTER TABLE item ALTER note TYPE text").bothWays(true, false)) {
            sides.apart(() -> {
                sides.west.execute("UPDATE item SET note = 'west' WHERE id = 1");
                sides.east.execute("UPDATE item SET note = repeat('x', 9000000) WHERE id = 1");
            });
            sides.settle().forth.assertComparesEqual();
            assertThat(sides.west.number("SELECT length(note) FROM item WHERE id = 1"))
                    .isEqualTo(9_000_000);
            assertThat(Sides.conflicts(sides.forth).bothUpdated()).isEqualTo(1);
        }
    }

    @Test
    void aTruncationIsCarriedUnlessTheOtherSideWritesMeanwhile() {
        try (Sides sides = new Sides(null, null).bothWays(true, false)) {
            sides.west.execute("TRUNCATE item; INSERT INTO item VALUES (9, 0, 'west')");
            assertThat(sides.settle().items()).containsExactly("[9, 0, west]");

            sides.apart(() -> {
                sides.east.execute("INSERT INTO item VALUES (8, 0, 'east')");
                sides.west.execute("TRUNCATE item");
            });
            Waiting.until(
                    "either to stop",
                    () -> Stream.of(sides.forth, sides.back)
                            .flatMap(pipeline -> pipeline.report().stream())
                            .anyMatch(report ->
                                    report.fault() != null && report.fault().is(ReverseFault.TRUNCATE_CONFLICTS)));
            assertThat(Sides.items(sides.east)).hasSize(2);
            assertThat(Sides.items(sides.west)).isEmpty();
        }
    }

    @Test
    void aSchemaChangeWaitsUntilTheOtherSideHasItToo() {
        try (Sides sides = new Sides(null, MysqlRelease.MARIADB).bothWays(false, true)) {
            sides.east.execute(
                    "ALTER TABLE item ADD size int DEFAULT 1", "UPDATE item SET size = 2 WHERE id IN (1, 3)");
            assertThat(sides.forth
                            .awaitFault(ReverseFault.BOTH_WAYS_SCHEMA_DIFFERS)
                            .message())
                    .contains("size");

            sides.west.execute(
                    "UPDATE item SET note = 'west' WHERE id = 3",
                    "ALTER TABLE item ADD size int DEFAULT 1",
                    "UPDATE item SET size = 3 WHERE id = 2");
            assertThat(sides.settle().items())
                    .containsExactly("[1, 0, old, 2]", "[2, 0, old, 3]", "[3, 0, west, 1]", "[4, 0, old, 1]");
        }
    }

    @Test
    void aCompareFindsWhatDifferedBeforeAndNoRepairOverwritesIt() {
        try (Sides sides = new Sides(null, null)) {
            sides.west.execute("UPDATE item SET note = 'before' WHERE id = 1");
            sides.bothWays(true, false);
            try (Traffic traffic = new Traffic(
                    sides.west, (sql, step) -> sql.execute("UPDATE item SET amount = amount + 1 WHERE id = 2"))) {
                traffic.awaitSteps(10);
                assertThat(sides.forth.compare().drift().total()).isEqualTo(1);
            }
            assertThat(sides.forth.repair(REPAIR).problems().toString())
                    .contains("would overwrite the target's own writes");
            assertThat(Sides.items(sides.west)).contains("[1, 0, before]");
        }
    }

    @Test
    void thePlanRefusesATableWithNoKeyOrWithoutWholeRows() {
        try (Sides sides =
                new Sides(null, null, "CREATE TABLE heap (n int)", "ALTER TABLE heap REPLICA IDENTITY FULL")) {
            sides.back.beside(sides.forth, true, false);
            assertThat(sides.forth.plan().problems().stream()
                            .filter(Check::blocks)
                            .map(check -> check.fault().code() + check.statements()))
                    .containsExactly(
                            "BOTH_WAYS_UNSUPPORTED[]",
                            "WHOLE_ROWS_NEEDED[ALTER TABLE \"public\".\"item\" REPLICA IDENTITY FULL]");
        }
    }

    @Test
    void aWayBackCopiesNothingAndEmptiesNoTableThatAnEarlierPipelineLoaded() {
        try (Sides sides = new Sides(null, MysqlRelease.MYSQL_8_4)) {
            sides.forth.stop();
            sides.back.run().stop();
            sides.west.execute("INSERT INTO item VALUES (5, 0, 'between')");

            TestPipeline again = sides.forth.reverse(sides.west).targetSchema("public");
            assertThat(again.plan().targets().get(0).holdingRows()).isEmpty();
            again.run();
            sides.west.execute("DELETE FROM item WHERE id < 4");
            again.awaitCaughtUp();
            assertThat(Sides.items(sides.east)).containsExactly("[4, 0, old]");
        }
    }

    private static void awaitLockWait(Database side) {
        Waiting.until(
                "the applier to wait for a lock",
                () -> side.number(
                                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
                        > 0);
    }
}
