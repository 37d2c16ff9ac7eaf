package dev.tailrace.engine.twoway;

import dev.tailrace.engine.threads.Scheduler;

/** Numbers one scribe's beacons, and knows them again in the log. One thread uses it at a time. */
final class Beacons {
    /** Tells them from those of every earlier scribe, which say nothing. */
    private final String series;

    private long lit;
    private long read;

    Beacons(Scheduler scheduler) {
        series = Long.toHexString(scheduler.now().toEpochMilli()) + Long.toHexString(scheduler.nanos()) + "-";
    }

    Postmark next() {
        return new Postmark(Postmark.Kind.BEACON, series + ++lit);
    }

    /** The number of the last. */
    long lit() {
        return lit;
    }

    void hear(String detail) {
        String number = detail.startsWith(series) ? detail.substring(series.length()) : "";
        if (number.matches("[0-9]{1,18}")) {
            read = Math.min(lit, Math.max(read, Long.parseLong(number)));
        }
    }

    /** The number of the last that was heard. */
    long read() {
        return read;
    }
}
