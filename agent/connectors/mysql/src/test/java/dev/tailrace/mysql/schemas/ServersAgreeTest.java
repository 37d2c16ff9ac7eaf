package dev.tailrace.mysql.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.mysql.capture.Tap;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.values.Decimals;
import dev.tailrace.testkit.conformance.ConcurrentTest;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.sql.SqlFailure;
import dev.tailrace.testkit.sql.SqlSession;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What is derived from a statement is what the server then has, and is derived when the catalog has long moved on. */
@ParameterizedClass(name = "{0}")
@EnumSource(MysqlRelease.class)
class ServersAgreeTest {
    private final MysqlRelease release;
    private final MysqlDatabase database;

    /** The table after a statement. */
    private record State(TableDefinition table, List<String> row) {}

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
            State was = states(tap.source(), List.of("t")).get("t");
            List<String> statements = statements();
            List<State> states = new ArrayList<>();
            for (String sql : statements) {
                database.execute(sql.split(" ;; ", -1));
                states.add(states(tap.source(), List.of("t")).get("t"));
            }
            database.execute("DROP TABLE t");

            List<Tap.Change> accounts = tap.changes(tap.start());
            assertThat(accounts).hasSize(states.size() + 1);
            Shape shape = Shape.of(was.table());
            SoftAssertions softly = new SoftAssertions();
            for (int step = 0; step < states.size(); step++) {
                String sql = statements.get(step);
                State now = states.get(step);
                Evolution.Reshaped found = (Evolution.Reshaped)
                        tap.hold().explain(shape, accounts.get(step).row().get(0));
                TableDefinition table = found.reshape().now();
                shape = Shape.of(table);
                softly.assertThat(found.why()).as("%s", sql).isEmpty();
                softly.assertThat(differences(facts(table), facts(now.table())))
                        .as("%s", sql)
                        .isEmpty();
                softly.assertThat(differences(carried(was, found.reshape()), values(now)))
                        .as("%s", sql)
                        .isEmpty();
                was = now;
            }
            softly.assertAll();
        }
    }

    /** {@code -Dtailrace.alterations} and {@code -Dtailrace.seed} widen the search. */
    @ConcurrentTest
    void noRandomStatementIsProvenFurtherThanItHolds() {
        Random random = new Random(Long.getLong("tailrace.seed", 1));
        try (SqlSession session = database.session()) {
            List<Draft> drafts = IntStream.range(0, Integer.getInteger("tailrace.alterations", 40))
                    .mapToObj(number -> Draft.draw("t" + number, random))
                    .filter(draft -> runs(session, draft.create(), draft.insert()))
                    .toList();
            try (Tap tap = new Tap(database, drafts.stream().map(Draft::table).toArray(String[]::new))) {
                Map<String, State> before =
                        states(tap.source(), drafts.stream().map(Draft::table).toList());
                Map<String, Draft> ran = drafts.stream()
                        .filter(draft -> runs(session, draft.mode(), draft.alter()))
                        .collect(Collectors.toMap(Draft::table, draft -> draft));
                Map<String, State> after = states(tap.source(), List.copyOf(ran.keySet()));

                List<Tap.Change> accounts = tap.changes(tap.start());
                assertThat(accounts).map(Tap.Change::table).containsExactlyInAnyOrderElementsOf(ran.keySet());
                List<Evolution.Proof> proofs = new ArrayList<>();
                SoftAssertions softly = new SoftAssertions();
                for (Tap.Change account : accounts) {
                    State was = before.get(account.table());
                    State now = after.get(account.table());
                    Evolution.Reshaped found = (Evolution.Reshaped) tap.hold()
                            .explain(Shape.of(was.table()), account.row().get(0));
                    proofs.add(found.proof());
                    String draft = ran.get(account.table()).toString();
                    if (found.proof() != Evolution.Proof.NONE) {
                        softly.assertThat(differences(facts(found.reshape().now()), facts(now.table())))
                                .as("%s", draft)
                                .isEmpty();
                    }
                    if (found.proof() == Evolution.Proof.EXACT) {
                        softly.assertThat(differences(carried(was, found.reshape()), values(now)))
                                .as("%s", draft)
                                .isEmpty();
                    }
                }
                softly.assertAll();
                assertThat(proofs).contains(Evolution.Proof.values());
            }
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
        for (String sql : List.of(
                "ALTER TABLE t RENAME COLUMN a TO b, RENAME COLUMN b TO a", "ALTER TABLE t DROP a", "DROP TABLE t")) {
            try (Tap tap = new Tap(database, "t");
                    Snapshot snapshot = tap.source().snapshot(tap.tables(), 1)) {
                TableLayout table = tap.tables().get(0);
                List<Split.Range> ranges = snapshot.split(table, 1).ranges();
                database.execute(sql);

                // MariaDB's snapshot has a lock on the table, and gives way.
                assertThatThrownBy(() -> tap.copy(snapshot, table, ranges), sql)
                        .hasMessageContaining(release.isMariaDb() ? "SERVER_BUSY" : "TABLE_REWRITTEN");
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
                described.add(tap.source()
                        .catalog()
                        .describe(List.of(database.table("t")))
                        .get(0)
                        .layout());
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

    private static boolean runs(SqlSession session, String... statements) {
        try {
            session.execute(statements);
            return true;
        } catch (SqlFailure e) {
            return false;
        }
    }

    private Map<String, State> states(Source source, List<String> names) {
        List<TableDefinition> tables =
                source.catalog().describe(names.stream().map(database::table).toList());
        Map<String, State> states = new HashMap<>();
        try (Snapshot snapshot = source.snapshot(
                        tables.stream().map(TableDefinition::layout).toList(), 1);
                TableReader reader = source.reader(1 << 20)) {
            for (TableDefinition table : tables) {
                List<String> row = new ArrayList<>();
                Split.Range all = snapshot.split(table.layout(), 1).ranges().get(0);
                reader.read(
                        snapshot,
                        table.layout(),
                        all,
                        read -> IntStream.range(0, read.columns())
                                .forEach(index -> row.add(
                                        read.valueLength(index) < 0
                                                ? null
                                                : HexFormat.of()
                                                        .formatHex(
                                                                read.bytes(),
                                                                read.valueOffset(index),
                                                                read.valueOffset(index) + read.valueLength(index)))));
                states.put(table.layout().name().name(), new State(table, row));
            }
        }
        return states;
    }

    /** The catalog's expression is gone with the table. */
    private static Set<Object> facts(TableDefinition table) {
        Set<Object> facts = new HashSet<>(table.layout().columns());
        facts.addAll(List.of(table.layout().key(), table.layout().generated(), table.lineage()));
        table.attributes()
                .forEach(column -> facts.add(Arrays.asList(
                        column.name(), column.extent(), column.nullable(), column.collation(), column.virtual())));
        return facts;
    }

    /** What a copy of the row holds once it is reshaped. */
    private static Set<Object> carried(State was, Reshape reshape) {
        Map<String, String> before = byName(was);
        Map<String, String> after = new HashMap<>(before);
        Map<String, Column> columns =
                reshape.now().layout().columns().stream().collect(Collectors.toMap(Column::name, column -> column));
        for (TableChange change : reshape.changes()) {
            if (change instanceof TableChange.Renamed renamed) {
                after.put(renamed.to(), before.get(renamed.from()));
            } else if (change instanceof TableChange.Added added && columns.containsKey(added.column())) {
                after.put(added.column(), meaning(columns.get(added.column()), added.fill()));
            }
        }
        return columns.keySet().stream()
                .map(name -> name + "=" + after.get(name))
                .collect(Collectors.toSet());
    }

    /** A number is spelled in other bytes under another type. */
    private static String meaning(Column column, String hex) {
        if (hex == null) {
            return null;
        }
        byte[] value = HexFormat.of().parseHex(hex);
        return switch (column.type()) {
            case INT16, INT32, INT64 -> new BigInteger(value).toString();
            case DECIMAL -> {
                Bytes digits = new Bytes(0);
                Decimals.toText(value, 0, digits);
                yield new BigDecimal(new String(digits.array(), 0, digits.size(), UTF_8))
                        .stripTrailingZeros()
                        .toPlainString();
            }
            case FLOAT32 -> Double.toString(ByteBuffer.wrap(value).getFloat());
            case FLOAT64 -> Double.toString(ByteBuffer.wrap(value).getDouble());
            default -> hex;
        };
    }

    private static Set<Object> values(State state) {
        return byName(state).entrySet().stream().map(Object::toString).collect(Collectors.toSet());
    }

    private static Map<String, String> byName(State state) {
        Map<String, String> values = new HashMap<>();
        state.table()
                .layout()
                .columns()
                .forEach(column ->
                        values.put(column.name(), meaning(column, state.row().get(values.size()))));
        return values;
    }

    private static List<String> differences(Set<Object> derived, Set<Object> real) {
        return Stream.concat(
                        derived.stream().filter(fact -> !real.contains(fact)).map(fact -> "derived " + fact),
                        real.stream().filter(fact -> !derived.contains(fact)).map(fact -> "real " + fact))
                .toList();
    }
}
