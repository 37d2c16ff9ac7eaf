package dev.tailrace.samples.benchmark.races;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What groups of processes use from now on. On Linux that includes children that have ended, and the peak of each group's first
 * process; elsewhere it has neither.
 */
public final class Meter {
    private static final double TICKS_PER_SECOND = 100;

    private final Map<String, ProcessHandle> groups;
    private final Map<String, Double> before;

    /** Each group is a process and its children. */
    public Meter(Map<String, ProcessHandle> groups) {
        this.groups = new TreeMap<>(groups);
        before = used();
    }

    public Map<String, Double> cpuSeconds() {
        Map<String, Double> seconds = used();
        seconds.replaceAll((name, now) -> Math.max(0, now - requireNonNull(before.get(name))));
        return seconds;
    }

    /** The most resident memory that each has had since it started. */
    public static Map<String, Double> peakMegabytes(Map<String, ProcessHandle> processes) {
        Map<String, Double> peaks = new TreeMap<>();
        processes.forEach((name, process) -> procFile(process, "status").stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith("VmHWM:"))
                .forEach(line -> peaks.put(name, Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6)));
        return peaks;
    }

    private Map<String, Double> used() {
        Map<String, Double> seconds = new TreeMap<>();
        groups.forEach((name, parent) -> seconds.put(
                name,
                Stream.concat(Stream.of(parent), parent.descendants())
                        .mapToDouble(Meter::used)
                        .sum()));
        return seconds;
    }

    /** After its name in brackets, the 12th to 15th fields are the user and system time of a process and of its ended children. */
    private static double used(ProcessHandle process) {
        return procFile(process, "stat")
                .map(stat -> Stream.of(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1))
                                .skip(11)
                                .limit(4)
                                .mapToLong(Long::parseLong)
                                .sum()
                        / TICKS_PER_SECOND)
                .orElseGet(() ->
                        process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3);
    }

    private static Optional<String> procFile(ProcessHandle process, String name) {
        try {
            return Optional.of(Files.readString(Path.of("/proc", Long.toString(process.pid()), name)));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
