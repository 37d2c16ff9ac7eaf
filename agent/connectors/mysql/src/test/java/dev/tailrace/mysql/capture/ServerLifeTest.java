package dev.tailrace.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.rows.Marks;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.testkit.brokers.TestBroker;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.network.TcpProxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers of their own, which are set otherwise, restarted and purged. */
@Execution(ExecutionMode.CONCURRENT)
class ServerLifeTest {
    private static final String TABLE =
            "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(2000) CHARSET latin1, e ENUM('a', 'b'))";

    /** The logs also have no names in them, and no checksums. */
    @ParameterizedTest
    @CsvSource({"MYSQL_8_4, MINIMAL", "MARIADB, NO_LOG"})
    void followsTheLogOverRotationsAStopAndACrashUntilItIsPurged(MysqlRelease release, String metadata) {
        try (MysqlServer server = MysqlServer.builder(release)
                        .setting("binlog_row_metadata", metadata)
                        .setting("binlog_checksum", "NONE")
                        .start();
                TestBroker broker = TestBroker.serving(server.binlogFolder())) {
            MysqlDatabase database = server.newDatabase();
            database.execute(TABLE);
            try (Tap sent = new Tap(database, "t");
                    Tap served = new Tap(
                            database, new SourceSettings("directlog", TestBroker.dial(broker.link()), null), "t");
                    ChangeStream following = served.open(served.start())) {
                database.execute(
                        "INSERT INTO t VALUES (1, 'é', 'a')",
                        "FLUSH BINARY LOGS",
                        "FLUSH BINARY LOGS",
                        "INSERT INTO t VALUES (2, '', 'b')");
                server.restart();
                database.execute("INSERT INTO t VALUES (3, NULL, NULL)");
                server.crash();
                server.start();
                database.execute("DELETE FROM t WHERE id = 1");

                List<String> expected = List.of(
                        "insert t [1, é, a]", "insert t [2, , b]", "insert t [3, null, null]", "delete t [1, é, a]");
                assertThat(sent.read()).isEqualTo(expected);
                assertThat(new Tap.Notes(served.start())
                                .readTo(following, served.source().endOfLog()))
                        .map(Object::toString)
                        .isEqualTo(expected);

                Position unlogged = sent.source().endOfLog();
                database.execute(
                        "SET sql_log_bin = 0", "ALTER TABLE t MODIFY v BLOB", "SET sql_log_bin = 1", "DELETE FROM t");
                assertThat(sent.read(unlogged)).containsExactly("delete t [2, , b]", "delete t [3, null, null]");
                assertThat(sent.changes(unlogged)
                                .get(0)
                                .layout()
                                .columns()
                                .get(1)
                                .declaration())
                        .isEqualTo("blob");

                String newest = database.column("SHOW BINARY LOGS").stream()
                        .reduce((first, second) -> second)
                        .orElseThrow();
                Waiting.until("the purge", () -> {
                    database.execute("PURGE BINARY LOGS TO '" + newest + "'");
                    return database.column("SHOW BINARY LOGS").size() == 1;
                });
                assertThat(List.of(sent.fault(), served.fault()))
                        .allSatisfy(fault -> assertThat(fault.toString()).contains("LOG_GAP", "purged", "Reload"));
            }
        }
    }

    @Test
    void readsMariadbsCompressedEventsByFileAndPositionAndStopsAtACompressedColumn() {
        try (MysqlServer server = MysqlServer.builder(MysqlRelease.MARIADB)
                .setting("gtid_strict_mode", "OFF")
                .setting("log_bin_compress", "ON")
                .setting("log_bin_compress_min_len", "10")
                .start()) {
            MysqlDatabase database = server.newDatabase();
            database.execute(TABLE);
            try (Tap tap = new Tap(database, "t")) {
                String text = "x".repeat(2000);
                database.execute(
                        "INSERT INTO t VALUES (1, '" + text + "', 'a')",
                        "UPDATE t SET e = 'b'",
                        "DELETE FROM t",
                        "CREATE TABLE " + Marks.TABLE + " (" + Marks.COLUMNS + ")",
                        "INSERT INTO " + Marks.TABLE + " VALUES (1, '" + tap.tagged(text) + "')",
                        "TRUNCATE TABLE t");

                assertThat(tap.source().describe(tap.start())).startsWith("binlog.0");
                assertThat(tap.read())
                        .map(change -> change.replace(text, "x"))
                        .containsExactly(
                                "insert t [1, x, a]",
                                "delete t [1, x, a]",
                                "insert t [1, x, b]",
                                "delete t [1, x, b]",
                                "mark x",
                                "truncate t");

                database.execute("ALTER TABLE t ADD packed TEXT COMPRESSED", "INSERT INTO t (id) VALUES (2)");
                assertThat(tap.fault().toString()).contains("COLUMN_TYPE_UNSUPPORTED", "packed");
            }
        }
    }

