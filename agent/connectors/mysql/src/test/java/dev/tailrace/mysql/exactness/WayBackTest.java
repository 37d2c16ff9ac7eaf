package dev.tailrace.mysql.exactness;

import static dev.tailrace.testkit.mysql.MysqlRelease.MARIADB;
import static dev.tailrace.testkit.mysql.MysqlRelease.MYSQL_8_4;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.spi.values.Misfit;
import dev.tailrace.testkit.conformance.ConcurrentTest;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.sql.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies tables to another engine, and has changes to the copies go back into the originals. No release stands for PostgreSQL. */
class WayBackTest {
    private static final long SEED = Long.getLong("tailrace.seed", 1);
    private static final int COLUMNS = 16;
    private static final int FEW = 4;

    /** A value that a column of the copy takes, and its original would not give back. */
    private record Stranger(String original, String literal, Misfit misfit) {}

    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @CsvSource({
        ", MYSQL_8_4, true",
        ", MARIADB, false",
        "MYSQL_9,, false",
        "MARIADB,, true",
        "MYSQL_9, MARIADB, false",
        "MARIADB, MYSQL_8_4, false"
    })
    void everyValueComesBackAsItLeft(@Nullable MysqlRelease original, @Nullable MysqlRelease copy, boolean asKeysToo) {
        Database source = database(original);
        Draws draws = new Draws(SEED, original == null);
        if (original == null) {
            source.execute(Specimens.POSTGRES_TYPES);
        }
        List<Specimen> specimens = original == null ? Specimens.ofPostgres(draws) : Specimens.ofMysql(draws, original);
        List<Sheet> wide = new ArrayList<>(Sheet.ofAll("keyed_", Sheet.Key.ID, specimens, COLUMNS));
        // Such a table finds rows by their spelling, which MySQL changes in JSON.
        wide.addAll(Sheet.ofAll(
                "keyless_",
                Sheet.Key.NONE,
                specimens.stream()
                        .filter(specimen -> !specimen.reading().equals(Reading.JSON))
                        .toList(),
                COLUMNS));
        Map<Sheet, Integer> keyed = Sheet.keyedByEach(asKeysToo ? specimens : List.of());
        List<Sheet> all = Stream.concat(wide.stream(), keyed.keySet().stream()).toList();

        try (Route route = new Route(source, database(copy))) {
            route.create(all);
            wide.forEach(sheet -> route.commit(sheet.insert(0, Draws.SAMPLES, sheet::samples)));
            route.commit(keyed.entrySet().stream()
                    .flatMap(sheet -> sheet.getKey().insert(0, sheet.getValue(), sheet.getKey()::samples).stream())
                    .toList());
            route.pipeline().run().stop();
            TestPipeline back = route.wayBack().run();

            for (int rows : new int[] {Draws.SAMPLES, FEW}) {
                List<String> statements = new ArrayList<>();
                all.forEach(sheet -> statements.addAll(sheet.touch(rows)));
                wide.forEach(sheet -> statements.addAll(sheet.repeat(rows, 100 * rows)));
                all.forEach(sheet -> statements.addAll(sheet.delete(rows / 2, rows)));
                route.commitOnCopy(statements);
                back.awaitCaughtUp();
                route.assertAllHold(all, "changes to " + rows + " rows, with -Dtailrace.seed=" + SEED);
            }
            back.assertComparesEqual();
        }
    }

    @ConcurrentTest
    void postgresStopsAtWhatItWouldNotGiveBack() {
        stopsAtEach(
                null,
                MARIADB,
                new Stranger("boolean", "2", Misfit.OUT_OF_RANGE),
                new Stranger("uuid", "'6CCD780C-BABA-1026-9564-5B8C656024DB'", Misfit.ALTERED),
                new Stranger("varbit(8)", "'x1'", Misfit.ALTERED),
                new Stranger("bit(80)", "'1'", Misfit.PADDED),
                new Stranger("time", "'24:00:01'", Misfit.OUT_OF_RANGE),
                new Stranger("time(0)", "'-00:00:01'", Misfit.OUT_OF_RANGE),
                new Stranger("timestamptz", "'0000-00-00'", Misfit.ZERO_DATE),
                new Stranger("jsonb", "'{\"a\": 1, \"a\": 2}'", Misfit.ALTERED),
                new Stranger("jsonb", "'\"\\\\u0000\"'", Misfit.NUL_IN_TEXT));
    }

    @ConcurrentTest
    void mariaDbStopsAtWhatItWouldNotGiveBack() {
        stopsAtEach(
                MARIADB,
                MYSQL_8_4,
                new Stranger("uuid", "'6ccd780cbaba102695645b8c656024db'", Misfit.ALTERED),
                new Stranger("inet4", "'192.0.2.01'", Misfit.ALTERED),
                new Stranger("inet6", "'2001:db8:0:0:0:0:0:1'", Misfit.ALTERED));
    }

