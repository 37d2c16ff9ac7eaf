package dev.tailrace.sqlserver.prepare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableDefinition.Attribute;
import dev.tailrace.spi.tables.TableDefinition.UniqueKey;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Naming;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.sqlserver.SqlServerTarget;
import dev.tailrace.sqlserver.apply.Bench;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.standin.StandInDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreparingTest {
    private static final TableName NAME = new TableName("dbo", "t");

    @AutoClose
    private final StandInDatabase standIn = new StandInDatabase();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FABRIC     | 11 | READ_WRITE | SERVER_READ_ONLY           | SQL analytics endpoint
            FABRIC     | 12 | READ_ONLY  | SERVER_READ_ONLY           | read-only
            FABRIC     | 5  | READ_WRITE | SERVER_VERSION_UNSUPPORTED | the engine azuresql
            AZURE_SQL  | 3  | READ_WRITE | SERVER_VERSION_UNSUPPORTED | the engine sqlserver
            AZURE_SQL  | 6  | READ_WRITE | SERVER_VERSION_UNSUPPORTED | Use SQL Server
            SQL_SERVER | 12 | READ_WRITE | SERVER_VERSION_UNSUPPORTED | the engine fabric-sql
            """)
    void aReadOnlyEndpointOrAnotherEditionIsRefusedAtEveryDoor(
            Service service, String edition, String updateability, String code, String words) {
        standIn.properties.putAll(Map.of("EngineEdition", edition, "Updateability", updateability));
        try (Target target = target(service)) {
            assertThat(List.of(
                            target.catalog().check().stream()
                                    .filter(Check::blocks)
                                    .findFirst()
                                    .orElseThrow()
                                    .fault(),
                            Bench.faultOf(() -> target.catalog().review("a", List.of())),
                            Bench.faultOf(() -> target.open(Bench.TENURE))))
                    .allSatisfy(fault -> assertThat(fault.toString()).contains(code, words));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "SQL_SERVER, 4, ALTER ANY CONNECTION",
        "AZURE_SQL, 5, KILL DATABASE CONNECTION",
        "AZURE_SQL, 8, VIEW SERVER STATE",
        "FABRIC, 12, VIEW DATABASE STATE"
    })
    void eachServiceIsToldWhatItLacks(Service service, String edition, String permission) {
        standIn.properties.put("EngineEdition", edition);
        try (Target target = target(service)) {
            assertThat(target.catalog().check()).allMatch(check -> check.outcome() == Check.Outcome.PASSED);
            standIn.denied.addAll(List.of("DELETE", permission));
            standIn.inH2(
                    "UPDATE sys.databases SET is_read_committed_snapshot_on = 0, snapshot_isolation_state = 0, delayed_durability = 2");
            List<Check> checks = target.catalog().check();
            assertThat(checks.stream().filter(Check::blocks))
                    .singleElement()
                    .extracting(Check::statements)
                    .isEqualTo(List.of("GRANT DELETE TO [replicator]"));
            assertThat(checks.stream().map(Check::statements).toList().toString())
                    .contains(
                            "GRANT " + permission,
                            "READ_COMMITTED_SNAPSHOT ON",
                            "ALLOW_SNAPSHOT_ISOLATION ON",
                            "DELAYED_DURABILITY");
        }
    }

    @Test
    void whateverWouldActOnRowsIsNamedWithWhatTurnsItOff() {
        standIn.database().execute("CREATE TABLE t (id INT PRIMARY KEY)");
        int id = standIn.views.table("t").id();
        standIn.inH2("INSERT INTO sys.triggers VALUES (?, 'audit', 0), (?, 'off', 1)", id, id);
        standIn.inH2("INSERT INTO sys.security_policies (object_id, is_enabled) VALUES (1, 1)");
        standIn.inH2("INSERT INTO sys.security_predicates VALUES (1, ?, 1)", id);
        standIn.inH2("UPDATE sys.indexes SET ignore_dup_key = 1, name = 'pk'");
        try (Bench bench = new Bench(standIn.database())) {
            assertThat(bench.review(Bench.table("t", "id int")).problems())
                    .singleElement()
                    .extracting(Check::statements)
                    .isEqualTo(List.of(
                            "ALTER TABLE [dbo].[t] DISABLE TRIGGER [audit]",
                            "ALTER SECURITY POLICY [dbo].[policy] WITH (STATE = OFF)",
                            "ALTER INDEX [pk] ON [dbo].[t] REBUILD WITH (IGNORE_DUP_KEY = OFF)"));
        }
    }

    @Test
    void namesTakeTheSpellingOfWhatExistsAndMayNotDifferByCaseAlone() {
        standIn.database().execute("CREATE TABLE Item (id INT PRIMARY KEY)");
        try (Target target = target(Service.SQL_SERVER)) {
            Naming naming = target.catalog().naming();
            assertThat(naming.spell(new TableName("DBO", "item"))).isEqualTo(new TableName("dbo", "Item"));
            assertThat(naming.spell(new TableName("DBO", "New"))).isEqualTo(new TableName("dbo", "New"));
            assertThat(naming.isReserved(new TableName("Tailrace", "t"))).isTrue();
            TargetCatalog.Review review = target.catalog()
                    .review(
                            "a",
                            Stream.of("a", "A")
                                    .map(name -> new TargetCatalog.Placement(
                                            Bench.table(name, "id int"), new TableName("sales", name)))
                                    .toList());
            assertThat(review.statements()).first().isEqualTo("CREATE SCHEMA [sales]");
            assertThat(review.problems())
                    .singleElement()
                    .matches(check -> check.fault().is(PipelineFault.TARGET_NAME_CLASH));
        }
    }

    @Test
    void anOriginalThatHoldsLessThanItsCopyIsOnlyWarnedOf() {
        standIn.database().execute("CREATE TABLE t (id INT PRIMARY KEY, small SMALLINT, needed INT NOT NULL)");
        var placement = new TargetCatalog.Placement(Bench.table("t", "id int", "small bigint", "needed int"), NAME);
        try (Target target = target(Service.SQL_SERVER)) {
            assertThat(target.catalog().review("a", List.of(placement)).problems())
                    .hasSize(2)
                    .allMatch(Check::blocks);
            assertThat(target.catalog()
                            .review("a", List.of(placement.onTheWayBack()))
                            .problems())
                    .singleElement()
                    .matches(check -> !check.blocks() && check.detail().contains("columns small, needed"));
        }
    }

    @Test
    void aTableOfTheSameEngineKeepsItsTypesCollationsIdentityAndComputedColumns() {
        TableDefinition plain = Bench.table("t", "id decimal(18,0) identity", "a]b varchar(5)", "stamp rowversion");
        TableDefinition table = new TableDefinition(
                "sqlserver",
                plain.layout(),
                Stream.concat(
                                plain.attributes().stream(),
                                Stream.of(new Attribute(
                                        "twice", "int", Extent.ANY, true, null, "([id]*(2))", false, false)))
                        .toList(),
                List.of(plain.uniqueKeys().get(0), new UniqueKey("u", List.of("a]b"), false, false, true)),
                List.of(),
                List.of());
        assertThat(new TablePlan(table, NAME).statements(new ArrayList<>())).containsExactly("""
                CREATE TABLE [dbo].[t] (
                    [id] decimal(18,0) IDENTITY(1,1) NOT NULL,
                    [a]]b] varchar(5) COLLATE Latin1_General_BIN2 NULL,
                    [stamp] binary(8) NULL,
                    [twice] AS ([id]*(2)) PERSISTED,
                    PRIMARY KEY ([id]),
                    UNIQUE ([a]]b])
                )""");
    }

    @Test
    void anotherEnginesKeysAreMadeToFitAnIndexAndToTakeNullManyTimes() {
        List<Check> problems = new ArrayList<>();
        assertThat(new TablePlan(foreign(LogicalType.INT32), NAME).statements(problems))
                .satisfiesExactly(
                        table -> assertThat(table)
                                .contains(
                                        "[id] nvarchar(450) COLLATE Latin1_General_100_BIN2 NOT NULL",
                                        "PRIMARY KEY ([id])"),
                        index -> assertThat(index)
                                .isEqualTo("CREATE UNIQUE INDEX [u] ON [dbo].[t] ([c]) WHERE [c] IS NOT NULL"));
        assertThat(problems)
                .singleElement()
                .matches(check -> !check.blocks() && check.detail().contains("nvarchar(450)"));

        assertThat(new TablePlan(foreign(LogicalType.INTERVAL), NAME).statements(problems))
                .isEmpty();
        assertThat(problems).anyMatch(check -> check.blocks() && check.detail().contains("column c"));
    }

    private static TableDefinition foreign(LogicalType type) {
        return new TableDefinition(
                "postgres",
                new TableLayout(
                        NAME,
                        "1",
                        List.of(
                                new Column("id", LogicalType.TEXT, "text", "25:-1"),
                                new Column("c", type, "its type", "1:-1")),
                        List.of(0),
                        List.of()),
                List.of(
                        new Attribute("id", "text", Extent.ANY, false, "C", null, false, false),
                        new Attribute("c", "its type", Extent.ANY, true, null, null, false, false)),
                List.of(new UniqueKey("u", List.of("c"), false, false, true)),
                List.of(),
                List.of());
    }

    private Target target(Service service) {
        return new SqlServerTarget(new Connections(standIn.database().endpoint("target")), service);
    }
}