    /** With no replica to answer, a commit waits after it is logged and before it is visible. */
    @ParameterizedTest
    @ValueSource(strings = {"ON", "OFF"})
    void aSnapshotWaitsForACommitThatIsLoggedAndNotYetVisible(String gtids) {
        try (MysqlServer server = MysqlServer.builder(MysqlRelease.MYSQL_8_4)
                .setting("gtid_mode", gtids)
                .setting("plugin_load_add", "semisync_source.so")
                .start()) {
            MysqlDatabase database = server.newDatabase();
            database.execute(TABLE);
            try (Tap tap = new Tap(database, "t")) {
                database.execute(
                        "SET GLOBAL rpl_semi_sync_source_timeout = 2000, GLOBAL rpl_semi_sync_source_enabled = ON");
                CompletableFuture<Void> commit =
                        CompletableFuture.runAsync(() -> database.execute("INSERT INTO t VALUES (1, 'late', 'a')"));
                Waiting.until(
                        "the commit to wait",
                        () -> commit.isDone()
                                || database.number(
                                                "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE STATE LIKE '%semi-sync ACK from%'")
                                        > 0);

                assertThat(tap.copy()).containsExactly(List.of("1", "late", "a"));
                assertThat(commit).succeedsWithin(Waiting.PATIENCE);
            }
        }
    }

