package dev.tailrace.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.mysql.rows.Marks;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Marks are written here by hand, in ways that a pipeline's session does not choose. */
class MarksTest {
    private static final String MARKS = "CREATE TABLE " + Marks.TABLE + " (" + Marks.COLUMNS + ")";

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_8_4", "MARIADB"})
    void marksOfAnotherDatabaseKeepTheirPlacesInATransactionThatIsCompressedAndReadTwice(MysqlRelease release) {
        MysqlDatabase database = MysqlServer.shared(release).newDatabase();
        MysqlDatabase other = MysqlServer.shared(release).newDatabase();
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, v LONGTEXT)");
        other.execute(MARKS);
        try (Tap tap = new Tap(database, "t")) {
            String insert =
                    "INSERT INTO " + other.name() + "." + Marks.TABLE + " VALUES (%d, '" + tap.tagged("%s") + "')";
            database.execute(
                    release.isMariaDb() ? "DO 0" : "SET binlog_transaction_compression = ON",
                    "BEGIN",
                    insert.formatted(1, "first"),
                    "INSERT INTO t VALUES (1, REPEAT('x', 5000000))",
                    "SAVEPOINT here",
                    insert.formatted(2, "undone"),
                    "ROLLBACK TO here",
                    insert.formatted(3, "between"),
                    "DELETE FROM t",
                    insert.formatted(4, "last"),
                    "COMMIT");

            assertThat(tap.changes(tap.start()))
                    .map(change -> change.operation() + " " + change.table())
                    .containsExactly("mark first", "insert t", "mark between", "delete t", "mark last");
        } finally {
            database.drop();
            other.drop();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_8_4", "MARIADB"})
    void passesOverWhatIsNoMark(MysqlRelease release) {
        MysqlDatabase database = MysqlServer.shared(release).newDatabase();
        database.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        try (Tap tap = new Tap(database, "t")) {
            String text = "'" + tap.tagged("x") + "'";
            database.execute(
                    "CREATE TABLE tailrace_marks (id INT PRIMARY KEY, mark TEXT)",
                    "INSERT INTO tailrace_marks VALUES (1, " + text + ")",
                    "DROP TABLE tailrace_marks",
                    "CREATE TABLE tailrace_marks (id BIGINT PRIMARY KEY, mark BLOB)",
                    "INSERT INTO tailrace_marks VALUES (1, NULL)",
                    "INSERT INTO tailrace_marks VALUES (2, RPAD(" + text + ", 65535, 'x'))",
                    "UPDATE tailrace_marks SET mark = " + text,
                    "DELETE FROM tailrace_marks",
                    "SET binlog_row_image = MINIMAL",
                    "INSERT INTO tailrace_marks (id) VALUES (3)",
                    "SET binlog_row_image = FULL",
                    "TRUNCATE TABLE tailrace_marks",
                    "INSERT INTO t VALUES (1)");

            assertThat(tap.read()).containsExactly("insert t [1]");
        } finally {
            database.drop();
        }
    }
}
