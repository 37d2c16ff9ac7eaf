package dev.tailrace.samples.benchmark.results;

import java.util.stream.DoubleStream;

/** Measurements of one thing. There is at least one. */
public final class Samples {
    private final double[] sorted;

    public Samples(DoubleStream values) {
        sorted = values.sorted().toArray();
    }

    public double median() {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** The least value that this many in a hundred do not exceed. */
    public double percentile(int percent) {
        return sorted[(int) ((sorted.length * (long) percent + 99) / 100) - 1];
    }
}
