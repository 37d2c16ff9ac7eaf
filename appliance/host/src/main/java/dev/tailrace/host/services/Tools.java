package dev.tailrace.host.services;

import dev.tailrace.api.faults.HostFault;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The system's own commands. */
@FunctionalInterface
interface Tools {
    Tools SYSTEM = command -> {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), Charset.defaultCharset());
            return new Outcome(process.waitFor(), output.strip());
        } catch (IOException e) {
            return new Outcome(-1, "it cannot be started");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new Outcome(-1, "it was interrupted");
        }
    };

    record Outcome(int exit, String output) {}

    Outcome run(List<String> command);

    default boolean succeeds(String... command) {
        return run(List.of(command)).exit() == 0;
    }

    default void require(String... command) {
        require(List.of(command));
    }

    default void require(List<String> command) {
        Outcome outcome = run(command);
        if (outcome.exit() != 0) {
            throw HostFault.SERVICE_NOT_CHANGED.exception(command.get(0) + " failed with " + outcome.exit() + " ("
                    + outcome.output().replaceAll("\\s+", " ") + ").");
        }
    }

    /** Gives a service the time to stumble over its settings. */
    default void pause() {
        LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(6));
    }

    /** Returns a sentence for the user, unless the service has ended again. */
    default String confirmStart(String service, String log, BooleanSupplier running) {
        pause();
        if (!running.getAsBoolean()) {
            throw HostFault.SERVICE_NOT_CHANGED.exception(
                    "The service " + service + " was started, and has ended again.",
                    "Its log says why: see " + log + ".");
        }
        return "Started the service " + service + ". For its log, see " + log + ".";
    }
}
