package dev.tailrace.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.spi.changes.Position;
import dev.tailrace.testkit.conformance.ConcurrentTest;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.sql.SqlSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the stream makes of the ways in which a transaction can be logged. */
@ParameterizedClass(name = "{0}")
@EnumSource(MysqlRelease.class)
class TransactionsTest {
    /** What cannot be rolled back makes a server log the rows around it that are. GTIDs allow only a temporary table for it. */
    private final String irreversible;

    private final MysqlDatabase database;
    private final Tap tap;

    TransactionsTest(MysqlRelease release) {
        database = MysqlServer.shared(release).newDatabase();
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v LONGTEXT)", "CREATE TABLE loose (id INT) ENGINE = MyISAM");
        irreversible = release == MysqlRelease.MYSQL_8_0
                ? "INSERT INTO loose VALUES (1)"
                : "CREATE TEMPORARY TABLE scratch ENGINE = MyISAM AS SELECT 1 AS id";
        tap = new Tap(database, "t");
    }

    @AfterEach
    void close() {
        tap.close();
        database.drop();
    }

    @ConcurrentTest
    void anXaTransactionComesWhenItCommitsAlsoAfterARestartInAnotherFile() {
        try (SqlSession kept = database.session();
                SqlSession undone = database.session()) {
            prepare(kept, "kept", "INSERT INTO t VALUES (1, 'kept')");
            prepare(undone, "undone", "INSERT INTO t VALUES (2, 'undone')");
            database.execute("FLUSH BINARY LOGS", "INSERT INTO t VALUES (3, 'between')");
            Position between = tap.source().endOfLog();
            undone.execute("XA ROLLBACK " + xid("undone"));
            kept.execute("XA COMMIT " + xid("kept"));
            kept.execute(
                    "XA START " + xid("kept"),
                    "INSERT INTO t VALUES (4, 'at once')",
                    "XA END " + xid("kept"),
                    "XA COMMIT " + xid("kept") + " ONE PHASE");

            assertThat(tap.read())
                    .containsExactly("insert t [3, between]", "insert t [1, kept]", "insert t [4, at once]");
            assertThat(tap.read(between)).containsExactly("insert t [1, kept]", "insert t [4, at once]");
        }
    }

    @ConcurrentTest
    void aSnapshotDoesNotWaitForAPreparedTransaction() {
        try (SqlSession session = database.session()) {
            prepare(session, "open", "INSERT INTO t VALUES (1, 'open')");

            assertThat(tap.copy()).isEmpty();
            session.execute("XA COMMIT " + xid("open"));
            assertThat(tap.copy()).hasSize(1);
        }
    }

    @ConcurrentTest
    void leavesOutWhatWasRolledBackToASavepoint() {
        database.execute(
                "BEGIN",
                "INSERT INTO t VALUES (1, 'kept')",
                "SAVEPOINT `Out er`",
                "INSERT INTO t VALUES (2, 'undone')",
                "SAVEPOINT inside",
                "INSERT INTO t VALUES (3, 'undone')",
                irreversible,
                "ROLLBACK TO inside",
                "INSERT INTO t VALUES (4, 'undone')",
                "ROLLBACK TO `out ER`",
                "INSERT INTO t VALUES (5, 'kept')",
                "COMMIT");

        assertThat(tap.read()).containsExactly("insert t [1, kept]", "insert t [5, kept]");
    }

    @ConcurrentTest
    void readsATransactionThatIsTooLongToHoldAndARowLongerThanAPacket() {
        database.execute(
                "BEGIN",
                "INSERT INTO t VALUES (1, REPEAT('x', 17000000))",
                "SAVEPOINT s",
                "INSERT INTO t VALUES (2, 'undone')",
                irreversible,
                "ROLLBACK TO s",
                "INSERT INTO t VALUES (3, 'abc')",
                "COMMIT");

        assertThat(tap.changes(tap.start()))
                .extracting(change -> change.row().get(1).length())
                .containsExactly(17_000_000, 3);
        assertThat(tap.copy()).extracting(row -> row.get(1).length()).containsExactly(17_000_000, 3);
    }

    @ConcurrentTest
    void readsTheRowsOfATableThatIsCreatedFromAQueryAsOneTransaction() {
        database.execute("INSERT INTO t VALUES (1, 'a')", "CREATE TABLE copy AS SELECT * FROM t", "TRUNCATE t");

        assertThat(tap.read()).containsExactly("insert t [1, a]", "truncate t");
    }

    @ConcurrentTest
    void saysWhereColumnsWereAlteredThoughTheLayoutEndsTheSame() {
        database.execute(
                "CREATE INDEX by_v ON t (v(10))",
                "ALTER TABLE t COMMENT = 'DROP v', DROP INDEX by_v",
                "ALTER TABLE t DROP v, ADD v LONGTEXT",
                "INSERT INTO t VALUES (1, 'a')");

        assertThat(tap.read()).containsExactly("alter t", "insert t [1, a]");
    }

    @ConcurrentTest
    void goesOnWithTheTableThatTookAnothersPlace() {
        database.execute(
                "CREATE TABLE other LIKE t", "RENAME TABLE t TO old, other TO t", "INSERT INTO t VALUES (1, 'a')");

        assertThat(tap.read()).containsExactly("alter t", "insert t [1, a]");
    }

    @ConcurrentTest
    void stopsAtAWriteThatWasLoggedAsAStatement() {
        database.execute("SET binlog_format = STATEMENT", "INSERT INTO t VALUES (1, 'private')");

        assertThat(tap.fault().toString())
                .contains("LOG_NOT_DETAILED", "binlog_format")
                .doesNotContain("private");
    }

    @ConcurrentTest
    void stopsAtARowThatWasLoggedInPart() {
        database.execute("INSERT INTO t VALUES (1, 'a')", "SET binlog_row_image = MINIMAL", "DELETE FROM t");

        assertThat(tap.fault().toString()).contains("LOG_NOT_DETAILED", "binlog_row_image", database.name() + ".t");
    }

    private void prepare(SqlSession session, String name, String statement) {
        session.execute("XA START " + xid(name), statement, "XA END " + xid(name), "XA PREPARE " + xid(name));
    }

    /** The server's other tests must not meet it. */
    private String xid(String name) {
        return "'" + database.name() + "', '" + name + "', 7";
    }
}
