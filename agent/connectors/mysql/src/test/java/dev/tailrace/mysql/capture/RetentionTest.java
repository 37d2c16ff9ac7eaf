package dev.tailrace.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Retention;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.testkit.brokers.TestBroker;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
class RetentionTest {
    private static final String ROW = "INSERT INTO t VALUES (NULL, REPEAT('x', 50000))";

    @ParameterizedTest
    @CsvSource({"MYSQL_8_4, binlog", "MARIADB, binlog", "MARIADB, directlog"})
    void measuresWhatIsUnreadAndHowLongItsOldestFileHasLeft(MysqlRelease release, String mode) {
        try (MysqlServer server = MysqlServer.builder(release)
                        .setting("binlog_expire_logs_seconds", "3600")
                        .start();
                TestBroker broker = TestBroker.serving(server.binlogFolder())) {
            MysqlDatabase database = server.newDatabase();
            database.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v TEXT)", ROW);
            if (!release.isMariaDb()) {
                database.execute("SET gtid_next = 'AUTOMATIC:tagged'", ROW);
            }
            SourceSettings settings =
                    new SourceSettings(mode, mode.equals("binlog") ? null : TestBroker.dial(broker.link()), null);
            try (Tap tap = new Tap(database, settings, "t")) {
                LogHold hold = tap.source().hold(new Tenure("0123456789abcdef", 1, 1));
                assertThat(hold.retention(tap.start())).isEqualTo(new Retention(tap.start(), 0, false, null, null));

                database.execute("FLUSH BINARY LOGS", ROW, "INSERT INTO t VALUES (NULL, '')", ROW);
                Position needed = tap.changes(tap.start()).get(1).position();
                assertThat(hold.retention(needed).bytes()).isBetween(50_000L, 52_000L);
                assertThat(hold.retention(needed).expiresIn())
                        .as("in the file that is being written")
                        .isNull();

                database.execute("FLUSH BINARY LOGS", ROW, "FLUSH BINARY LOGS", ROW, "FLUSH BINARY LOGS");
                assertThat(hold.retention(needed).bytes()).isBetween(150_000L, 156_000L);
                assertThat(hold.retention(needed).expiresIn())
                        .as("just after the server has left the file")
                        .isNull();

                // Nothing is purged before the next rotation.
                database.execute("SET GLOBAL binlog_expire_logs_seconds = 4");
                List<Duration> left = new ArrayList<>();
                Waiting.until("the file's time to run out", () -> {
                    left.add(hold.retention(needed).expiresIn());
                    return left.contains(Duration.ZERO);
                });
                assertThat(left)
                        .filteredOn(Objects::nonNull)
                        .allMatch(time -> time.compareTo(Duration.ofSeconds(2)) <= 0);

                Position end = hold.retention(needed).end();
                try (ChangeStream stream = tap.open(needed)) {
                    assertThat(new Tap.Notes(needed).readTo(stream, end)).hasSize(3);
                }
                assertThat(hold.retention(end).expiresIn()).as("caught up").isNull();

                database.execute("SET GLOBAL binlog_expire_logs_seconds = 0");
                assertThat(hold.retention(needed).expiresIn())
                        .as("kept for ever")
                        .isNull();

                assertThat(hold.reachesBackTo(needed)).isTrue();
                Waiting.until("the needed file to be purged", () -> {
                    database.execute("PURGE BINARY LOGS BEFORE NOW()", "FLUSH BINARY LOGS");
                    return !hold.reachesBackTo(needed);
                });
                assertThat(hold.reachesBackTo(end)).isTrue();
            }
        }
    }
}
