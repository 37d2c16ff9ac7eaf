package dev.tailrace.samples.benchmark;

import java.util.List;
import java.util.Locale;

/** For benchmarks that print a few lines of their own. */
final class Printing {
    private Printing() {}

    static double percentile(List<Double> values, int percent) {
        return values.stream().sorted().toList().get(values.size() * percent / 100);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
