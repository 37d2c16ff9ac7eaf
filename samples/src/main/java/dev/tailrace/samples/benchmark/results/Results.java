package dev.tailrace.samples.benchmark.results;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that one run has measured so far. */
public final class Results {
    final String machine;
    final List<Heat> heats = new ArrayList<>();
    final List<Figure> figures = new ArrayList<>();

    public Results(String machine) {
        this.machine = machine;
    }

    public void add(Heat heat) {
        heats.add(heat);
    }

    public void add(String measure, double value, Figure.Unit unit, Figure.@Nullable Bar bar) {
        figures.add(new Figure(measure, value, unit, bar));
    }
}
