package dev.tailrace.samples.benchmark.results;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A measure, beside what the project holds itself to. */
public record Figure(
        String measure, double value, Unit unit, @Nullable Bar bar) {
    public enum Unit {
        TIMES("%.2f×"),
        MILLISECONDS("%.1f ms"),
        SECONDS("%.2f s"),
        MEGABYTES("%.0f MB"),
        PERCENT("%.1f %%");

        private final String format;

        Unit(String format) {
            this.format = format;
        }

        String text(double value) {
            return String.format(Locale.ROOT, format, value);
        }
    }

    /** Whether more is better follows from which of the two is larger. */
    public record Bar(double floor, double goal) {
        String judge(double value) {
            double sign = Math.signum(goal - floor);
            if (sign * value >= sign * goal) {
                return "goal met";
            }
            return sign * value >= sign * floor ? "floor met" : "floor missed";
        }
    }
}
