package dev.tailrace.mysql.schemas;

import org.junit.jupiter.api.AfterEach;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.stream.Collectors;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.testkit.conformance.ConcurrentTest;
import org.junit.jupiter.params.provider.EnumSource;
import dev.tailrace.spi.source.Evolution;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.List;
import dev.tailrace.spi.tables.LogicalType;
import java.util.Map;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.spi.tables.Reshape;
import java.util.Set;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.Split;
import java.util.stream.Stream;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.mysql.capture.Tap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static java.nio.charset.StandardCharsets.UTF_8;

import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedClass;

/** What is derived from a statement is what the server then has, and is derived when the catalog has long moved on. */
@ParameterizedClass(name = "{0}")
@EnumSource(MysqlRelease.class)
class ServersAgreeTest {
    private final MysqlRelease release;
    private final MysqlDatabase database;

    /** The table after a statement. */
    private record State(String sql, TableDefinition table, List<String> row) {}

    ServersAgreeTest(MysqlRelease release) {
        this.release = release;
        database = MysqlServer.shared(release).newDatabase();
    }

    @AfterEach
    void drop() {
        database.drop();
    }

    @ConcurrentTest
    void anExactChangeLeadsToTheServersColumnsAndValues() throws IOException {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY) CHARSET latin1", "INSERT INTO t VALUES (1)");
        try (Tap tap = new Tap(database, "t")) {
            State was = state("", tap.source());
            List<State> states = new ArrayList<>();
            for (String sql : statements()) {
                database.execute(sql.split(" ;; ", -1));
                states.add(state(sql, tap.source()));
            }
            database.execute("DROP TABLE t");

            List<Tap.Change> accounts = tap.changes(tap.start());
            assertThat(accounts).hasSize(states.size() + 1);
            Shape shape = Shape.of(was.table());
            SoftAssertions softly = new SoftAssertions();
            for (int step = 0; step < states.size(); step++) {
                State now = states.get(step);
                Evolution.Reshaped found = (Evolution.Reshaped) tap.hold().explain(shape, accounts.get(step).row().get(0));
                TableDefinition table = found.reshape().now();
                shape = Shape.of(table);
                softly.assertThat(found.why()).as(now.sql()).isEmpty();
                softly.assertThat(differences(facts(table), facts(now.table()))).as(now.sql()).isEmpty();
                softly.assertThat(differences(carried(was, found.reshape(), now), values(now))).as(now.sql()).isEmpty();
                was = now;
            }
            softly.assertAll();
        }
    }

    @ConcurrentTest
    void rowsComeInTheLayoutThatTheTableHadThen() {
        database.execute("CREATE TABLE t (id INT NOT NULL UNIQUE, a VARCHAR(5))");
        assertRowsComeAsDescribed(database, release);
    }

    @ConcurrentTest
    void aReadThatMeetsRenamedColumnsBeginsAgain() {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)", "INSERT INTO t VALUES (1, 2, 3)");
        for (String sql : List.of("ALTER TABLE t RENAME COLUMN a TO b, RENAME COLUMN b TO a", "ALTER TABLE t DROP a", "DROP TABLE t")) {
            try (Tap tap = new Tap(database, "t");
                    Snapshot snapshot = tap.source().snapshot(tap.tables(), 1)) {
                TableLayout table = tap.tables().get(0);
                List<Split.Range> ranges = snapshot.split(table, 1).ranges();
                database.execute(sql);

                // MariaDB's snapshot has a lock on the table, and gives way.
                assertThatThrownBy(() -> tap.copy(snapshot, table, ranges), sql).hasMessageContaining(release.isMariaDb() ? "SERVER_BUSY" : "TABLE_REWRITTEN");
            }
        }
    }

    /** Its table {@code t} has the columns {@code id} and {@code a}. */
    static void assertRowsComeAsDescribed(MysqlDatabase database, MysqlRelease release) {
        List<String> alterations = List.of(
                "ADD u " + (release.isMariaDb() ? "UUID" : "BINARY(16)") + " FIRST, ADD j JSON, ADD n INT UNSIGNED",
                "ADD v INT AS (id + 1) AFTER u, ADD s INT AS (id + 2) STORED, ADD e ENUM('p', 'q')",
                "RENAME COLUMN a TO b, ADD INDEX " + (release.isMariaDb() ? "(n)" : "((n + 1))"),
                "MODIFY b VARCHAR(9) CHARSET latin1 FIRST, MODIFY e ENUM('p', 'q', 'r')",
                "DROP v, DROP u, DROP j, DROP e, ADD PRIMARY KEY (id)");
        try (Tap tap = new Tap(database, "t")) {
            List<TableLayout> described = new ArrayList<>();
            for (String alteration : alterations) {
                database.execute("ALTER TABLE t " + alteration, "INSERT INTO t (id) VALUES (" + described.size() + ")");
                described.add(tap.source().catalog().describe(List.of(database.table("t"))).get(0).layout());
            }

            assertThat(tap.changes(tap.start()))
                    .filteredOn(change -> change.operation().equals("insert"))
                    .extracting(Tap.Change::layout)
                    .isEqualTo(described);
        }
    }

    private List<String> statements() throws IOException {
        try (InputStream in = ServersAgreeTest.class.getResourceAsStream("exact.sql")) {
            String other = release.isMariaDb() ? "mysql: " : "mariadb: ";
            return Stream.of(new String(in.readAllBytes(), UTF_8).split("\n\n", -1))
                    .map(String::strip)
                    .filter(sql -> !sql.startsWith("--") && !sql.startsWith(other))
                    .map(sql -> sql.replaceFirst("^\\w+: ", ""))
                    .toList();
        }
    }

    private State state(String sql, Source source) {
        TableDefinition table = source.catalog().describe(List.of(database.table("t"))).get(0);
        List<String> row = new ArrayList<>();
        try (Snapshot snapshot = source.snapshot(List.of(table.layout()), 1);
                TableReader reader = source.reader(1 << 20)) {
            Split.Range all = snapshot.split(table.layout(), 1).ranges().get(0);
            reader.read(snapshot, table.layout(), all, read -> IntStream.range(0, read.columns())
                    .forEach(index -> row.add(read.valueLength(index) < 0
                            ? null
                            : HexFormat.of().formatHex(read.bytes(), read.valueOffset(index), read.valueOffset(index) + read.valueLength(index)))));
        }
        return new State(sql, table, row);
    }

    /** The catalog's expression is gone with the table. */
    private static Set<Object> facts(TableDefinition table) {
        Set<Object> facts = new HashSet<>(table.layout().columns());
        facts.addAll(List.of(table.layout().key(), table.layout().generated(), table.lineage()));
        table.attributes().forEach(column -> facts.add(Arrays.asList(
                column.name(), column.extent(), column.nullable(), column.collation(), column.virtual())));
        return facts;
    }

    /** What a copy of the row holds once it is reshaped. A number of another type is spelled in other bytes. */
    private static Set<Object> carried(State was, Reshape reshape, State now) {
        Map<String, String> before = byName(was);
        Map<String, String> after = new HashMap<>(before);
        for (TableChange change : reshape.changes()) {
            if (change instanceof TableChange.Renamed renamed) {
                after.put(renamed.to(), before.get(renamed.from()));
            } else if (change instanceof TableChange.Added added) {
                after.put(added.column(), added.fill());
            }
        }
        Set<Object> values = new HashSet<>();
        for (Column column : reshape.now().layout().columns()) {
            boolean respelled = reshape.changes().contains(new TableChange.Retyped(column.name()))
                    && Set.of(LogicalType.INT32, LogicalType.INT64, LogicalType.DECIMAL, LogicalType.FLOAT64).contains(column.type());
            values.add(column.name() + "=" + (respelled ? byName(now) : after).get(column.name()));
        }
        return values;
    }

    private static Set<Object> values(State state) {
        return byName(state).entrySet().stream().map(Object::toString).collect(Collectors.toSet());
    }

    private static Map<String, String> byName(State state) {
        Map<String, String> values = new HashMap<>();
        state.table().layout().columns().forEach(column -> values.put(column.name(), state.row().get(values.size())));
        return values;
    }

    private static List<String> differences(Set<Object> derived, Set<Object> real) {
        return Stream.concat(
                        derived.stream().filter(fact -> !real.contains(fact)).map(fact -> "derived " + fact),
                        real.stream().filter(fact -> !derived.contains(fact)).map(fact -> "real " + fact))
                .toList();
    }
}
