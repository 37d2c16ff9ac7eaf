package dev.tailrace.samples.benchmark.workloads;

import java.util.Locale;

/** Scales every count of rows and transactions. */
public record Size(int percent) {
    public static final Size FULL = new Size(100);

    public long of(long atFullSize) {
        return Math.max(1, atFullSize * percent / 100);
    }

    static String text(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }
}
