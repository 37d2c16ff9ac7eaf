package dev.tailrace.samples.benchmark;

import java.util.Locale;

/** What can be run by itself, in the order of a whole run. */
enum Part {
    /** First, while the agent's peak is of small backlogs alone. */
    GROWTH,
    OLTP,
    BULK,
    SPREAD,
    LOAD,
    DELETES,
    INDEXES,
    LARGE,
    TABLES,
    LATENCY,
    TLS,
    DISTANT,
    MYSQL,
    IDLE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
