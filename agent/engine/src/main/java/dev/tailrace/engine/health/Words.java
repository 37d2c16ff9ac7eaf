package dev.tailrace.engine.health;

/** Amounts as a sentence has them. */
final class Words {
    private Words() {}

    static String time(long millis) {
        long seconds = millis / 1000;
        if (seconds < 120) {
            return seconds + (seconds == 1 ? " second" : " seconds");
        }
        return seconds < 7200 ? seconds / 60 + " minutes" : seconds / 3600 + " hours";
    }

    static String size(long bytes) {
        return bytes < 10L << 30 ? (bytes >> 20) + " MiB" : (bytes >> 30) + " GiB";
    }
}
