package dev.tailrace.samples.benchmark;

import dev.tailrace.api.Routes;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.samples.benchmark.races.PostgresCourse;
import dev.tailrace.samples.benchmark.workloads.Dialect;
import dev.tailrace.samples.benchmark.workloads.Orders;
import dev.tailrace.samples.benchmark.workloads.Size;
import dev.tailrace.samples.benchmark.workloads.Workload;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.samples.stage.Sample;
import dev.tailrace.testkit.postgres.PostgresBinaries;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.product.Product;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The entry point of {@code samples/both-ways-benchmark}. */
@Command(
        name = "both-ways-benchmark",
        sortOptions = false,
        showDefaultValues = true,
        description = "Times one pipeline's backlog with and without the other direction running beside it.")
public final class BothWaysBenchmark implements Callable<Integer> {
    private static final String FORTH = "forth";
    private static final String BACK = "forth-back";

    @Option(
            names = "--percent",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "Of a million inserts.")
    private int percent = 30;

    @Mixin
    private final Rounds rounds = new Rounds(3);

    public static void main(String[] arguments) {
        Sample.run(new BothWaysBenchmark(), arguments);
    }

    @Override
    public Integer call() {
        PostgresBinaries binaries = PostgresBinaries.newest();
        PostgresCourse course = new PostgresCourse(binaries, PostgresCourse.Link.PLAIN);
        PostgresDatabase east = course.newSource("east");
        PostgresDatabase west = course.newTarget("west");
        Workload workload = Orders.bulk(Dialect.POSTGRES, new Size(percent));
        workload.createTables(east);
        Installation tailrace = Installation.start();
        Product product = tailrace.product();
        product.definePipeline(FORTH, Installation.AGENT, east, west, "public.*");
        product.prepareAndStart(FORTH);
        tailrace.awaitCaughtUp(FORTH);
        Stream.of(east, west).forEach(side -> side.execute("ALTER TABLE orders REPLICA IDENTITY FULL"));

        List<Double> oneWay = new ArrayList<>();
        List<Double> bothWays = new ArrayList<>();
        for (int round = 0; round <= rounds.count(); round++) {
            int backlog = 2 * round;
            oneWay.add(drain(tailrace, () -> workload.writeBacklog(east, backlog)));
            product.cli("pipeline", "reverse", FORTH, "--conflicts", "latest-commit")
                    .succeeded();
            tailrace.awaitCaughtUp(BACK);
            bothWays.add(drain(tailrace, () -> workload.writeBacklog(east, backlog + 1)));
            product.cli("pipeline", "stop", BACK, "--yes").succeeded();
        }
        List<String> differences = course.differences(east, west, "");
        if (!differences.isEmpty()) {
            throw new IllegalStateException("The two sides differ: " + differences);
        }
        Printing.print(
                "%s. PostgreSQL %d, %d processors, all on loopback%n",
                workload.describe(), binaries.version(), Runtime.getRuntime().availableProcessors());
        Printing.print("one way    %,9.0f changes/s", median(oneWay));
        Printing.print("both ways  %,9.0f changes/s  %.2f", median(bothWays), median(bothWays) / median(oneWay));
        return 0;
    }

    /** Returns changes a second. */
    private static double drain(Installation tailrace, LongSupplier backlog) {
        tailrace.api().call(Routes.PAUSE_PIPELINE, FORTH, new HaltRequest(false));
        long changes = backlog.getAsLong();
        long start = System.nanoTime();
        tailrace.api().call(Routes.START_PIPELINE, FORTH, new StartRequest(false));
        tailrace.awaitCaughtUp(FORTH);
        return changes * 1e9 / (System.nanoTime() - start);
    }

    /** The first round only warms up. */
    private static double median(List<Double> rounds) {
        return Printing.percentile(rounds.subList(1, rounds.size()), 50);
    }
}
