package dev.tailrace.samples.benchmark.results;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** One peer's way through one backlog, with what each process used. */
public record Lap(
        String peer, long changes, double seconds, Map<String, Double> cpuSeconds, Map<String, Double> peakMegabytes) {
    public double changesPerSecond() {
        return changes / seconds;
    }

    /** The median of each time by itself, and the last peaks, over laps by one peer of backlogs of one size. */
    public static Lap median(List<Lap> laps) {
        Lap last = laps.get(laps.size() - 1);
        Map<String, Double> cpu = new TreeMap<>(last.cpuSeconds);
        cpu.replaceAll((name, any) -> median(laps, lap -> requireNonNull(lap.cpuSeconds.get(name))));
        return new Lap(last.peer, last.changes, median(laps, Lap::seconds), cpu, last.peakMegabytes);
    }

    private static double median(List<Lap> laps, ToDoubleFunction<Lap> figure) {
        return new Samples(laps.stream().mapToDouble(figure)).median();
    }
}
