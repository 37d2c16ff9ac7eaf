package dev.tailrace.samples.benchmark;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.api.Routes;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.samples.benchmark.races.Meter;
import dev.tailrace.samples.benchmark.races.PostgresCourse;
import dev.tailrace.samples.benchmark.workloads.Dialect;
import dev.tailrace.samples.benchmark.workloads.Orders;
import dev.tailrace.samples.benchmark.workloads.Size;
import dev.tailrace.samples.benchmark.workloads.Workload;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.samples.stage.Polling;
import dev.tailrace.samples.stage.Sample;
import dev.tailrace.testkit.kafka.KafkaBroker;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.postgres.PostgresBinaries;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.product.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The entry point of {@code samples/target-benchmark}. */
@Command(
        name = "target-benchmark",
        sortOptions = false,
        showDefaultValues = true,
        description =
                "Times one backlog through pipelines with rules, with two targets and to streams, beside a plain one.")
public final class TargetBenchmark implements Callable<Integer> {
    private static final Map<String, Object> RULE = Map.of(
            "table",
            "public.orders",
            "where",
            "row.quantity >= 0 && row.price < 1000000",
            "mask",
            Map.of("code", "hash"),
            "derive",
            Map.of("total", "row.price * row.quantity"));

    private record Round(double changesPerSecond, double agentSecondsPerMillion) {}

    @Option(
            names = "--percent",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "Of a million inserts.")
    private int percent = 50;

    @Mixin
    private final Rounds rounds = new Rounds(3);

    public static void main(String[] arguments) {
        Sample.run(new TargetBenchmark(), arguments);
    }

    @Override
    public Integer call() throws IOException {
        PostgresBinaries binaries = PostgresBinaries.newest();
        PostgresCourse course = new PostgresCourse(binaries, PostgresCourse.Link.PLAIN);
        PostgresDatabase source = course.newSource("source");
        Workload workload = Orders.bulk(Dialect.POSTGRES, new Size(percent));
        workload.createTables(source);
        workload.fill(source);
        Path zones = Machine.temporaryFolder("tailrace-zones-");
        Files.createDirectory(zones.resolve("zone"));
        Installation tailrace = Installation.start(
                product -> product.startAgent(Installation.AGENT, "-Dtailrace.landingZones=" + zones, Map.of()));

        Map<String, List<Round>> results = new LinkedHashMap<>();
        Function<String, ConnectionSpec> database =
                name -> course.newTarget(name).connectionSpec(name);
        Map<String, List<ConnectionSpec>> pipelines = new LinkedHashMap<>();
        pipelines.put("plain", List.of(database.apply("plain")));
        pipelines.put("rules", List.of(database.apply("ruled")));
        pipelines.put("two-targets", List.of(database.apply("one"), database.apply("other")));
        pipelines.put("kafka-debezium", List.of(kafka("debezium")));
        pipelines.put("kafka-plain", List.of(kafka("plain")));
        pipelines.put(
                "landing-zone",
                List.of(new ConnectionSpec(
                        "zone",
                        "fabric-mirror",
                        Map.of("store", "folder", "folder", "zone", "pace", "0"),
                        null,
                        null)));
        pipelines.forEach((name, targets) -> define(tailrace.product(), name, source, targets));

        List<String> order = new ArrayList<>(pipelines.keySet());
        order.forEach(name -> results.put(name, new ArrayList<>()));
        for (int round = 0; round <= rounds.count(); round++) {
            long changes = workload.writeBacklog(source, round + 1);
            for (String name : order) {
                source.execute("CHECKPOINT");
                Round result = drain(tailrace, name, changes);
                if (round > 0) {
                    requireNonNull(results.get(name)).add(result);
                }
            }
            Collections.rotate(order, 1);
        }

        Printing.print(
                "%s. PostgreSQL %d, %d processors, all on loopback%n",
                workload.describe(), binaries.version(), Runtime.getRuntime().availableProcessors());
        double plain = median(requireNonNull(results.get("plain")), Round::changesPerSecond);
        results.forEach((name, all) -> Printing.print(
                "%-15s %,9.0f changes/s  %.2f  %5.1f s of the agent's CPU a million",
                name,
                median(all, Round::changesPerSecond),
                median(all, Round::changesPerSecond) / plain,
                median(all, Round::agentSecondsPerMillion)));
        return 0;
    }

    private static ConnectionSpec kafka(String format) {
        Map<String, String> fields = Map.of(
                "bootstrap-servers",
                KafkaBroker.shared().address(),
                "encryption",
                "none",
                "topic-prefix",
                format,
                "format",
                format);
        return new ConnectionSpec("kafka-" + format, "kafka", fields, null, null);
    }

    /** It is left loaded and paused. */
    private static void define(Product product, String name, PostgresDatabase source, List<ConnectionSpec> targets) {
        List<Object> rules = name.equals("rules") ? List.of(RULE) : List.of();
        product.definePipeline(
                Map.of(
                        "name", name,
                        "agent", Installation.AGENT,
                        "source", Map.of("connection", "source"),
                        "tables", List.of("public.*"),
                        "targets",
                                targets.stream()
                                        .map(target -> Map.of("connection", target.name(), "rules", rules))
                                        .toList()),
                Stream.concat(Stream.of(source.connectionSpec("source")), targets.stream())
                        .toList());
        product.prepareAndStart(name);
        product.awaitCaughtUp(name, Polling.LIMIT);
        product.cli("pipeline", "pause", name).succeeded();
    }

    private static Round drain(Installation tailrace, String name, long changes) {
        Meter meter = new Meter(Map.of("agent", tailrace.agent().process()));
        long start = System.nanoTime();
        tailrace.api().call(Routes.START_PIPELINE, name, new StartRequest(false));
        tailrace.awaitCaughtUp(name);
        double seconds = (System.nanoTime() - start) / 1e9;
        double cpu = requireNonNull(meter.cpuSeconds().get("agent"));
        tailrace.api().call(Routes.PAUSE_PIPELINE, name, new HaltRequest(false));
        for (JsonNode target : tailrace.product().status(name).path("progress").path("targets")) {
            if (target.path("changesApplied").asLong() != changes) {
                throw new IllegalStateException("Of " + changes + " changes, a target has other than all: " + target);
            }
        }
        return new Round(changes / seconds, cpu * 1e6 / changes);
    }

    private static double median(List<Round> rounds, ToDoubleFunction<Round> measure) {
        return Printing.percentile(rounds.stream().map(measure::applyAsDouble).toList(), 50);
    }
}