    @ConcurrentTest
    void mysqlStopsAtWhatItWouldNotGiveBack() {
        stopsAtEach(
                MYSQL_8_4,
                null,
                new Stranger("tinyint unsigned", "-1", Misfit.OUT_OF_RANGE),
                new Stranger("year", "24", Misfit.OUT_OF_RANGE),
                new Stranger("time", "'1 day'", Misfit.OUT_OF_RANGE),
                new Stranger("timestamp NULL", "'2040-01-01'", Misfit.OUT_OF_RANGE),
                new Stranger("set('a','b')", "'b,a'", Misfit.ALTERED),
                new Stranger("binary(2)", "'a'", Misfit.PADDED));
    }

    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @EnumSource(names = {"MYSQL_8_4", "MARIADB"})
    void mysqlTakesRowsPastItsConstraintsOrStopsAndNamesWhatItCannotTake(MysqlRelease release) {
        Database original = database(release);
        try (Route route = new Route(original, database(null))) {
            original.execute(
                    "CREATE TABLE tag (name varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY, url text, place point, UNIQUE KEY by_url (url(20)))",
                    "CREATE TABLE item (id int unsigned AUTO_INCREMENT PRIMARY KEY, tag varchar(9) COLLATE utf8mb4_general_ci,"
                            + " at timestamp NULL ON UPDATE CURRENT_TIMESTAMP, half int AS (id2 DIV 2) VIRTUAL, id2 int, FOREIGN KEY (tag) REFERENCES tag (name))",
                    "CREATE TABLE total (id int PRIMARY KEY, twice int AS (id * 2) STORED)",
                    "CREATE TRIGGER audit BEFORE INSERT ON total FOR EACH ROW SET @seen = 1",
                    "INSERT INTO tag (name) VALUES ('abc')");
            route.pipeline().run().stop();
            TestPipeline back = route.wayBack();

            List<Check> problems = back.plan().problems();
            assertThat(problems)
                    .filteredOn(Check::blocks)
                    .map(Check::toString)
                    .satisfiesExactlyInAnyOrder(
                            problem -> assertThat(problem).contains("trigger audit", "DROP TRIGGER"),
                            problem ->
                                    assertThat(problem).contains("Column twice", "generated column on the source too"));
            assertThat(problems.stream().map(Check::detail).toList().toString())
                    .contains("unique key PRIMARY", "unique key by_url", "columns id, at");

            back.tables("*.tag", "*.item").run();
            route.commitOnCopy(List.of("INSERT INTO item (id, tag, id2) VALUES (0, 'orphan', 8)"));
            back.awaitCaughtUp();
            route.commitOnCopy(List.of("UPDATE item SET id2 = 10"));
            back.awaitCaughtUp();
            assertThat(original.rows("SELECT id, tag, at, half FROM item")).hasToString("[[0, orphan, null, 5]]");

            for (String row : List.of("('ABC', NULL)", "('x', 'no point')")) {
                route.commitOnCopy(List.of("INSERT INTO tag (name, place) VALUES " + row));
                back.awaitFault(TableFault.ROW_REJECTED);
                assertThat(original.column("SELECT name FROM tag")).containsExactly("abc");
                back.stop().start().awaitCaughtUp();
            }
        }
    }

    @ConcurrentTest
    void postgresTakesRowsPastItsConstraintsOrStopsAndNamesWhatItCannotTake() {
        Database original = database(null);
        try (Route route = new Route(original, database(MYSQL_8_4))) {
            original.execute(
                    "CREATE TABLE tag (name text PRIMARY KEY, rank int UNIQUE DEFERRABLE, url text)",
                    "CREATE UNIQUE INDEX by_url ON tag (lower(url))",
                    "CREATE TABLE item (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, tag text REFERENCES tag, n int, twice int GENERATED ALWAYS AS (n * 2) STORED)",
                    "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE SQLSTATE ''P0001''; END'",
                    "CREATE TRIGGER audit BEFORE INSERT ON item FOR EACH ROW EXECUTE FUNCTION refuse()",
                    "CREATE TABLE document (body jsonb PRIMARY KEY)",
                    "CREATE TABLE visit (body json); ALTER TABLE visit REPLICA IDENTITY FULL");
            route.pipeline().run().stop();
            TestPipeline back = route.wayBack();

            List<Check> problems = back.plan().problems();
            assertThat(problems)
                    .filteredOn(Check::blocks)
                    .singleElement()
                    .asString()
                    .contains("Column body of table public.document");
            assertThat(problems.stream().map(Check::detail).toList().toString())
                    .contains("tag_rank_key, which the source lacks. It is deferrable", "by_url", "visit has no key");

            back.tables("*.tag", "*.item").run();
            route.commitOnCopy(List.of(
                    "INSERT INTO item VALUES (7, 'orphan', 4)",
                    "INSERT INTO tag VALUES ('a', 1, 'url'), ('b', 1, NULL)"));
            back.awaitCaughtUp();
            route.commitOnCopy(List.of("INSERT INTO tag VALUES ('c', 2, 'URL')"));
            back.awaitFault(TableFault.ROW_REJECTED);

            assertThat(original.rows("SELECT * FROM item")).hasToString("[[7, orphan, 4, 8]]");
            assertThat(original.column("SELECT name FROM tag ORDER BY 1")).containsExactly("a", "b");
        }
    }

