package dev.tailrace.samples.faults;

import static java.util.stream.Collectors.joining;

import dev.tailrace.samples.faults.Schedule.Round;
import dev.tailrace.samples.faults.Strike.Kind;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Tells of each round on standard error as it begins, and counts for the summary. */
final class Tally {
    private final long start = System.nanoTime();
    private final List<Strike> struck = new ArrayList<>();
    private int inTheLoad;
    private int overlapping;
    private Duration slowest = Duration.ZERO;
    private String slowestAfter = "";

    void striking(Round round, boolean loading) {
        int size = round.strikes().size();
        System.err.printf(
                Locale.ROOT,
                "%tT %4d  %s%s%s%n",
                LocalTime.now(ZoneId.systemDefault()),
                struck.size() + 1,
                describe(round),
                round.largeTransaction() ? ", with a large transaction" : "",
                loading ? ", in the load" : "");
        struck.addAll(round.strikes());
        inTheLoad += loading ? size : 0;
        overlapping += size > 1 ? size : 0;
    }

    void recovered(Round round, Duration time) {
        System.err.printf(Locale.ROOT, "%15srecovered in %.1f s%n", "", time.toMillis() / 1000.0);
        if (time.compareTo(slowest) > 0) {
            slowest = time;
            slowestAfter = describe(round);
        }
    }

    void print(List<Flow> flows) {
        System.out.printf("%n%-18s", "");
        List.of(Victim.values()).forEach(victim -> System.out.print("  " + victim));
        System.out.println();
        for (Kind kind : Kind.values()) {
            System.out.printf("%-18s", kind);
            for (Victim victim : Victim.values()) {
                long count = struck.stream()
                        .filter(strike -> strike.kind() == kind && strike.victim() == victim)
                        .count();
                System.out.print(" "
                                .repeat(2
                                        + victim.toString().length()
                                        - Long.toString(count).length())
                        + count);
            }
            System.out.println();
        }
        System.out.println();
        line("Faults", "%,d: %,d in the load, %,d overlapping".formatted(struck.size(), inTheLoad, overlapping));
        line(
                "Commits",
                "%,d acknowledged, %,d of them larger than a batch"
                        .formatted(
                                flows.stream()
                                        .mapToInt(flow ->
                                                flow.writers().acknowledged().size())
                                        .sum(),
                                flows.stream()
                                        .mapToInt(flow -> flow.writers().large())
                                        .sum()));
        line(
                "Reader checks",
                "%,d"
                        .formatted(flows.stream()
                                .flatMap(flow -> flow.copies().stream())
                                .mapToLong(Copy::checks)
                                .sum()));
        if (!slowestAfter.isEmpty()) {
            line("Slowest recovery", "%.1f s, after %s".formatted(slowest.toMillis() / 1000.0, slowestAfter));
        }
        line("Time", Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s");
    }

    static void line(String label, String text) {
        System.out.printf("%-18s%s%n", label, text);
    }

    private static String describe(Round round) {
        return round.strikes().stream().map(Strike::toString).collect(joining(" + "));
    }
}
