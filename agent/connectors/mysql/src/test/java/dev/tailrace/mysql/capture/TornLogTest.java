package dev.tailrace.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.testkit.brokers.TestBroker;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
class TornLogTest {
    /** The file is cut by hand to what a kill in the middle of the commit's write leaves. */
    @ParameterizedTest
    @CsvSource({"MYSQL_8_0, gtid_mode, OFF", "MARIADB, gtid_strict_mode, ON", "MARIADB, gtid_strict_mode, OFF"})
    void readsOnPastATransactionThatAKillHasTorn(MysqlRelease release, String setting, String value)
            throws IOException {
        try (MysqlServer server =
                        MysqlServer.builder(release).setting(setting, value).start();
                TestBroker broker = TestBroker.serving(server.binlogFolder())) {
            MysqlDatabase database = server.newDatabase();
            database.execute("CREATE TABLE t (id INT PRIMARY KEY, v TEXT)");
            try (Tap sent = new Tap(database, "t");
                    Tap served = new Tap(
                            database, new SourceSettings("directlog", TestBroker.dial(broker.link()), null), "t")) {
                database.execute(
                        "INSERT INTO t VALUES (1, '')",
                        "INSERT INTO t VALUES (2, REPEAT('x', 20000)), (3, REPEAT('x', 20000))");
                Path file = server.binlogFolder().resolve(database.text("SHOW MASTER STATUS"));
                server.crash();
                try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                    channel.truncate(channel.size() - 10_000);
                }
                List<String> expected = List.of("insert t [1, ]", "insert t [4, ]");
                server.start();
                database.execute("INSERT INTO t VALUES (4, '')");

                for (Tap tap : List.of(served, sent)) {
                    List<Tap.Change> changes = tap.changes(tap.start());
                    assertThat(changes).map(Object::toString).isEqualTo(expected);
                    assertThat(tap.read(changes.get(0).position())).isEqualTo(expected.subList(1, 2));
                }
            }
        }
    }
}
