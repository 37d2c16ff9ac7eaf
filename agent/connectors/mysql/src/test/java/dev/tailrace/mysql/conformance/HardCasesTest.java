package dev.tailrace.mysql.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.testkit.brokers.TestBroker;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each case's setup, loads it, runs its stream, and compares the two sides by plain SQL. */
class HardCasesTest {
    private static final String CASCADES = "cascading-delete.sql";

    static Stream<Arguments> cases() throws IOException, URISyntaxException {
        try (Stream<Path> files =
                Files.list(Path.of(HardCasesTest.class.getResource("cases").toURI()))) {
            List<String> names =
                    files.map(file -> file.getFileName().toString()).sorted().toList();
            return Stream.of(MysqlRelease.values())
                    .flatMap(release -> names.stream()
                            .filter(name -> !name.equals(CASCADES) || release == MysqlRelease.MYSQL_9)
                            .filter(name -> !name.startsWith("compressed") || !release.isMariaDb())
                            .flatMap(name -> Stream.of(
                                    Arguments.of(name, release, "binlog"), Arguments.of(name, release, "directlog"))));
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    @Execution(ExecutionMode.CONCURRENT)
    void endsEqual(String name, MysqlRelease release, String mode) {
        HardCase hard = new HardCase(name);
        MysqlServer server = MysqlServer.shared(release);
        MysqlDatabase source = server.newDatabase();
        MysqlDatabase target = server.newDatabase();
        try (TestBroker broker = TestBroker.serving(server.binlogFolder());
                TestAgent agent = new TestAgent()) {
            hard.setUp(source);
            TestPipeline pipeline = agent.pipeline(source, target)
                    .sourceMode(mode)
                    .broker(broker.link())
                    .run();
            HardCase.assertEqual(source, target);

            hard.stream(source);
            pipeline.awaitCaughtUp();
            HardCase.assertEqual(source, target);
            pipeline.assertComparesEqual();
            // A second copy would hide what the stream got wrong.
            assertThat(pipeline.events()).allMatch(event -> event.kind() == SchemaEvent.Kind.CARRIED);
        } finally {
            source.drop();
            target.drop();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_8_0", "MYSQL_8_4", "MARIADB"})
    void refusesACascadeThatIsNotLoggedByItsName(MysqlRelease release) {
        MysqlDatabase source = MysqlServer.shared(release).newDatabase();
        MysqlDatabase target = MysqlServer.shared(release).newDatabase();
        try (TestAgent agent = new TestAgent()) {
            new HardCase(CASCADES).setUp(source);

            assertThat(agent.pipeline(source, target).plan().problems()).anySatisfy(problem -> {
                assertThat(problem.blocks()).isTrue();
                assertThat(problem.detail()).contains("child_ibfk_1");
                assertThat(problem.statements()).isNotEmpty();
            });
        } finally {
            source.drop();
            target.drop();
        }
    }
}
