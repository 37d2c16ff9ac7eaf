package dev.tailrace.samples.benchmark;

import static java.util.stream.Collectors.joining;

import dev.tailrace.samples.stage.Sample;
import dev.tailrace.testkit.postgres.PostgresBinaries;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The entry point of {@code samples/benchmark}. */
@Command(
        name = "benchmark",
        sortOptions = false,
        showDefaultValues = true,
        description =
                "Times the packaged Tailrace and a binary PostgreSQL subscription as each drains the same backlog. Compare figures only within one run, on a machine that does nothing else.")
public final class Benchmark implements Callable<Integer> {
    enum WorkloadName {
        OLTP
    }

    @Option(names = "--workload", paramLabel = "NAME", description = "One of ${COMPLETION-CANDIDATES}.")
    private WorkloadName workloadName = WorkloadName.OLTP;

    @Option(
            names = "--scale",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "The size of the tables, in 100,000 rows.")
    private int scale = 10;

    @Option(
            names = "--transactions",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "The size of each backlog.")
    private int transactions = 50_000;

    @Mixin
    private final Rounds rounds = new Rounds(3);

    @Option(
            names = "--postgres",
            paramLabel = "VERSION",
            converter = Sample.Positive.class,
            showDefaultValue = picocli.CommandLine.Help.Visibility.NEVER,
            description = "A major version, in place of the newest installed.")
    private @Nullable Integer version;

    public static void main(String[] arguments) {
        Sample.run(new Benchmark(), arguments);
    }

    @Override
    public Integer call() {
        PostgresBinaries binaries = version == null ? PostgresBinaries.newest() : PostgresBinaries.of(version);
        Workload workload = switch (workloadName) {
            case OLTP -> new OltpWorkload(scale, transactions);
        };
        System.out.println(workload.describe());
        System.out.printf(
                Locale.ROOT,
                "PostgreSQL %d, Java %s, %s, %d processors, all on loopback%n",
                binaries.version(),
                System.getProperty("java.version"),
                System.getProperty("os.name"),
                Runtime.getRuntime().availableProcessors());

        System.err.println("Starting the servers, and copying the tables through each peer.");
        Course course = new Course(binaries, workload);
        Peer tailrace = new TailracePeer();
        List<Peer> others = List.of(new SubscriptionPeer());
        List<Peer> peers = Stream.concat(Stream.of(tailrace), others.stream()).toList();
        peers.forEach(course::enter);

        System.out.printf("%n%-8s %-13s %8s %10s  %s%n", "round", "peer", "seconds", "changes/s", "CPU seconds");
        List<Drain> counted = race(course, peers);
        System.out.println();
        peers.forEach(peer -> print("median", median(counted, peer)));
        System.out.println();
        for (Peer other : others) {
            System.out.printf(
                    Locale.ROOT,
                    "Ratio of %s to %s: %.2f%n",
                    tailrace.name(),
                    other.name(),
                    median(counted, tailrace).changesPerSecond()
                            / median(counted, other).changesPerSecond());
        }
        System.out.println("Every target equalled the source after every round.");
        return 0;
    }

    /** The peers take turns to go first, since the first may find the log in a colder cache. */
    private List<Drain> race(Course course, List<Peer> peers) {
        List<Peer> order = new ArrayList<>(peers);
        List<Drain> counted = new ArrayList<>();
        for (int round = 0; round <= rounds.count(); round++) {
            course.writeBacklog();
            for (Peer peer : order) {
                Drain drain = course.drain(peer);
                print(round == 0 ? "warm-up" : Integer.toString(round), drain);
                if (round > 0) {
                    counted.add(drain);
                }
            }
            Collections.rotate(order, 1);
        }
        return counted;
    }

    private static Drain median(List<Drain> drains, Peer peer) {
        return Drain.median(drains.stream()
                .filter(drain -> drain.peer().equals(peer.name()))
                .toList());
    }

    private static void print(String round, Drain drain) {
        String cpu = drain.cpuSeconds().entrySet().stream()
                .map(used -> String.format(Locale.ROOT, "%s %.2f", used.getKey(), used.getValue()))
                .collect(joining(", "));
        System.out.printf(
                Locale.ROOT,
                "%-8s %-13s %8.3f %,10.0f  %s%n",
                round,
                drain.peer(),
                drain.seconds(),
                drain.changesPerSecond(),
                cpu);
    }
}
