package dev.tailrace.engine.simulation.time;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** What happened in one world, in order. */
public final class Trace {
    private static final int KEPT = 20_000;

    private record Line(long nanos, String thread, String text) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%11.6f  %-28s %s", nanos / 1e9, thread, text);
        }
    }

    private final Deque<Line> lines = new ArrayDeque<>();
    private final Set<Hazard> hazards = EnumSet.noneOf(Hazard.class);
    private long digest;

    /** Differs between two runs that differ in any line, or in any choice of a thread. */
    public long digest() {
        return digest;
    }

    public Set<Hazard> hazards() {
        return hazards;
    }

    public String tail(int count) {
        return lines.stream()
                .skip(Math.max(0, lines.size() - count))
                .map(Line::toString)
                .collect(joining("\n"));
    }

    void add(long nanos, String thread, String text) {
        if (lines.size() == KEPT) {
            lines.removeFirst();
        }
        lines.add(new Line(nanos, thread, text));
        mix(nanos, text);
    }

    void mix(long nanos, String text) {
        digest = (digest * 1_000_003 + nanos) * 1_000_003 + text.hashCode();
    }
}
