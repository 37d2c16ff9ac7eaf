package dev.tailrace.postgres.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresFixture;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Sql;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One pipeline carries every case, each in a schema of its own name. */
class HardCasesTest {
    /** On either side of the 32 rows from which a target writes sets. */
    private static final int FEW = 3;

    private static final int MANY = 100;

    /** Each server is a source once, and the target of the one before it. */
    static Stream<Arguments> servers() {
        List<PostgresFixture> all = PostgresFixture.all();
        return IntStream.range(0, all.size())
                .mapToObj(index -> Arguments.of(all.get(index), all.get((index + 1) % all.size())));
    }

    @ParameterizedTest(name = "{0} to {1}")
    @MethodSource("servers")
    @Execution(ExecutionMode.CONCURRENT)
    void replicatesExactly(PostgresFixture from, PostgresFixture to) {
        try (Pair pair = new Pair(from.newDatabase(), to.newDatabase())) {
            replicate(
                    pair,
                    Stream.concat(
                                    HardCase.all().stream()
                                            .flatMap(each -> Stream.of(
                                                    each.withRows(MANY),
                                                    each.withRows(FEW).inOneTransaction())),
                                    Stream.of(TypeRoundTrips.asCase()))
                            .toList());
        }
    }

    /** The two remaining ways to run a case differ in how changes are folded, which no server version affects. */
    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void replicatesFewRowsStepByStepAndManyFolded() {
        try (Pair pair = Pair.on(PostgresServer.shared())) {
            replicate(
                    pair,
                    HardCase.all().stream()
                            .filter(HardCase::scales)
                            .flatMap(each -> Stream.of(
                                    each.withRows(FEW), each.withRows(MANY).inOneTransaction()))
                            .toList());
        }
    }

    private static void replicate(Pair pair, List<HardCase> cases) {
        try (SqlSession source = pair.source.session();
                SqlSession target = pair.target.session()) {
            for (HardCase each : cases) {
                create(source, each, "setup");
                create(target, each, "target");
            }
        }
        List<TableName> tables = pair.source.tables();
        try (Echo echo = new Echo(pair)) {
            TestPipeline pipeline = pair.pipeline().run();
            pair.assertEqual();

            assertAll(cases.stream()
                    .map(each -> () -> assertThatCode(() -> {
                                stream(pair, each, pipeline, echo);
                                PostgresComparison.assertEqual(
                                        pair.source,
                                        pair.target,
                                        tables.stream()
                                                .filter(table -> table.schema().equals(each.name()))
                                                .toList());
                                check(pair.target, each);
                            })
                            .as(each.name())
                            .doesNotThrowAnyException()));

            pipeline.awaitCaughtUp().assertComparesEqual();
            pipeline.reload().awaitCaughtUp();
            pair.assertEqual();
        }
    }

    private static void create(Sql database, HardCase each, String section) {
        database.execute("CREATE SCHEMA " + PostgresDatabase.quote(each.name()));
        enter(database, each);
        each.statements("both").forEach(database::execute);
        each.statements(section).forEach(database::execute);
    }

    private static void enter(Sql database, HardCase each) {
        database.execute("SET search_path = " + PostgresDatabase.quote(each.name()) + ", public");
    }

    private static void stream(Pair pair, HardCase each, TestPipeline pipeline, Echo echo) {
        if (pipeline.report().orElseThrow().fault() != null) {
            // An earlier case has failed, which says nothing of this one.
            pipeline.reload().awaitCaughtUp();
        }
        assertThat(each.statements("stream")).isNotEmpty();
        try (SqlSession source = pair.source.session()) {
            enter(source, each);
            for (String statement : each.statements("stream")) {
                source.execute(statement);
                echo.await(pipeline);
            }
        }
    }

    private static void check(PostgresDatabase database, HardCase each) {
        for (String check : each.statements("check")) {
            try (SqlSession target = database.session()) {
                enter(target, each);
                assertThat(target.text(check)).as("%s: %s", each.name(), check).isEqualTo("t");
            }
        }
    }
}
