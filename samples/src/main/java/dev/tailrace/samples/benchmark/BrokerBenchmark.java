package dev.tailrace.samples.benchmark;

import static dev.tailrace.samples.benchmark.Printing.percentile;
import static dev.tailrace.samples.benchmark.Printing.print;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.broker.client.BrokerDialer;
import dev.tailrace.client.enrolment.Identity;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.samples.stage.Sample;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.testkit.machine.Cleanup;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32C;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The entry point of {@code samples/broker-benchmark}. */
@Command(
        name = "broker-benchmark",
        sortOptions = false,
        showDefaultValues = true,
        description =
                "Times the packaged broker, with its default heap, as an agent's client reads a file through it on loopback.")
public final class BrokerBenchmark implements Callable<Integer> {
    private static final int MEGABYTE = 1_000_000;

    private static final Duration APPEND_INTERVAL = Duration.ofMillis(5);

    @Option(
            names = "--megabytes",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "The size of the file.")
    private int megabytes = 1_000;

    @Mixin
    private final Rounds rounds = new Rounds(5);

    @Option(
            names = "--seconds",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "How long to append to the file, and then to leave it idle.")
    private int seconds = 10;

    public static void main(String[] arguments) {
        // The client's log has nowhere to go here, and SLF4J would say so.
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        Sample.run(new BrokerBenchmark(), arguments);
    }

    @Override
    public Integer call() throws Exception {
        Path folder = Machine.temporaryFolder("tailrace-sample-");
        Cleanup.of(() -> Machine.delete(folder));
        Path log = Files.createDirectory(folder.resolve("served")).resolve("log");
        long checksum = write(log);
        Product product = Product.start(Installation.distribution(), folder);
        Identity agent = product.enrolAgent("reader");
        Daemon broker = product.startBroker("broker", folder.resolve("served"));
        var view = product.broker("broker");
        BrokerLink.Pinned link = new BrokerLink.Pinned(
                "broker", view.path("listen").asText(), view.path("fingerprint").asText());
        print(
                "%,d MB over %s, Java %s, %s, %d processors",
                megabytes,
                view.path("tls").asText(),
                System.getProperty("java.version"),
                System.getProperty("os.name"),
                Runtime.getRuntime().availableProcessors());
        try (LogFiles files = new BrokerDialer(agent.credentials()).files(link)) {
            List<Double> rates = new ArrayList<>();
            for (int round = 0; round <= rounds.count(); round++) {
                double rate = read(files, log, checksum);
                print("%-8s %,6.0f MB/s", round == 0 ? "warm-up" : round, rate);
                if (round > 0) {
                    rates.add(rate);
                }
            }
            print("%-8s %,6.0f MB/s, with the file's checksum in every round", "median", percentile(rates, 50));
            try (LogFiles.Tail tail = open(files, log, Files.size(log))) {
                List<Double> delays = delays(tail, log);
                print(
                        "From append to read: median %.2f ms, 99th percentile %.2f ms",
                        percentile(delays, 50), percentile(delays, 99));
                print("Broker's CPU with one idle tail: %.1f %% of a core", 100 * idleShare(tail, broker.process()));
            }
        }
        return 0;
    }

    private long write(Path log) throws IOException {
        CRC32C checksum = new CRC32C();
        byte[] block = new byte[MEGABYTE];
        SplittableRandom random = new SplittableRandom(1);
        try (OutputStream out = Files.newOutputStream(log)) {
            for (int i = 0; i < megabytes; i++) {
                random.nextBytes(block);
                checksum.update(block);
                out.write(block);
            }
        }
        return checksum.getValue();
    }

    /** In MB/s, from before the connection is made. */
    private double read(LogFiles files, Path log, long expected) {
        CRC32C checksum = new CRC32C();
        byte[] buffer = new byte[1 << 16];
        long start = System.nanoTime();
        try (LogFiles.Tail tail = open(files, log, 0)) {
            for (int count; (count = tail.read(buffer, 0, buffer.length, 0)) > 0; ) {
                checksum.update(buffer, 0, count);
            }
        }
        double elapsed = (System.nanoTime() - start) / 1e9;
        if (checksum.getValue() != expected) {
            throw new IllegalStateException("What was read is not the file.");
        }
        return megabytes / elapsed;
    }

    /** In milliseconds. Each append holds the time at which it was made. */
    private List<Double> delays(LogFiles.Tail tail, Path log) {
        long appends = Duration.ofSeconds(seconds).dividedBy(APPEND_INTERVAL);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            try (OutputStream out = Files.newOutputStream(log, StandardOpenOption.APPEND)) {
                for (long i = 0; i < appends; i++) {
                    Waiting.sleep(APPEND_INTERVAL);
                    out.write(ByteBuffer.allocate(Long.BYTES)
                            .putLong(System.nanoTime())
                            .array());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        List<Double> delays = new ArrayList<>();
        byte[] stamp = new byte[Long.BYTES];
        for (int filled = 0; delays.size() < appends && !writer.isCompletedExceptionally(); filled %= stamp.length) {
            filled += tail.read(stamp, filled, stamp.length - filled, 1_000);
            if (filled == stamp.length) {
                delays.add((System.nanoTime() - ByteBuffer.wrap(stamp).getLong()) / 1e6);
            }
        }
        writer.join();
        return delays;
    }

    private double idleShare(LogFiles.Tail tail, ProcessHandle broker) {
        int millis = Math.toIntExact(TimeUnit.SECONDS.toMillis(seconds));
        // The broker first slows its polling down.
        int arrived = tail.read(new byte[1], 0, 1, millis / 3);
        Duration before = broker.info().totalCpuDuration().orElseThrow();
        if (arrived + tail.read(new byte[1], 0, 1, millis) > 0) {
            throw new IllegalStateException("More was read than was written.");
        }
        return broker.info().totalCpuDuration().orElseThrow().minus(before).toMillis() / (double) millis;
    }

    private static LogFiles.Tail open(LogFiles files, Path log, long offset) {
        return files.open(String.valueOf(log.getParent()), String.valueOf(log.getFileName()), offset);
    }
}
