package dev.tailrace.samples.benchmark;

import dev.tailrace.samples.benchmark.peers.DebeziumPeer;
import dev.tailrace.samples.benchmark.peers.Peer;
import dev.tailrace.samples.benchmark.races.MysqlCourse;
import dev.tailrace.samples.benchmark.races.Race;
import dev.tailrace.samples.benchmark.results.Chart;
import dev.tailrace.samples.benchmark.results.Results;
import dev.tailrace.samples.benchmark.results.Tables;
import dev.tailrace.samples.benchmark.workloads.Size;
import dev.tailrace.samples.stage.Sample;
import dev.tailrace.testkit.postgres.PostgresBinaries;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The entry point of {@code samples/benchmark}. */
@Command(
        name = "benchmark",
        sortOptions = false,
        description =
                "Times the packaged Tailrace beside the databases' own replication and Debezium. Compare figures only within one run, on a machine that does nothing else.")
public final class Benchmark implements Callable<Integer> {
    @Option(
            names = "--only",
            paramLabel = "PART",
            split = ",",
            description = "Some of ${COMPLETION-CANDIDATES}, in place of all.")
    private Set<Part> only = EnumSet.noneOf(Part.class);

    @Option(names = "--without-debezium", description = "Leave out the slowest peer.")
    private boolean withoutDebezium;

    @Option(
            names = "--percent",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "Scales the tables, the backlogs and the waits. Default: ${DEFAULT-VALUE}.")
    private int percent = Size.FULL.percent();

    @Mixin
    private final Rounds rounds = new Rounds(3);

    @Option(
            names = "--postgres",
            paramLabel = "VERSION",
            converter = Sample.Positive.class,
            description = "A major version, in place of the newest installed.")
    private @Nullable Integer version;

    @Option(names = "--chart", paramLabel = "FILE", description = "Draw the races there, as SVG.")
    private @Nullable Path chart;

    public static void main(String[] arguments) {
        Sample.run(new Benchmark(), arguments);
    }

    @Override
    public Integer call() throws IOException {
        Set<Part> parts = only.isEmpty() ? EnumSet.allOf(Part.class) : only;
        if (parts.contains(Part.MYSQL) && !MysqlCourse.isInstalled()) {
            throw new IllegalStateException(
                    "MySQL 8.4 is not installed. Install it as docs/testing.md says, or leave it out with --only.");
        }
        if (chart != null && !Files.isDirectory(chart.toAbsolutePath().resolveSibling("."))) {
            throw new IllegalStateException("The folder of " + chart + " does not exist. Create it first.");
        }
        PostgresBinaries binaries = version == null ? PostgresBinaries.newest() : PostgresBinaries.of(version);
        Results results = new Results(machine());
        Race race = new Race(rounds.count(), (round, lap) -> System.err.println(Tables.of(round, lap)));
        List<Peer<PostgresDatabase>> others = withoutDebezium ? List.of() : List.of(new DebeziumPeer());
        try {
            new Programme(binaries, new Size(percent), race, others, results).run(parts);
        } finally {
            // A part that fails does not cost those before it.
            System.out.println(Tables.of(results));
        }
        System.out.println("Every target equalled its source after every round.");
        if (chart != null) {
            Files.writeString(chart, Chart.of(results));
        }
        return 0;
    }

    private static String machine() throws IOException {
        Path processors = Path.of("/proc/cpuinfo");
        String model = (Files.exists(processors) ? Files.readString(processors) : "")
                .lines()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        return "%d cores (%s), %s, Java %s, all on loopback"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        model,
                        System.getProperty("os.name"),
                        System.getProperty("java.version"));
    }
}
