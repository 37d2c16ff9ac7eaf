package dev.tailrace.mysql.exactness;

import static dev.tailrace.testkit.mysql.MysqlRelease.MARIADB;
import static dev.tailrace.testkit.mysql.MysqlRelease.MYSQL_8_0;
import static dev.tailrace.testkit.mysql.MysqlRelease.MYSQL_8_4;

import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.sql.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Sends every type through load and stream, from each engine to each. {@code -Dtailrace.seed=N} draws other values. */
class EveryTypeTest {
    private static final long SEED = Long.getLong("tailrace.seed", 1);
    private static final int COLUMNS = 16;

    /** Targets write many rows in another way than a few. The first few samples have the extremes. */
    private static final int MANY = Draws.SAMPLES;

    private static final int FEW = 16;

    /** One transaction: what it does to a table of many specimens, and to one whose key is a specimen with these values. */
    private record Step(
            String name, Function<Sheet, List<String>> wide, BiFunction<Sheet, Integer, List<String>> keyed) {}

    private static final Step LOAD = new Step(
            "the load",
            sheet -> sheet.insert(0, MANY + FEW, sheet::samples),
            (sheet, keys) -> sheet.insert(0, keys, sheet::samples));

    private static final List<Step> STREAM = List.of(
            new Step("updates beside the values", Sheet::touch, (sheet, keys) -> sheet.touch()),
            new Step(
                    "many updates",
                    sheet -> sheet.update(0, MANY, id -> sheet.samples(id + 1)),
                    (sheet, keys) -> sheet.delete(0, keys)),
            new Step(
                    "many inserts",
                    sheet -> sheet.insert(2 * MANY, 3 * MANY, sheet::samples),
                    (sheet, keys) -> sheet.insert(0, keys, sheet::samples)),
            new Step(
                    "many deletes",
                    sheet -> sheet.delete(2 * MANY, 3 * MANY),
                    (sheet, keys) -> sheet.delete(0, keys / 2)),
            new Step(
                    "a few of each",
                    sheet -> Stream.of(
                                    sheet.delete(0, FEW / 2),
                                    sheet.update(MANY, MANY + FEW, id -> sheet.samples(id + MANY - 1)),
                                    sheet.insert(3 * MANY, 3 * MANY + FEW / 2, sheet::samples))
                            .flatMap(List::stream)
                            .toList(),
                    (sheet, keys) -> sheet.update(keys - keys / 2, keys, id -> sheet.samples(keys - 1 - id))));

    @Test
    void fromPostgres() {
        Database source = Route.postgres();
        source.execute(Specimens.POSTGRES_TYPES);
        send(
                Specimens.ofPostgres(new Draws(SEED, true)),
                source,
                Route.postgres(),
                Route.on(MYSQL_8_4),
                Route.on(MARIADB));
    }

    /** Each release of MySQL is a target once, of another. */
    @ParameterizedTest
    @CsvSource({"MYSQL_8_0, MYSQL_9", "MYSQL_8_4, MYSQL_8_0", "MYSQL_9, MYSQL_8_4", "MARIADB, MYSQL_9"})
    void fromMysql(MysqlRelease source, MysqlRelease target) {
        send(
                Specimens.ofMysql(new Draws(SEED + source.name().hashCode(), false), source),
                Route.on(source),
                Route.postgres(),
                Route.on(target),
                Route.on(MARIADB));
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_8_4", "MARIADB"})
    void mysqlAndMariaDbKeepWhatOnlyTheyHold(MysqlRelease source) {
        send(Specimens.ofMysqlAlone(new Draws(SEED, false)), Route.on(source), Route.on(MYSQL_8_0), Route.on(MARIADB));
    }

    /** MariaDB has none, and stops at one. */
    @Test
    void postgresAndMysqlKeepTheSignOfZero() {
        List<Specimen> zeros = Stream.of("float4", "float8")
                .map(type -> Draws.listed(type, Reading.FLOAT, "-0.0", "0.0").neverKey())
                .toList();
        send(zeros, Route.postgres(), Route.on(MYSQL_8_4));
        send(zeros, Route.on(MYSQL_8_4), Route.postgres(), Route.on(MYSQL_8_0));
    }

    private static void send(List<Specimen> specimens, Database source, Database... targets) {
        List<Sheet> wide = new ArrayList<>(Sheet.ofAll("keyed_", Sheet.Key.ID, specimens, COLUMNS));
        wide.addAll(Sheet.ofAll("keyless_", Sheet.Key.NONE, specimens, COLUMNS));
        Map<Sheet, Integer> keyed = Sheet.keyedByEach(specimens);
        List<Sheet> all = Stream.concat(wide.stream(), keyed.keySet().stream()).toList();
        try (Route route = new Route(source, targets)) {
            route.create(all);
            route.commit(statements(LOAD, wide, keyed));
            route.pipeline().run();
            route.assertAllHold(all, LOAD.name());
            for (Step step : STREAM) {
                route.commit(statements(step, wide, keyed));
                route.pipeline().awaitCaughtUp();
                route.assertAllHold(all, step.name());
            }
            route.pipeline().assertComparesEqual();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("With -Dtailrace.seed=" + SEED + ": " + e.getMessage(), e);
        }
    }

    private static List<String> statements(Step step, List<Sheet> wide, Map<Sheet, Integer> keyed) {
        List<String> statements = new ArrayList<>();
        wide.forEach(sheet -> statements.addAll(step.wide().apply(sheet)));
        keyed.forEach((sheet, keys) -> statements.addAll(step.keyed().apply(sheet, keys)));
        return statements;
    }
}
