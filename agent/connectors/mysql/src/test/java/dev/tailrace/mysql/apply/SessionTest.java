package dev.tailrace.mysql.apply;

import static dev.tailrace.mysql.apply.Bench.MANY;
import static dev.tailrace.mysql.apply.Bench.column;
import static dev.tailrace.mysql.apply.Sent.ABSENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.TargetSession;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Execution(ExecutionMode.CONCURRENT)
class SessionTest {
    private static final String THEN = "2001-02-03 04:05:06";

    @ParameterizedTest
    @EnumSource
    void theServerFillsInNoValueOfItsOwn(MysqlRelease release) {
        try (Bench bench = new Bench(MysqlServer.shared(release))) {
            Bench.Table table = bench.table(
                    """
                    id INT AUTO_INCREMENT PRIMARY KEY, `n?` INT DEFAULT 7, twice INT AS (`n?` * 2) STORED,
                    seen TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP""",
                    List.of(0),
                    column("ID", "int"),
                    column("n?", "int"),
                    column("twice", "int"),
                    column("seen", "timestamp"));
            TableWriter writer = table.writer();
            String query = "SELECT DISTINCT `n?`, twice, CAST(seen AS CHAR) FROM " + table.name();
            assertThat(writer.hasOwnColumns()).isFalse();

            for (int rows : List.of(1, MANY)) {
                bench.session.empty(List.of(table.layout().name()));
                bench.commit(() -> writer.insert(Rows.of(rows, id -> table.row(id, null, null, THEN))));
                assertThat(bench.sql.number("SELECT MIN(id) FROM " + table.name()))
                        .isZero();
                assertThat(bench.rows(query)).containsExactly("[null, null, " + THEN + "]");

                bench.commit(() -> writer.update(Rows.of(rows, id -> table.row(id, 1, 2, THEN))));
                bench.commit(() -> writer.update(Rows.of(rows, id -> table.row(id, 2, 4, ABSENT))));
                bench.commit(
                        () -> writer.move(table.row(0, ABSENT, ABSENT, ABSENT), table.row(-1, ABSENT, ABSENT, ABSENT)));
                assertThat(bench.rows(query)).containsExactly("[2, 4, " + THEN + "]");

                assertThat(bench.refusal(() -> writer.insert(Rows.of(rows, id -> table.row(100 + id, 1, 2, null))))
                                .message())
                        .contains("seen", "does not allow NULL");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSetOfRowsWithNoKeyTakesJustSoManyCopiesOfEach(MysqlRelease release) {
        try (Bench bench = new Bench(MysqlServer.shared(release))) {
            Bench.Table table = bench.table(
                    "a VARCHAR(9), b VARCHAR(9), d DATE",
                    List.of(),
                    column("a", "varchar(9)"),
                    column("b", "varchar(9)"),
                    column("d", "date"));
            List<Row> distinct = List.of(
                    table.row("a", null, null),
                    table.row(null, "a", null),
                    table.row("a", "", null),
                    table.row("A", null, null),
                    table.row("a ", null, null),
                    table.row("a", null, "0000-00-00"));
            bench.commit(() -> distinct.forEach(row -> table.writer().insert(Rows.of(5, any -> row))));

            List<Integer> deleted = List.of(0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4);
            bench.commit(() -> table.writer().delete(Rows.of(deleted.size(), at -> distinct.get(deleted.get(at)))));

            assertThat(bench.rows("SELECT CAST(a AS BINARY) x, b, CAST(d AS CHAR) y, COUNT(*) FROM " + table.name()
                            + " GROUP BY x, b, y"))
                    .containsExactlyInAnyOrder(
                            "[null, a, null, 1]",
                            "[a, , null, 2]",
                            "[A, null, null, 3]",
                            "[a , null, null, 4]",
                            "[a, null, 0000-00-00, 5]");
            assertThat(bench.refusal(() -> table.writer().delete(Rows.of(distinct.get(0))))
                            .code())
                    .isEqualTo("ROW_MISSING");
        }
    }

    @ParameterizedTest
    @EnumSource
    void neitherStagingNorEmptyingCommitsAnything(MysqlRelease release) {
        try (Bench bench = new Bench(MysqlServer.shared(release))) {
            Bench.Table keyed = bench.table(
                    "id INT PRIMARY KEY, v VARCHAR(16382)", List.of(0), column("id", "int"), column("v", "text"));
            Bench.Table keyless = bench.table("id INT", List.of(), column("id", "int"));
            bench.sql.execute("INSERT INTO " + keyless.name() + " VALUES (-1)");

            bench.session.ledger().advance(Bench.START, Position.of(200));
            bench.session.empty(List.of(keyless.layout().name()));
            bench.table("e ENUM('?') CHARACTER SET utf8mb4", List.of(), column("e", "enum('?')"));
            keyed.writer().insert(Rows.of(MANY, id -> keyed.row(id, "a")));
            keyed.writer().update(Rows.of(MANY, id -> keyed.row(id, "b")));
            keyless.writer().insert(Rows.of(MANY, keyless::row));
            keyless.writer().delete(Rows.of(MANY, keyless::row));
            bench.session.rollback();

            assertThat(bench.rows("SELECT id FROM " + keyed.name() + " UNION ALL SELECT id FROM " + keyless.name()))
                    .containsExactly("[-1]");
            assertThat(bench.session.ledger().claim().orElseThrow().position()).isEqualTo(Bench.START);
        }
    }

    @ParameterizedTest
    @EnumSource
    void workersCommitTheirRangesWhileAnotherIsUnderWay(MysqlRelease release) {
        try (Bench bench = new Bench(MysqlServer.shared(release));
                TargetSession other = bench.at(1)) {
            Bench.Table table = bench.table(
                    "id INT PRIMARY KEY, u INT UNIQUE", List.of(0), column("id", "int"), column("u", "int"));
            TableName name = table.layout().name();
            bench.session.ledger().clearRanges(name);
            table.writer().load(sink -> IntStream.range(0, MANY).forEach(id -> sink.accept(table.row(2 * id, 2 * id))));
            bench.session.ledger().addRange(name, 0, MANY);

            other.writer(table.layout(), name)
                    .load(sink ->
                            IntStream.range(0, MANY).forEach(id -> sink.accept(table.row(2 * id + 1, 2 * id + 1))));
            other.ledger().addRange(name, 1, MANY);
            other.commit();
            bench.session.commit();

            assertThat(bench.session.ledger().claim().orElseThrow().ranges())
                    .isEqualTo(Map.of(name, Map.of(0, (long) MANY, 1, (long) MANY)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void workersTakeTurnsAtUniqueValuesThatWereJustDeleted(MysqlRelease release) {
        try (Bench bench = new Bench(MysqlServer.shared(release));
                TargetSession other = bench.at(1)) {
            Bench.Table table = bench.table(
                    "id INT PRIMARY KEY, u INT UNIQUE", List.of(0), column("id", "int"), column("u", "int"));
            TableName name = table.layout().name();
            TableWriter others = other.writer(table.layout(), name);
            bench.commit(() -> table.writer().insert(Rows.of(4, id -> table.row(id, id))));
            // An old snapshot keeps the deleted rows in the indexes.
            bench.sql.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
            bench.commit(() -> bench.session.empty(List.of(name)));

            table.writer().load(sink -> sink.accept(table.row(0, 0)));
            CompletableFuture<Void> second = CompletableFuture.runAsync(
                    () -> {
                        others.load(sink -> Stream.of(3, 1).forEach(id -> sink.accept(table.row(id, id))));
                        other.commit();
                    },
                    task -> new Thread(task).start());
            Waiting.until(
                    "the second worker to wait",
                    () -> bench.sql.rows("SHOW PROCESSLIST").stream()
                            .anyMatch(thread ->
                                    bench.database.name().equals(thread.get(3)) && "User lock".equals(thread.get(6))));
            bench.commit(() -> table.writer().load(sink -> sink.accept(table.row(2, 2))));
            second.join();

            assertThat(bench.database.column("SELECT u FROM " + table.name()))
                    .containsExactlyInAnyOrder("0", "1", "2", "3");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aClaimEndsASessionThatStillHoldsLocks(MysqlRelease release) {
        try (Bench bench = new Bench(MysqlServer.shared(release));
                TargetSession heir = bench.at(2)) {
            bench.session.ledger().advance(Bench.START, Position.of(200));

            assertThat(heir.ledger().claim().orElseThrow().position()).isEqualTo(Bench.START);

            assertThatThrownBy(bench.session::commit).isInstanceOf(FaultException.class);
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesALaterLedgerAndATableThatGainedATrigger(MysqlRelease release) {
        try (Bench bench = new Bench(MysqlServer.shared(release));
                TargetSession later = bench.at(1)) {
            Bench.Table table = bench.table("id INT PRIMARY KEY", List.of(0), column("id", "int"));
            bench.session.commit();
            bench.sql.execute(
                    "CREATE TRIGGER meddle BEFORE INSERT ON " + table.name() + " FOR EACH ROW SET NEW.id = 1",
                    "INSERT INTO tailrace_format VALUES (2)");

            assertThat(bench.refusal(() ->
                                    later.writer(table.layout(), table.layout().name()))
                            .code())
                    .isEqualTo("TARGET_TABLE_INTERFERES");
            assertThat(bench.refusal(() -> later.ledger().claim()).code()).isEqualTo("FORMAT_TOO_NEW");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatIsRefusedFarIntoASetLeavesTheSessionFitForUse(MysqlRelease release) {
        try (Bench bench = new Bench(MysqlServer.shared(release))) {
            Bench.Table table = bench.table(
                    "id INT PRIMARY KEY, note VARCHAR(200)", List.of(0), column("id", "int"), column("note", "text"));
            IntFunction<Rows> tooLongAt = bad -> Rows.of(2000, id -> table.row(id, "\t".repeat(id == bad ? 201 : 200)));

            for (int bad : List.of(0, 1500)) {
                assertThat(bench.refusal(() -> table.writer().insert(tooLongAt.apply(bad)))
                                .message())
                        .contains("note");
            }
            bench.commit(() -> table.writer().insert(tooLongAt.apply(-1)));

            assertThat(bench.rows("SELECT COUNT(*), MIN(note = REPEAT(CHAR(9), 200)) FROM " + table.name()))
                    .containsExactly("[2000, 1]");
        }
    }
}
