package dev.tailrace.samples.benchmark.results;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Results as Markdown, which reads well in a terminal too. */
public final class Tables {
    private Tables() {}

    public static String of(Results results) {
        return results.machine + "\n\n" + (results.heats.isEmpty() ? "" : heats(results.heats) + "\n")
                + figures(results.figures);
    }

    /** One line, for while the run goes on. */
    public static String of(String round, Lap lap) {
        return String.format(
                Locale.ROOT,
                "%-17s %-12s %7.3f s %,10.0f/s  %s",
                round,
                lap.peer(),
                lap.seconds(),
                lap.changesPerSecond(),
                list(lap.cpuSeconds(), "%s %.2f"));
    }

    private static String heats(List<Heat> heats) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Workload", "Peer", "Seconds", "Changes/s", "CPU seconds", "Peak MB so far"));
        for (Heat heat : heats) {
            for (Lap lap : heat.laps()) {
                rows.add(List.of(
                        lap.equals(heat.tailrace()) ? heat.title() : "",
                        lap.peer(),
                        String.format(Locale.ROOT, "%.2f", lap.seconds()),
                        String.format(Locale.ROOT, "%,.0f", lap.changesPerSecond()),
                        list(lap.cpuSeconds(), "%s %.2f"),
                        list(lap.peakMegabytes(), "%s %.0f")));
            }
        }
        return heats.stream()
                        .map(heat -> "- " + heat.workload() + ": " + heat.description() + "\n")
                        .distinct()
                        .collect(joining())
                + "\n" + table(rows);
    }

    private static String figures(List<Figure> figures) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Measure", "Figure", "Floor", "Goal", "Verdict"));
        for (Figure figure : figures) {
            Figure.Bar bar = figure.bar();
            Figure.Unit unit = figure.unit();
            String value = unit.text(figure.value());
            rows.add(
                    bar == null
                            ? List.of(figure.measure(), value, "", "", "")
                            : List.of(
                                    figure.measure(),
                                    value,
                                    unit.text(bar.floor()),
                                    unit.text(bar.goal()),
                                    bar.judge(figure.value())));
        }
        return table(rows);
    }

    private static String list(Map<String, Double> byProcess, String format) {
        return byProcess.entrySet().stream()
                .map(each -> String.format(Locale.ROOT, format, each.getKey(), each.getValue()))
                .collect(joining(", "));
    }

    private static String table(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        Arrays.setAll(
                widths,
                column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow());
        List<List<String>> ruled = new ArrayList<>(rows);
        ruled.add(1, IntStream.of(widths).mapToObj("-"::repeat).toList());
        return ruled.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> row.get(column)
                                + " ".repeat(widths[column] - row.get(column).length()))
                        .collect(joining(" | ", "| ", " |\n")))
                .collect(joining());
    }
}
