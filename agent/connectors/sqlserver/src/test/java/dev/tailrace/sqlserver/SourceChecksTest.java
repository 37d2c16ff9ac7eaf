package dev.tailrace.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.standin.source.SourceFixture;
import dev.tailrace.sqlserver.standin.source.StandInSource;
import dev.tailrace.testkit.brokers.TestBroker;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the connection test says, on a stand-in. */
@Execution(ExecutionMode.CONCURRENT)
class SourceChecksTest {
    @AutoClose
    private final StandInSource shop = new StandInSource(SourceFixture.folder(), false);

    @AutoClose
    private final TestBroker broker = TestBroker.serving(shop.folder);

    SourceChecksTest() {
        shop.sql().execute("CREATE TABLE item (id INT PRIMARY KEY, extra INT NOT NULL UNIQUE)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            databases SET recovery_model_desc = 'SIMPLE'                | directlog reconstruction polling     | RECOVERY FULL
            databases SET is_encrypted = 1                              | directlog reconstruction             | mode cdc or polling
            databases SET delayed_durability = 1                        | directlog reconstruction polling     | DELAYED_DURABILITY = DISABLED
            databases SET is_accelerated_database_recovery_on = 1       | directlog reconstruction polling     | accelerated database recovery
            databases SET snapshot_isolation_state = 0                  | cdc directlog reconstruction polling | ALLOW_SNAPSHOT_ISOLATION ON
            database_recovery_status SET last_log_backup_lsn = NULL     | directlog reconstruction polling     | no backup chain
            database_files SET type = 1                                 | reconstruction                       | 2 log files
            """)
    void anOptionStopsTheModesThatItWouldMislead(String change, String modes, String words) {
        shop.database.inH2("UPDATE sys." + change);

        for (CaptureMode mode : CaptureMode.values()) {
            List<String> failed = with(mode, catalog -> catalog.check(null)).stream()
                    .filter(Check::blocks)
                    .map(Check::toString)
                    .toList();
            assertThat(failed)
                    .as(mode.key())
                    .hasSize(modes.contains(mode.key()) ? 1 : 0)
                    .allMatch(check -> check.contains(words));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            columns SET encryption_type_desc = 'RANDOMIZED', column_encryption_key_id = 1 | Always Encrypted | directlog
            columns SET system_type_id = 241, xml_collection_id = 9                       | typed XML        | cdc
            columns SET system_type_id = 240                                              | CLR type         | cdc
            columns SET is_sparse = 1                                                     | sparse           | cdc
            columns SET system_type_id = 99                                               | ntext            | cdc
            columns SET system_type_id = 167, collation_name = 'Greek_CI_AS'              | code page        | directlog, reconstruction, polling
            columns SET is_column_set = 1                                                 | a column set     | none
            columns SET system_type_id = 98                                               | sql_variant      | none
            partitions SET data_compression = 2                                           | compressed       | cdc
            tables SET is_memory_optimized = 1                                            | memory-optimised | none
            tables SET temporal_type = 1                                                  | history          | reconstruction, polling
            """)
    void aTableIsRefusedByNameWithTheModesThatCanCarryIt(String change, String words, String carriers) {
        shop.database.inH2("INSERT INTO sys.column_encryption_keys VALUES (1, 'key')");
        shop.database.inH2("UPDATE sys." + change + (change.startsWith("columns") ? " WHERE name = 'extra'" : ""));

        for (CaptureMode mode : CaptureMode.values()) {
            Check refusal = with(mode, SourceCatalog::tables).get(0).refusal();
            if (carriers.contains(mode.key())) {
                assertThat(refusal).as(mode.key()).isNull();
            } else {
                assertThat(refusal.detail())
                        .contains("dbo.item", words)
                        .endsWith(carriers.equals("none") ? words + "." : " " + carriers + " can.");
            }
        }
    }

    @Test
    void aUniqueIndexOnColumnsThatTakeNoNullIsAKeyAndAComputedColumnStaysBehind() {
        shop.sql().execute("CREATE TABLE seat (maybe INT UNIQUE, code INT NOT NULL UNIQUE, twice INT)");
        shop.database.inH2(
                "INSERT INTO sys.computed_columns VALUES (?, 3, '([code]*(2))', 1)",
                shop.database.views.table("seat").id());

        TableLayout seat = with(CaptureMode.POLLING, catalog -> catalog.describe(List.of(new TableName("dbo", "seat"))))
                .get(0)
                .layout();

        assertThat(seat.key()).containsExactly(1);
        assertThat(seat.columns()).extracting(Column::name).containsExactly("maybe", "code");
        assertThat(seat.generated()).containsExactly("twice");
    }

    @Test
    void aLoginIsGivenTheStatementsForWhatItLacks() {
        shop.database.denied.addAll(List.of("sysadmin", "db_owner", "VIEW SERVER STATE", "VIEW DEFINITION"));

        assertThat(check(CaptureMode.POLLING, "Permissions").statements())
                .containsExactly("ALTER SERVER ROLE sysadmin ADD MEMBER [replicator]");
        assertThat(check(CaptureMode.DIRECTLOG, "Permissions").statements())
                .hasSize(3)
                .endsWith("GRANT VIEW DEFINITION TO [replicator]", "ALTER ROLE db_owner ADD MEMBER [replicator]");

        shop.database.denied.retainAll(List.of("sysadmin"));
        assertThat(check(CaptureMode.CDC, "Change data capture").statements())
                .containsExactly("EXEC sys.sp_cdc_enable_db");
    }

    @Test
    void markingIsWarnedOfWithTheLimitOnLargeValues() {
        shop.database.inH2("UPDATE sys.configurations SET value_in_use = 65536");

        assertThat(check(CaptureMode.DIRECTLOG, "Marking").detail()).contains("refuses TRUNCATE");
        assertThat(check(CaptureMode.CDC, "Large values").statements())
                .contains("EXEC sys.sp_configure 'max text repl size', -1");
    }

    @Test
    void microsoftsServicesAllowOnlyNativeCdc() {
        shop.database.properties.put("EngineEdition", "8");

        assertThat(check(CaptureMode.POLLING, "Edition").fault().toString()).contains("Managed Instance", "mode cdc");
        List<Check> checks = with(CaptureMode.CDC, catalog -> catalog.check(null));
        assertThat(checks).noneMatch(Check::blocks);
    }

    @Test
    void aLogThatWindowsHoldsLeavesDirectLogItsBackupsAndSaysWhatLagThatMeans() {
        shop.database.inH2("UPDATE sys.database_files SET physical_name = 'D:\\Logs\\SHOP_log.ldf' WHERE type = 1");
        shop.sql().execute("EXEC sys.sp_cdc_enable_db");
        SourceSettings settings =
                new SourceSettings("directlog", holding("shop_log.ldf", "SHOP_log.ldf"), shop.folder.toString());
        try (Source source = new SqlServerConnector().source(shop.sql().endpoint("shop"), settings)) {
            assertThat(subject(source.catalog().check(null), "Log files"))
                    .matches(Check::blocks)
                    .asString()
                    .contains("exclusively", "mode cdc or polling");

            IntStream.range(0, 4).forEach(any -> shop.backUpAndTruncate());

            assertThat(subject(source.catalog().check(null), "Log files"))
                    .matches(check -> !check.blocks())
                    .asString()
                    .contains("lag of up to 360 minutes", "mode cdc or polling");
        }
    }

    /** The broker's files, of which it lists one and cannot open it. */
    private LogFiles holding(String... names) {
        LogFiles files = TestBroker.dial(broker.link());
        return new LogFiles() {
            @Override
            public List<Entry> list(String folder) {
                return files.list(folder);
            }

            @Override
            public Tail open(String folder, String name, long offset) {
                if (List.of(names).contains(name)) {
                    throw BrokerFault.BROKER_PATH_UNREADABLE.exception(
                            name + " cannot be read: it is being used by another process.");
                }
                return files.open(folder, name, offset);
            }

            @Override
            public void close() {
                files.close();
            }
        };
    }

    private Check check(CaptureMode mode, String subject) {
        return subject(with(mode, catalog -> catalog.check(null)), subject);
    }

    private static Check subject(List<Check> checks, String subject) {
        return checks.stream()
                .filter(check -> check.subject().equals(subject))
                .findFirst()
                .orElseThrow(() -> new AssertionError(checks));
    }

    private <T> T with(CaptureMode mode, Function<SourceCatalog, T> question) {
        SourceSettings settings =
                new SourceSettings(mode.key(), mode.readsFiles() ? TestBroker.dial(broker.link()) : null, null);
        try (Source source = new SqlServerConnector().source(shop.sql().endpoint("shop"), settings)) {
            return question.apply(source.catalog());
        }
    }
}
