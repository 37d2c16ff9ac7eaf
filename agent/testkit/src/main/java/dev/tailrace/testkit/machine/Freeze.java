package dev.tailrace.testkit.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * Holds a process and its children under SIGSTOP until it is closed. A shell sends the signals and thaws them when its input
 * ends, so they go on even when this JVM is killed. Windows has no such signal.
 */
public final class Freeze implements AutoCloseable {
    /** A child may end between its listing and its signal, so the signal's failure is none of ours. */
    private static final String SCRIPT = """
            trap '' HUP INT PIPE QUIT TERM
            frozen=
            while read -r ids; do kill -s STOP $ids; frozen="$ids $frozen"; echo; done
            kill -s CONT $frozen""";

    private final Process shell;
    private final Cleanup cleanup;

    private Freeze(Process shell) {
        this.shell = shell;
        cleanup = Cleanup.of(this::thaw);
    }

    public static Freeze of(ProcessHandle process) {
        Freeze freeze = new Freeze(Processes.shell(SCRIPT));
        try {
            // The parent goes first, so that it can start no child that the list lacks.
            freeze.stop(List.of(process));
            freeze.stop(process.descendants().toList());
            return freeze;
        } catch (IOException e) {
            freeze.close();
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        cleanup.close();
    }

    private void stop(List<ProcessHandle> processes) throws IOException {
        if (processes.isEmpty()) {
            return;
        }
        String ids =
                processes.stream().map(member -> Long.toString(member.pid())).collect(joining(" ", "", "\n"));
        shell.getOutputStream().write(ids.getBytes(UTF_8));
        shell.getOutputStream().flush();
        if (shell.getInputStream().read() < 0) {
            throw new EOFException("The shell that sends signals has ended.");
        }
    }

    private void thaw() {
        try {
            shell.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Waiting.until("the thaw", () -> !shell.isAlive());
    }
}
