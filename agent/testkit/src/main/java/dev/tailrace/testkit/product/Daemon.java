package dev.tailrace.testkit.product;

import dev.tailrace.testkit.machine.Cleanup;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Processes;
import dev.tailrace.testkit.machine.Tether;
import dev.tailrace.testkit.machine.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;

/** A long-running program of the product. All that it writes, over all its runs, goes to one log file. */
public final class Daemon implements AutoCloseable {
    private final ProcessBuilder again;
    private final Path folder;
    private final Path logFile;
    private final Cleanup cleanup;
    private volatile Process process;

    Daemon(ProcessBuilder first, ProcessBuilder again, Path folder, Path logFile) {
        this.again = again;
        this.folder = folder;
        this.logFile = logFile;
        process = launch(first, logFile);
        cleanup = Cleanup.of(this::kill);
    }

    /** Its data folder. */
    public Path folder() {
        return folder;
    }

    public Path logFile() {
        return logFile;
    }

    public String log() {
        return Machine.read(logFile);
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Waits for it to end by itself, and gives its exit code. */
    public int awaitExit() {
        Waiting.until(() -> "the end of " + this, () -> !isAlive());
        return process.exitValue();
    }

    /** SIGKILL. Returns once it is gone. */
    public void kill() {
        Processes.kill(process());
        awaitExit();
    }

    /** SIGTERM, which Windows lacks, so there it kills. Returns once it is gone. */
    public void stop() {
        if (Machine.WINDOWS) {
            kill();
        } else {
            process.destroy();
            awaitExit();
        }
    }

    /** Starts it again on its data folder, without waiting for it to be ready. */
    public void start() {
        if (isAlive()) {
            throw new IllegalStateException("It is still running: " + again.command());
        }
        process = launch(again, logFile);
    }

    /** Waits for a condition, and fails at once, with the log, when the program ends first. */
    public void await(String what, BooleanSupplier condition) {
        Waiting.until(() -> what + " from " + this, () -> {
            if (!isAlive()) {
                throw new IllegalStateException("Exited with " + process.exitValue() + " before " + what + ": " + this);
            }
            return condition.getAsBoolean();
        });
    }

    @Override
    public void close() {
        cleanup.close();
    }

    @Override
    public String toString() {
        return String.join(" ", again.command()) + "\n" + log();
    }

    private static Process launch(ProcessBuilder command, Path logFile) {
        try {
            Process process = command.redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile.toFile()))
                    .start();
            Tether.tie(process.toHandle());
            process.getOutputStream().close();
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
