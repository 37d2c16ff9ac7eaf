package dev.tailrace.samples.benchmark;

import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.samples.benchmark.races.PostgresCourse;
import dev.tailrace.samples.benchmark.workloads.Dialect;
import dev.tailrace.samples.benchmark.workloads.Orders;
import dev.tailrace.samples.benchmark.workloads.Size;
import dev.tailrace.samples.benchmark.workloads.Workload;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.samples.stage.Sample;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.postgres.PostgresBinaries;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.product.Product;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The entry point of {@code samples/relay-benchmark}. */
@Command(
        name = "relay-benchmark",
        sortOptions = false,
        showDefaultValues = true,
        description =
                "Times a load and a backlog through a relay, beside a direct pipeline whose target is as far away.")
public final class RelayBenchmark implements Callable<Integer> {
    private static final String FAR = "far";

    /** A pipeline, and the long link that it alone uses. */
    private record Way(String name, PostgresDatabase target, TcpProxy link, List<Round> loads, List<Round> streams) {
        Way(String name, PostgresDatabase target, TcpProxy link) {
            this(name, target, link, new ArrayList<>(), new ArrayList<>());
        }
    }

    private record Round(double rowsPerSecond, double bytesPerRow) {}

    @Option(
            names = "--percent",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "Of a million rows to load, and of a million inserts.")
    private int percent = 100;

    @Option(
            names = "--round-trip",
            paramLabel = "MILLIS",
            converter = Sample.Positive.class,
            description = "Of the link.")
    private int roundTripMillis = 80;

    @Mixin
    private final Rounds rounds = new Rounds(3);

    public static void main(String[] arguments) {
        Sample.run(new RelayBenchmark(), arguments);
    }

    @Override
    public Integer call() {
        PostgresBinaries binaries = PostgresBinaries.newest();
        PostgresCourse course = new PostgresCourse(binaries, PostgresCourse.Link.PLAIN);
        PostgresDatabase source = course.newSource("source");
        Workload workload = Orders.bulk(Dialect.POSTGRES, new Size(percent));
        workload.createTables(source);
        long rows = workload.writeBacklog(source, 0);
        String lastLoaded = source.text("SELECT max(id) FROM orders");

        Installation tailrace = Installation.start();
        List<Way> ways = define(tailrace.product(), course, source);
        List<Way> order = new ArrayList<>(ways);
        for (int round = 0; round <= rounds.count(); round++) {
            source.execute("DELETE FROM orders WHERE id > " + lastLoaded);
            course.rest(source);
            for (Way way : order) {
                way.loads.add(time(tailrace, way, round == 0 ? Routes.START_PIPELINE : Routes.RELOAD_PIPELINE, rows));
            }
            long changes = workload.writeBacklog(source, 1);
            for (Way way : order) {
                source.execute("CHECKPOINT");
                way.streams.add(time(tailrace, way, Routes.START_PIPELINE, changes));
                List<String> differences = course.differences(source, way.target, "");
                if (!differences.isEmpty()) {
                    throw new IllegalStateException("After the " + way.name + " pipeline: " + differences);
                }
            }
            Collections.reverse(order);
        }

        Printing.print(
                "A load of %,d rows, then %s. PostgreSQL %d, %d processors, %d ms of round trip%n",
                rows,
                workload.describe(),
                binaries.version(),
                Runtime.getRuntime().availableProcessors(),
                roundTripMillis);
        print("load", ways, Way::loads);
        print("stream", ways, Way::streams);
        return 0;
    }

    /** The direct one comes first. */
    private List<Way> define(Product product, PostgresCourse course, PostgresDatabase source) {
        int relayPort = Machine.freePort();
        product.startApplyAgent(FAR, relayPort);
        PostgresDatabase distant = course.newTarget("direct");
        Way direct = new Way("direct", distant, link(distant.port()));
        Way relayed = new Way("relayed", course.newTarget("relayed"), link(relayPort));
        product.cli("agent", "relay", FAR, "--address", Machine.LOOPBACK + ":" + relayed.link.port())
                .succeeded();
        product.definePipeline(
                direct.name, Installation.AGENT, source, distant.at(Machine.LOOPBACK, direct.link.port()), "public.*");
        product.definePipeline(
                relayed.name, FAR, source, Map.of("agent", Installation.AGENT), relayed.target, "public.*");
        List<Way> ways = List.of(direct, relayed);
        ways.forEach(way -> product.cli("pipeline", "prepare", way.name).succeeded());
        return ways;
    }

    private TcpProxy link(int port) {
        TcpProxy link = TcpProxy.to(port);
        link.delay(Duration.ofMillis(roundTripMillis).dividedBy(2));
        return link;
    }

    /** From the command, with its plan, until the pipeline has caught up. It is left paused. */
    private static Round time(Installation tailrace, Way way, Route<StartRequest, StartResult> command, long rows) {
        long bytes = way.link.bytesCarried();
        long start = System.nanoTime();
        tailrace.api().call(command, way.name, new StartRequest(true));
        tailrace.awaitCaughtUp(way.name);
        Round round =
                new Round(rows * 1e9 / (System.nanoTime() - start), (double) (way.link.bytesCarried() - bytes) / rows);
        tailrace.api().call(Routes.PAUSE_PIPELINE, way.name, new HaltRequest(false));
        return round;
    }

    private static void print(String phase, List<Way> ways, Function<Way, List<Round>> roundsOf) {
        Round direct = median(roundsOf.apply(ways.get(0)));
        for (Way way : ways) {
            Round own = median(roundsOf.apply(way));
            Printing.print(
                    "%-7s %-8s %,9.0f rows/s  %.2f  %6.1f bytes a row on the link  %.2f",
                    phase,
                    way.name,
                    own.rowsPerSecond,
                    own.rowsPerSecond / direct.rowsPerSecond,
                    own.bytesPerRow,
                    own.bytesPerRow / direct.bytesPerRow);
        }
    }

    /** The first round only warms up. */
    private static Round median(List<Round> all) {
        return new Round(
                Printing.percentile(
                        all.stream().skip(1).map(Round::rowsPerSecond).toList(), 50),
                Printing.percentile(all.stream().skip(1).map(Round::bytesPerRow).toList(), 50));
    }
}