    @Test
    void aSnapshotWaitsForTheLastCommitOfAFileThatMariadbHasLeft() {
        try (MysqlServer server = MysqlServer.builder(MysqlRelease.MARIADB)
                .setting("max_binlog_size", "4096")
                .start()) {
            MysqlDatabase database = server.newDatabase();
            database.execute(
                    TABLE,
                    "INSERT INTO t VALUES (1, REPEAT('x', 2000), 'a'), (2, REPEAT('x', 2000), 'a')",
                    "DELETE FROM t");
            try (Tap tap = new Tap(database, "t")) {
                database.execute(
                        "SET GLOBAL rpl_semi_sync_master_timeout = 2000, GLOBAL rpl_semi_sync_master_wait_point = AFTER_SYNC, GLOBAL rpl_semi_sync_master_enabled = ON");
                int files = database.column("SHOW BINARY LOGS").size();
                CompletableFuture<Void> commit = CompletableFuture.runAsync(
                        () -> database.execute("INSERT INTO t SELECT seq, REPEAT('x', 2000), 'a' FROM seq_1_to_3"));
                Waiting.until(
                        "the rotation",
                        () -> database.column("SHOW BINARY LOGS").size() > files);

                assertThat(tap.copy()).hasSize(3);
                assertThat(commit).succeedsWithin(Waiting.PATIENCE);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL_8_0, RESET MASTER", "MYSQL_8_4, RESET BINARY LOGS AND GTIDS"})
    void aLogThatWasResetAndHasGrownAgainIsAGap(MysqlRelease release, String reset) {
        try (MysqlServer server = MysqlServer.builder(release).start();
                TestBroker broker = TestBroker.serving(server.binlogFolder())) {
            MysqlDatabase database = server.newDatabase();
            database.execute(TABLE, reset);
            try (Tap sent = new Tap(database, "t");
                    Tap served = new Tap(
                            database, new SourceSettings("directlog", TestBroker.dial(broker.link()), null), "t")) {
                database.execute("INSERT INTO t VALUES (1, '', 'a')");
                Map<Tap, Position> reached = Map.of(
                        sent,
                        sent.changes(sent.start()).get(0).position(),
                        served,
                        served.changes(served.start()).get(0).position());
                database.execute(reset, "INSERT INTO t VALUES (2, '', 'a')", "INSERT INTO t VALUES (3, '', 'a')");

                reached.forEach(
                        (tap, position) -> assertThatThrownBy(() -> tap.read(Position.parse(position.toString())))
                                .hasMessageContainingAll("LOG_GAP", "reset or restored"));
            }
        }
    }

    @Test
    void findsGtidsThatNeverPassedThroughTheLog() {
        try (MysqlServer server = MysqlServer.builder(MysqlRelease.MYSQL_8_4).start()) {
            MysqlDatabase database = server.newDatabase();
            database.execute(TABLE);
            try (Tap tap = new Tap(database, "t")) {
                LogHold hold = tap.source().hold(new Tenure("0123456789abcdef", 1, 1));
                String baseline = hold.take(List.of()).baseline();
                database.execute("FLUSH BINARY LOGS");
                database.execute("PURGE BINARY LOGS TO '" + database.text("SHOW BINARY LOG STATUS") + "'");
                LogHold.Inspection purged = hold.inspect(tap.tables(), baseline);
                assertThat(purged.faults()).isEmpty();

                database.execute("SET GLOBAL gtid_purged = '+3e11fa47-71ca-11e1-9e33-c80aa9429562:1-1000'");
                assertThat(hold.inspect(tap.tables(), purged.baseline()).faults())
                        .singleElement()
                        .asString()
                        .contains("LOG_GAP", "gtid_purged");
            }
        }
    }

    @Test
    void refusesASecondServerBehindOneAddress() {
        // Both have an account and a database of this name.
        MysqlDatabase first = MysqlServer.shared(MysqlRelease.MYSQL_8_4).newDatabase();
        MysqlServer other = MysqlServer.shared(MysqlRelease.MYSQL_9);
        MysqlDatabase second = other.newDatabase(first.name());
        second.execute(
                "CREATE USER balanced_" + first.name() + " IDENTIFIED BY 'same'",
                "GRANT SELECT ON *.* TO balanced_" + first.name());
        first.execute(
                "CREATE USER balanced_" + first.name() + " IDENTIFIED BY 'same'",
                "GRANT SELECT ON *.* TO balanced_" + first.name());
        try (TcpProxy balancer = TcpProxy.to(first.port());
                Connections connections = new Connections(first.as("balanced_" + first.name(), "same")
                        .at(Machine.LOOPBACK, balancer.port())
                        .endpoint("source"))) {
            connections.open().close();
            balancer.redirect(other.port());

            assertThatThrownBy(connections::open).hasMessageContaining("another server");
        } finally {
            first.drop();
            second.drop();
        }
    }

    @Test
    void noticesASilentConnectionByItsMissedHeartbeat() {
        MysqlDatabase database = MysqlServer.shared(MysqlRelease.MYSQL_8_4).newDatabase();
        database.execute(TABLE);
        try (TcpProxy proxy = TcpProxy.to(database.port());
                Tap silent = new Tap(database.at(Machine.LOOPBACK, proxy.port()), "t");
                Tap idle = new Tap(database, "t");
                ChangeStream dead = silent.open(silent.start());
                ChangeStream alive = idle.open(idle.start())) {
            proxy.delay(Duration.ofMinutes(5));

            assertThatThrownBy(() -> Waiting.until("the silence to be noticed", () -> {
                        alive.poll(new Tap.Notes(idle.start()));
                        dead.poll(new Tap.Notes(silent.start()));
                        return false;
                    }))
                    .hasMessageContainingAll("CONNECTION_TIMED_OUT", "heartbeat");
            database.execute("INSERT INTO t VALUES (1, 'still here', 'a')");
            assertThat(new Tap.Notes(idle.start()).readTo(alive, idle.source().endOfLog()))
                    .hasSize(1);
            proxy.cut();
        } finally {
            database.drop();
        }
    }
}
