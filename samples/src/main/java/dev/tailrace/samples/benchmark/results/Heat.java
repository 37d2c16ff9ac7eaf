package dev.tailrace.samples.benchmark.results;

import java.util.List;

/**
 * One workload on one pair of servers.
 *
 * @param laps each peer's medians. Tailrace's come first, and then those of the database's own replication
 */
public record Heat(String course, String workload, String description, List<Lap> laps) {
    public String title() {
        return workload + ", " + course;
    }

    public Lap tailrace() {
        return laps.get(0);
    }

    /** Of the database's own replication. */
    public Lap own() {
        return laps.get(1);
    }

    /** How many times as fast as another Tailrace was. */
    public double ratioTo(Lap other) {
        return tailrace().changesPerSecond() / other.changesPerSecond();
    }
}
