package dev.tailrace.testkit.machine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Ends and measures a process that was started here, together with its children. */
public final class Processes {
    private Processes() {}

    /** SIGKILL, or what Windows has for it. Returns once the process is gone. */
    public static void kill(ProcessHandle process) {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        Waiting.until("process " + process.pid() + " to end", () -> !process.isAlive());
    }

    /** SIGKILL to a process and to all its children as if at one instant, so that none sees another end. Returns once all are gone. */
    public static void killAtOnce(ProcessHandle process) {
        List<ProcessHandle> members;
        try (Freeze still = Machine.WINDOWS ? null : Freeze.of(process)) {
            members = Stream.concat(process.descendants(), Stream.of(process)).toList();
            members.forEach(ProcessHandle::destroyForcibly);
        }
        Waiting.until(
                "process " + process.pid() + " and its children to end",
                () -> members.stream().noneMatch(ProcessHandle::isAlive));
    }

    /** The processor time of a process and of its living children. */
    public static Duration cpu(ProcessHandle process) {
        return Stream.concat(Stream.of(process), process.descendants())
                .flatMap(member -> member.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    static Process shell(String script) {
        try {
            return new ProcessBuilder("/bin/sh", "-c", script)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
