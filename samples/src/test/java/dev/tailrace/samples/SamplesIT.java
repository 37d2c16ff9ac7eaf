package dev.tailrace.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Json;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.EngineList;
import dev.tailrace.client.files.PipelineFile;
import dev.tailrace.testkit.machine.Exit;
import dev.tailrace.testkit.machine.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the scripts as a user does. */
class SamplesIT {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    @Test
    void theDemoReplicatesProvesBothSidesEqualAndCleansUp() {
        Exit exit = run("demo", "--seconds", "3").succeeded();
        String out = exit.out();

        assertThat(out)
                .contains("rows loaded", "pipeline status shop", "tailrace-console", "Both sides are equal.")
                .containsPattern("public.orders +3[0-9],[0-9]{3} rows  equal");
        Matcher ca = Pattern.compile("CA +(.*ca\\.pem)").matcher(out);
        assertThat(ca.find()).isTrue();
        assertThat(Path.of(ca.group(1))).doesNotExist();
        assertThat(exit.err()).doesNotContain("Could not clean up");
    }

    @Test
    void theBenchmarkTimesEveryPeerOnSmallBacklogs(@TempDir Path folder) {
        Path chart = folder.resolve("chart.svg");
        String out = run(
                        "benchmark",
                        "--only",
                        "spread,load,latency,idle",
                        "--percent",
                        "1",
                        "--rounds",
                        "1",
                        "--chart",
                        chart.toString())
                .succeeded()
                .out();

        assertThat(out)
                .containsPattern("spread, PostgreSQL [0-9]+ +\\| tailrace .* agent [0-9.]+, appliance ")
                .containsPattern("\\| decoding +\\| ")
                .containsPattern("spread, .* against the subscription +\\| [0-9]+\\.[0-9]{2}× +\\| 1.70× ")
                .containsPattern("load, .* against Debezium +\\| [0-9]+\\.[0-9]{2}× ")
                .contains("tailrace, p99", "idle pipelines, of a core: agent", "Every target equalled its source");
        assertThat(chart).content().contains("debezium");
    }

    @Test
    void theCompareBenchmarkJudgesASmallTable() {
        assertThat(run("compare-benchmark", "--scale", "1", "--rounds", "1")
                        .succeeded()
                        .out())
                .containsPattern("one row differs +[0-9,]+ rows/s");
    }

    @Test
    void theTargetBenchmarkDrainsASmallBacklog() {
        assertThat(run("target-benchmark", "--percent", "1", "--rounds", "1")
                        .succeeded()
                        .out())
                .containsPattern("landing-zone +[0-9,]+ changes/s");
    }

    @Test
    void theRelayBenchmarkLoadsAndDrainsALittle() {
        assertThat(run("relay-benchmark", "--percent", "1", "--rounds", "1", "--round-trip", "2")
                        .succeeded()
                        .out())
                .containsPattern("stream +relayed +[0-9,]+ rows/s");
    }

    @Test
    void theBothWaysBenchmarkDrainsASmallBacklog() {
        assertThat(run("both-ways-benchmark", "--percent", "1", "--rounds", "1")
                        .succeeded()
                        .out())
                .containsPattern("both ways +[0-9,]+ changes/s");
    }

    @Test
    void theBrokerBenchmarkReadsASmallFile() {
        assertThat(run("broker-benchmark", "--megabytes", "5", "--rounds", "1", "--seconds", "1")
                        .succeeded()
                        .out())
                .containsPattern("median +[0-9,]+ MB/s")
                .contains("From append to read", "idle tail");
    }

    @Test
    void theApplianceBenchmarkTimesEachListUnderItsFleet() {
        assertThat(run("appliance-benchmark", "--agents", "2", "--pipelines", "3", "--seconds", "1")
                        .succeeded()
                        .out())
                .contains("2 agents and 3 pipelines")
                .containsPattern("listPipelines .* 99th percentile +[0-9.]+ ms");
    }

    @Test
    void aSizeBelowOneIsWrongUsage() {
        Exit exit = run("benchmark", "--rounds", "0");

        assertThat(exit.code()).isEqualTo(2);
        assertThat(exit.err()).contains("--rounds", "from 1 up");
    }

    @Test
    void everyPipelineFileCanBeRead() throws IOException {
        List<EngineDescriptor> engines = Json.MAPPER
                .readValue(
                        Path.of("../installers/target/tailrace/share/engines.json")
                                .toFile(),
                        EngineList.class)
                .engines();

        try (Stream<Path> files = Files.list(Path.of("pipelines"))) {
            assertThat(files)
                    .isNotEmpty()
                    .allSatisfy(
                            file -> assertThat(PipelineFile.read(file, engines).pipelines())
                                    .hasSize(file.endsWith("both-directions.yaml") ? 2 : 1));
        }
    }

    static Exit run(String script, String... arguments) {
        List<String> command = new ArrayList<>(List.of(Path.of(Machine.WINDOWS ? script + ".cmd" : script)
                .toAbsolutePath()
                .toString()));
        command.addAll(List.of(arguments));
        return Exit.of(new ProcessBuilder(command), "", LIMIT);
    }
}
