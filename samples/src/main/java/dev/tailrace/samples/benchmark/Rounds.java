package dev.tailrace.samples.benchmark;

import dev.tailrace.samples.stage.Sample;
import picocli.CommandLine.Option;

/** How often a benchmark measures. */
final class Rounds {
    @Option(
            names = "--rounds",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "Rounds that count, after one to warm up.")
    private int count;

    Rounds(int byDefault) {
        count = byDefault;
    }

    int count() {
        return count;
    }
}
