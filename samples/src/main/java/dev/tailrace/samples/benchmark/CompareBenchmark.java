package dev.tailrace.samples.benchmark;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.CompareRoutes;
import dev.tailrace.api.compares.CompareRequest;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.samples.benchmark.races.PostgresCourse;
import dev.tailrace.samples.benchmark.workloads.Dialect;
import dev.tailrace.samples.benchmark.workloads.Oltp;
import dev.tailrace.samples.benchmark.workloads.Workload;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.samples.stage.Polling;
import dev.tailrace.samples.stage.Sample;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresBinaries;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.sql.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The entry point of {@code samples/compare-benchmark}. */
@Command(
        name = "compare-benchmark",
        sortOptions = false,
        showDefaultValues = true,
        description =
                "Times the packaged Tailrace's compare of two PostgreSQL servers, beside a checksum of each side by plain SQL.")
public final class CompareBenchmark implements Callable<Integer> {
    private static final String PIPELINE = "benchmark";
    private static final String CHECKSUM = "SELECT sum(hashtextextended(a::text, 0)) FROM pgbench_accounts a";

    @Option(
            names = "--scale",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "The size of the tables, in 100,000 rows.")
    private int scale = 30;

    @Mixin
    private final Rounds rounds = new Rounds(3);

    public static void main(String[] arguments) {
        Sample.run(new CompareBenchmark(), arguments);
    }

    @Override
    public Integer call() {
        PostgresBinaries binaries = PostgresBinaries.newest();
        PostgresCourse course = new PostgresCourse(binaries, PostgresCourse.Link.PLAIN);
        PostgresDatabase source = course.newSource("source");
        PostgresDatabase target = course.newTarget("target");
        Workload workload = new Oltp(Dialect.POSTGRES, scale, 100);
        workload.createTables(source);
        workload.fill(source);
        Installation tailrace = Installation.start();
        tailrace.product().definePipeline(PIPELINE, Installation.AGENT, source, target, "public.*");
        tailrace.product().prepareAndStart(PIPELINE);
        tailrace.product().awaitCaughtUp(PIPELINE, Polling.LIMIT);
        List<PostgresDatabase> sides = List.of(source, target);
        sides.forEach(side -> side.execute("VACUUM ANALYZE", "CHECKPOINT"));
        long rows = source.number("SELECT count(*) FROM pgbench_accounts");
        System.out.printf(
                Locale.ROOT,
                "pgbench's schema at scale %d, PostgreSQL %d, %d processors, all on loopback%n%n",
                scale,
                binaries.version(),
                Runtime.getRuntime().availableProcessors());

        double plain = median(() -> rows / seconds(() -> sides.parallelStream().forEach(side -> side.text(CHECKSUM))));
        print("a checksum by SQL", plain, plain);
        print("equal, idle", median(() -> compare(tailrace, 0)), plain);
        try (Traffic traffic = new Traffic(source, (session, step) -> {
            workload.writeBacklog(session, Math.toIntExact(step));
            Waiting.sleep(Duration.ofMillis(100));
        })) {
            traffic.awaitSteps(1);
            print("equal, under traffic", median(() -> compare(tailrace, 0)), plain);
        }
        tailrace.product().awaitCaughtUp(PIPELINE, Polling.LIMIT);
        target.execute("UPDATE pgbench_accounts SET filler = 'drift' WHERE aid = 1");
        print("one row differs", median(() -> compare(tailrace, 1)), plain);
        return 0;
    }

    /** In rows a second, by the compare's own times. */
    private static double compare(Installation tailrace, long differing) {
        CompareRun begun = tailrace.api().call(CompareRoutes.START, PIPELINE, new CompareRequest(List.of()));
        Supplier<CompareRun> latest = () ->
                tailrace.api().callFor(CompareRoutes.LIST, PIPELINE).compares().get(0);
        Polling.seldom("compare " + begun.id(), () -> latest.get().finishedAt() != null);
        CompareRun run = latest.get();
        if (run.state() != (differing == 0 ? CompareRun.State.EQUAL : CompareRun.State.DIFFERENT)
                || run.drift().total() != differing) {
            throw new IllegalStateException("The compare is wrong: " + run);
        }
        return run.rows()
                * 1e9
                / Duration.between(run.startedAt(), requireNonNull(run.finishedAt()))
                        .toNanos();
    }

    private double median(DoubleSupplier round) {
        return IntStream.rangeClosed(0, rounds.count())
                .mapToDouble(any -> round.getAsDouble())
                .skip(1)
                .sorted()
                .toArray()[rounds.count() / 2];
    }

    private static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    private static void print(String what, double rate, double plain) {
        System.out.printf(Locale.ROOT, "%-22s %,11.0f rows/s  %.2f%n", what, rate, rate / plain);
    }
}
