package dev.tailrace.samples.benchmark.peers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.testkit.machine.Cleanup;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Processes;
import dev.tailrace.testkit.machine.Tether;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The program in {@code samples/debezium}, whose {@code Main} describes the commands. It ends with this JVM. */
final class DebeziumProcess {
    private static final long LIMIT_MINUTES = 10;

    private final Process process;
    private final Path folder;
    private final PrintWriter commands;
    private final CompletableFuture<Void> failed = new CompletableFuture<>();
    private volatile CompletableFuture<Void> answered = new CompletableFuture<>();

    private DebeziumProcess(Process process, Path folder) {
        this.process = process;
        this.folder = folder;
        commands = new PrintWriter(process.outputWriter(UTF_8), true);
    }

    /** With Kafka Connect's default heap, and the collector that is meant for throughput. Its log, of errors alone, joins ours. */
    static DebeziumProcess start() {
        Path built =
                Path.of(requireNonNull(System.getProperty("tailrace.debezium"), "Run the sample through its script."));
        Path folder = Machine.temporaryFolder("tailrace-debezium-");
        Cleanup.of(() -> Machine.delete(folder));
        Process process;
        try {
            process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xms256m",
                            "-Xmx2g",
                            "-XX:+UseParallelGC",
                            "-cp",
                            built.resolve("tailrace-debezium.jar") + File.pathSeparator + built.resolve("lib")
                                    + File.separator + "*",
                            "dev.tailrace.samples.debezium.Main")
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start Debezium: " + e.getMessage(), e);
        }
        Cleanup.of(() -> Processes.kill(process.toHandle()));
        Tether.tie(process.toHandle());
        DebeziumProcess started = new DebeziumProcess(process, folder);
        Thread listener = new Thread(started::listen, "debezium");
        listener.setDaemon(true);
        listener.start();
        return started;
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    Path newOffsetsFile() {
        return folder.resolve(UUID.randomUUID() + ".offsets");
    }

    /** Returns once the command is done. If the process has failed, now or earlier, it throws with the cause. */
    synchronized void ask(List<String> words) {
        answered = new CompletableFuture<>();
        commands.println(
                words.stream().map(word -> URLEncoder.encode(word, UTF_8)).collect(joining(" ")));
        String what = "Debezium could not " + words.get(0) + ": ";
        try {
            CompletableFuture.anyOf(failed, answered).get(LIMIT_MINUTES, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            throw new IllegalStateException(what + requireNonNull(e.getCause()).getMessage(), e);
        } catch (TimeoutException e) {
            Processes.kill(handle());
            throw new IllegalStateException(what + "it gave no answer in " + LIMIT_MINUTES + " minutes.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(what + "the wait was interrupted.", e);
        }
    }

    /** Besides answers, the output may hold the JVM's own warnings. Its last line is the cause of a failure. */
    private void listen() {
        String cause = "its process has ended.";
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.equals("ok")) {
                    answered.complete(null);
                } else {
                    cause = line;
                }
            }
        } catch (IOException e) {
            cause = e.toString();
        }
        failed.completeExceptionally(new IllegalStateException(cause));
    }
}
