package dev.tailrace.samples.benchmark;

import java.util.Locale;

/** What can be run by itself, in the order of a whole run. */
enum Part {
    OLTP,
    BULK,
    SPREAD,
    LOAD,
    DELETES,
    INDEXES,
    LARGE,
    TABLES,
    GROWTH,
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
