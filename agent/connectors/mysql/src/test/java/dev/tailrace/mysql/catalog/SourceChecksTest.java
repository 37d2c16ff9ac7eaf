package dev.tailrace.mysql.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Execution(ExecutionMode.CONCURRENT)
class SourceChecksTest {
    private static final SourceSettings BINLOG = SourceSettings.of(Modes.BINLOG);

    /** The folders of this machine. */
    private static final class LocalFiles implements LogFiles {
        @Override
        public List<Entry> list(String folder) {
            File[] files = new File(folder).listFiles();
            if (files == null) {
                throw ConnectionFault.CONNECTION_REFUSED.exception("No broker serves " + folder + ".");
            }
            return Stream.of(files)
                    .map(file -> new Entry(file.getName(), file.length()))
                    .toList();
        }

        @Override
        public Tail open(String folder, String name, long offset) {
            return new Tail() {
                private long at = offset;

                @Override
                public int read(byte[] buffer, int from, int length, int waitMillis) {
                    int count = peek(at, buffer, from, length);
                    at += count;
                    return count;
                }

                @Override
                public int peek(long position, byte[] buffer, int from, int length) {
                    try (FileChannel file = FileChannel.open(Path.of(folder, name))) {
                        return Math.max(0, file.read(ByteBuffer.wrap(buffer, from, length), position));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public void close() {}
    }

    private static SourceSettings directlog(@Nullable String path) {
        return new SourceSettings(Modes.DIRECTLOG, new LocalFiles(), path);
    }

    private static Map<String, Check> unmet(MysqlDatabase database, SourceSettings settings) {
        try (Connections connections = new Connections(database.endpoint("shop"))) {
            return new MysqlSourceCatalog(connections, settings)
                    .check(null).stream()
                            .filter(check -> check.fault() != null)
                            .collect(Collectors.toMap(Check::subject, check -> check));
        }
    }

    private static void mend(MysqlDatabase database, Map<String, Check> checks) {
        checks.values().forEach(check -> check.statements().forEach(database::execute));
    }

    private static MysqlDatabase withTable(MysqlDatabase database) {
        database.execute("CREATE TABLE item (id int PRIMARY KEY)");
        return database;
    }

    private static List<TableLayout> layouts(MysqlDatabase database, String... tables) {
        return SourceTablesTest.catalog(database)
                .describe(Stream.of(tables).map(database::table).toList())
                .stream()
                .map(TableDefinition::layout)
                .toList();
    }

    private static List<Fault> watch(MysqlDatabase database, List<TableLayout> tables) {
        return new Connections(database.endpoint("shop"))
                .with("watching", connection -> TableWatch.inspect(connection, tables));
    }

    @ParameterizedTest
    @EnumSource
    void theStatementsGiveABareLoginAllThatItNeeds(MysqlRelease release) {
        MysqlDatabase database =
                withTable(MysqlServer.shared(release).newDatabase()).newLogin("", "CREATE VIEW");

        Map<String, Check> unmet = unmet(database, BINLOG);
        mend(database, unmet);

        assertThat(unmet.values())
                .filteredOn(Check::blocks)
                .extracting(Check::subject)
                .containsExactlyInAnyOrder(
                        "REPLICATION SLAVE", release.isMariaDb() ? "BINLOG MONITOR" : "REPLICATION CLIENT", "Tables");
        assertThat(unmet).containsKey("SELECT");
        assertThat(unmet(database, BINLOG)).isEmpty();
        assertThat(watch(database, layouts(database, "item"))).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aRoleCountsOnceItIsADefaultOne(MysqlRelease release) {
        MysqlDatabase database =
                withTable(MysqlServer.shared(release).newDatabase()).newLogin("", "CREATE VIEW");
        String role = database.user() + "_r";
        database.execute(
                "CREATE ROLE " + role,
                "GRANT " + MysqlDatabase.SOURCE_PRIVILEGES + " ON *.* TO " + role,
                "GRANT SELECT ON " + database.name() + ".* TO " + role,
                "GRANT " + role + " TO " + database.user());
        assertThat(unmet(database, BINLOG)).containsKeys("REPLICATION SLAVE", "SELECT");

        database.execute("SET DEFAULT ROLE " + role + (release.isMariaDb() ? " FOR " : " TO ") + database.user());

        assertThat(unmet(database, BINLOG)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void directlogNeedsTheCurrentFileAndNoRightToReplicate(MysqlRelease release, @TempDir Path empty) {
        MysqlDatabase database =
                withTable(MysqlServer.shared(release).newDatabase()).newLogin("REPLICATION CLIENT", "SELECT");

        assertThat(unmet(database, directlog(null))).isEmpty();
        assertThat(unmet(database, BINLOG)).containsOnlyKeys("REPLICATION SLAVE");
        assertThat(unmet(database, directlog(empty.toString()))
                        .get("Binlog files")
                        .detail())
                .contains("binlog.0", empty.toString());
        assertThat(unmet(database, directlog(empty.resolve("absent").toString()))
                        .get("Binlog files")
                        .detail())
                .startsWith("No broker serves");
        assertThat(unmet(database, SourceSettings.of(Modes.DIRECTLOG))).containsOnlyKeys("Binlog files");
    }

    @Test
    void mysqlsSettingsAreMendedByTheirStatementsAndWatchedAcrossARestart() {
        try (MysqlServer server = MysqlServer.builder(MysqlRelease.MYSQL_9).start()) {
            MysqlDatabase database = withTable(server.newDatabase());
            MysqlDatabase ignored = withTable(server.newDatabase());
            database.execute(
                    "CREATE TABLE part (item int, CONSTRAINT owned FOREIGN KEY (item) REFERENCES item (id) ON DELETE CASCADE)",
                    "SET GLOBAL binlog_format = MIXED, binlog_row_image = MINIMAL, binlog_row_value_options = PARTIAL_JSON,"
                            + " binlog_row_metadata = MINIMAL, binlog_expire_logs_seconds = 7200");

            Map<String, Check> unmet = unmet(database, BINLOG);
            mend(database, unmet);

            assertThat(unmet.values())
                    .filteredOn(Check::blocks)
                    .extracting(Check::subject)
                    .containsExactlyInAnyOrder("binlog_format", "binlog_row_image", "binlog_row_value_options");
            assertThat(unmet.get("Binlog retention").detail()).contains("2 hours");
            assertThat(unmet.get("binlog_row_metadata").statements())
                    .containsExactly("SET PERSIST binlog_row_metadata = 'FULL'");
            assertThat(unmet(database, BINLOG)).isEmpty();

            List<TableLayout> family = layouts(database, "item", "part");
            List<TableLayout> filtered = layouts(ignored, "item");
            assertThat(watch(database, family)).isEmpty();
            server.setting("innodb_native_foreign_keys", "ON");
            server.setting("binlog_ignore_db", ignored.name());
            server.crash();
            server.start();

            assertThat(watch(database, family)).singleElement().asString().contains("CASCADE_NOT_LOGGED", "`owned`");
            assertThat(watch(database, layouts(database, "item"))).isEmpty();
            assertThatThrownBy(() -> layouts(database, "part")).hasMessageContaining("CASCADE_NOT_LOGGED");
            assertThat(watch(ignored, filtered))
                    .singleElement()
                    .asString()
                    .contains("TABLE_NOT_LOGGED", "binlog_ignore_db");
            assertThat(unmet(ignored, BINLOG).get("Binlog filters").blocks()).isTrue();
            assertThatThrownBy(() -> layouts(ignored, "item")).hasMessageContaining("TABLE_NOT_LOGGED");
        }
    }

    @Test
    void mariaDbsSettingsAreMendedByTheirStatementsAndWatchedAcrossARestart() {
        try (MysqlServer server = MysqlServer.builder(MysqlRelease.MARIADB).start()) {
            MysqlDatabase database = withTable(server.newDatabase());
            String identity = SourceTablesTest.catalog(database).identity();
            List<TableLayout> tables = layouts(database, "item");
            database.execute("SET GLOBAL binlog_format = MIXED, binlog_row_metadata = NO_LOG, expire_logs_days = 1");

            Map<String, Check> unmet = unmet(database, BINLOG);
            mend(database, unmet);

            assertThat(unmet).containsOnlyKeys("binlog_format", "binlog_row_metadata", "Binlog retention");
            assertThat(unmet.get("binlog_format").fault().remedy()).contains("option file");
            assertThat(unmet(database, BINLOG)).isEmpty();

            server.stop();
            server.setting("skip_log_bin", "");
            server.start();

            assertThat(unmet(database, directlog(null))).containsOnlyKeys("log_bin");
            assertThat(watch(database, tables)).singleElement().asString().contains("no longer writes a binlog");
            assertThat(SourceTablesTest.catalog(database).identity()).isEqualTo(identity);
            MysqlDatabase namesake = MysqlServer.shared(MysqlRelease.MARIADB).newDatabase(database.name());
            assertThat(SourceTablesTest.catalog(namesake).identity()).isNotEqualTo(identity);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_8_0", "MARIADB"})
    void aReplicaMustLogWhatItReplicates(MysqlRelease release) {
        try (MysqlServer server =
                MysqlServer.builder(release).setting("log_slave_updates", "OFF").start()) {
            MysqlDatabase database = withTable(server.newDatabase());
            List<TableLayout> tables = layouts(database, "item");
            assertThat(unmet(database, BINLOG)).isEmpty();

            // Only the thread that applies is started, so nothing is dialled.
            database.execute(
                    "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = " + server.port(),
                    "START SLAVE SQL_THREAD");
            Waiting.until("the replica to start", () -> !watch(database, tables).isEmpty());

            assertThat(watch(database, tables)).singleElement().asString().contains("has become a replica");
            assertThat(unmet(database, BINLOG))
                    .containsOnlyKeys(release.isMariaDb() ? "log_slave_updates" : "log_replica_updates");
        }
    }
}
