package dev.tailrace.samples.benchmark;

import static dev.tailrace.samples.benchmark.Printing.percentile;
import static dev.tailrace.samples.benchmark.Printing.print;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.samples.stage.Sample;
import dev.tailrace.testkit.machine.Cleanup;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.product.Product;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The entry point of {@code samples/appliance-benchmark}. */
@Command(
        name = "appliance-benchmark",
        sortOptions = false,
        showDefaultValues = true,
        description =
                "Times the packaged appliance's lists while a fleet of stand-in agents polls it and reports every second.")
public final class ApplianceBenchmark implements Callable<Integer> {
    private static final List<Route<Empty, ?>> LISTS =
            List.of(Routes.LIST_PIPELINES, Routes.LIST_AGENTS, Routes.LIST_CONNECTIONS, AlertRoutes.LIST);
    private static final Duration BETWEEN_CALLS = Duration.ofMillis(50);

    @Option(
            names = "--agents",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "How many agents join.")
    private int agents = 200;

    @Option(
            names = "--pipelines",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "How many pipelines they share, each with two connections of its own.")
    private int pipelines = 1000;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "How long to measure, after a quarter as long to warm up.")
    private int seconds = 120;

    public static void main(String[] arguments) {
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        Sample.run(new ApplianceBenchmark(), arguments);
    }

    @Override
    public Integer call() throws Exception {
        Path folder = Machine.temporaryFolder("tailrace-sample-");
        Cleanup.of(() -> Machine.delete(folder));
        Product product = Product.start(Installation.distribution(), folder);
        ApplianceClient api = Installation.signIn(product);
        LongAdder reports = new LongAdder();
        List<StandInAgent> fleet = new ArrayList<>();
        for (int number = 0; number < agents; number++) {
            fleet.add(new StandInAgent(api, "agent-" + number, folder, reports));
        }
        fleet.forEach(StandInAgent::start);
        api.call(Routes.APPLY, new ApplyRequest(configuration(), false));
        for (int number = 0; number < pipelines; number++) {
            api.call(Routes.START_PIPELINE, "pipeline-" + number, new StartRequest(false));
        }
        Waiting.until("every pipeline to stream", () -> isWhole(api));

        time(api, Duration.ofSeconds(seconds).dividedBy(4));
        ProcessHandle appliance = product.appliance().process();
        Duration cpu = appliance.info().totalCpuDuration().orElseThrow();
        reports.reset();
        Map<String, List<Double>> millis = time(api, Duration.ofSeconds(seconds));
        print(
                "%,d agents and %,d pipelines, Java %s, %s, %d processors",
                agents,
                pipelines,
                System.getProperty("java.version"),
                System.getProperty("os.name"),
                Runtime.getRuntime().availableProcessors());
        print(
                "The appliance took %,d reports a second, with %.0f %% of a core",
                reports.sum() / seconds,
                appliance.info().totalCpuDuration().orElseThrow().minus(cpu).toMillis() / (10.0 * seconds));
        if (!isWhole(api)) {
            throw new IllegalStateException("An agent or a pipeline was lost on the way.");
        }
        millis.forEach((list, times) -> print(
                "%-16s %,5d calls: median %5.1f ms, 99th percentile %5.1f ms",
                list, times.size(), percentile(times, 50), percentile(times, 99)));
        return 0;
    }

    private Configuration configuration() {
        List<ConnectionSpec> connections = new ArrayList<>();
        List<PipelineSpec> specs = new ArrayList<>();
        for (int number = 0; number < pipelines; number++) {
            for (String name : List.of("source-" + number, "target-" + number)) {
                // No stand-in dials anything.
                connections.add(new ConnectionSpec(
                        name,
                        "postgres",
                        Map.of("host", Machine.LOOPBACK, "database", name, "user", "replicator"),
                        null,
                        new Secret("password")));
            }
            specs.add(new PipelineSpec(
                    "pipeline-" + number,
                    "agent-" + number % agents,
                    new PipelineSpec.SourceSpec("source-" + number, null),
                    List.of("public.*"),
                    List.of(new PipelineSpec.TargetSpec("target-" + number, null)),
                    null,
                    null));
        }
        return new Configuration(connections, specs);
    }

    private boolean isWhole(ApplianceClient api) {
        return api.call(Routes.LIST_PIPELINES).pipelines().stream()
                        .filter(pipeline -> pipeline.state() == PipelineState.STREAMING
                                && pipeline.agentPresence() == AgentView.Presence.ONLINE)
                        .count()
                == pipelines;
    }

    /** From the request until the client has parsed the answer. */
    private static Map<String, List<Double>> time(ApplianceClient api, Duration length) {
        Map<String, List<Double>> millis = new LinkedHashMap<>();
        for (long began = System.nanoTime(); System.nanoTime() - began < length.toNanos(); ) {
            for (Route<Empty, ?> list : LISTS) {
                long asked = System.nanoTime();
                api.call(list);
                millis.computeIfAbsent(list.id(), any -> new ArrayList<>()).add((System.nanoTime() - asked) / 1e6);
                Waiting.sleep(BETWEEN_CALLS);
            }
        }
        return millis;
    }
}