    /** A conflict that went unseen would leave each side with the other's value. */
    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    | MYSQL_8_4 | boolean; uuid; bit(3); varbit(9); time; timestamptz; numeric(5,2); char(3); real | true, '6ccd780c-baba-1026-9564-5b8c656024db', '101', '10', '24:00', now(), 1.5, 'a', 0.1
            MARIADB |           | bigint unsigned; year; time; timestamp; bit(3); enum('a'); binary(2); uuid; inet6  | 5, 2024, '-01:00', now(), 5, 'a', 'b', uuid(), '::1'
            MARIADB | MYSQL_8_4 | uuid; inet4 | uuid(), '192.0.2.1'
            """)
    void bothSidesKnowARowByAKeyOfAnyType(
            @Nullable MysqlRelease original, @Nullable MysqlRelease copy, String types, String key) {
        Database east = database(original);
        Database west = database(copy);
        List<String> declarations = List.of(types.split("; "));
        String names = IntStream.range(0, declarations.size())
                .mapToObj(index -> "c" + index)
                .collect(joining(", "));
        try (Route route = new Route(east, west)) {
            east.execute(
                    IntStream.range(0, declarations.size())
                            .mapToObj(index -> "c" + index + " " + declarations.get(index))
                            .collect(joining(
                                    ", ", "CREATE TABLE t (side varchar(4), ", ", PRIMARY KEY (" + names + "))")),
                    "INSERT INTO t VALUES ('none', " + key + ")");
            TestPipeline back = bothWays(route, east, west).pause();
            TestPipeline forth = route.pipeline().pause();

            route.commitOnCopy(List.of("UPDATE t SET side = 'west'"));
            route.commit(List.of("UPDATE t SET side = 'east'"));
            forth.resume();
            back.resume().awaitCaughtUp();
            forth.awaitCaughtUp();

            assertThat(east.column("SELECT side FROM t")).containsExactly("west");
            forth.assertComparesEqual();
        }
    }

    /** A delete of a row that may not be there must not find its neighbour instead. */
    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @ValueSource(ints = {1, 10})
    void inBothDirectionsAKeyFindsNoRowThatOnlyACollationMakesEqual(int rows) {
        Database east = database(MYSQL_8_4);
        Database west = database(null);
        try (Route route = new Route(east, west)) {
            east.execute("CREATE TABLE t (name varchar(9) PRIMARY KEY)");
            route.commit(IntStream.range(0, rows)
                    .mapToObj(row -> "INSERT INTO t VALUES ('a" + row + "')")
                    .toList());
            TestPipeline back = bothWays(route, east, west);

            route.commitOnCopy(
                    List.of("INSERT INTO t SELECT upper(name) FROM t", "DELETE FROM t WHERE name LIKE 'A%'"));

            back.awaitFault(TableFault.ROW_REJECTED);
            assertThat(east.column("SELECT name FROM t")).hasSize(rows).allMatch(name -> name.startsWith("a"));
        }
    }

    /** Returns the way back, whose source wins every conflict. */
    private static TestPipeline bothWays(Route route, Database east, Database west) {
        TestPipeline forth = route.pipeline().run();
        TestPipeline back = route.wayBack().beside(forth, false, true);
        Map.of(back, west, forth, east)
                .forEach((pipeline, source) -> pipeline.plan().problems().stream()
                        .filter(Check::blocks)
                        .forEach(problem -> problem.statements().forEach(source::execute)));
        return back.run();
    }

    private static void stopsAtEach(
            @Nullable MysqlRelease original, @Nullable MysqlRelease copy, Stranger... strangers) {
        Database source = database(original);
        try (Route route = new Route(source, database(copy))) {
            source.execute(IntStream.range(0, strangers.length)
                    .mapToObj(index -> "c" + index + " " + strangers[index].original())
                    .collect(joining(", ", "CREATE TABLE t (id int PRIMARY KEY, ", ")")));
            route.pipeline().run().stop();
            TestPipeline back = route.wayBack().run();

            for (int index = 0; index < strangers.length; index++) {
                route.commitOnCopy(List.of("INSERT INTO t (id, c" + index + ") VALUES (" + index + ", "
                        + strangers[index].literal() + ")"));
                assertThat(back.awaitFault(TableFault.VALUE_DOES_NOT_FIT).message())
                        .startsWith("Column c" + index + " ")
                        .contains(strangers[index].misfit().what());
                back.stop().start().awaitCaughtUp();
            }
            assertThat(source.rows("SELECT id FROM t")).isEmpty();
        }
    }

    private static Database database(@Nullable MysqlRelease release) {
        return release == null ? Route.postgres() : Route.on(release);
    }
}
