package dev.tailrace.samples.faults;

import dev.tailrace.samples.faults.Strike.Kind;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * The faults that a seed stands for. They are dealt from decks, so that no kind and no victim is left to luck, and a longer
 * schedule begins as a shorter one does.
 */
final class Schedule {
    /** The length of the first deck, which kills and freezes each part and has each way to lose a connection. */
    static final int OPENING = 12;

    private static final List<Victim> SOURCES = List.of(Victim.POSTGRES_SOURCE, Victim.MYSQL_SOURCE);
    private static final List<Victim> TARGETS = List.of(Victim.POSTGRES_TARGET, Victim.MYSQL_TARGET);
    private static final List<Victim> DATABASES =
            Stream.concat(SOURCES.stream(), TARGETS.stream()).toList();
    private static final List<Victim> DIALLED =
            Stream.concat(Stream.of(Victim.APPLIANCE), DATABASES.stream()).toList();
    private static final Duration LONG_FREEZE = Duration.ofSeconds(25);

    /**
     * Faults that overlap, each with a victim of its own.
     *
     * @param largeTransaction whether each source begins a transaction larger than a batch as the round begins
     */
    record Round(List<Strike> strikes, boolean largeTransaction) {}

    private final Random random;
    private final Deque<Strike> deck = new ArrayDeque<>();

    private Schedule(long seed) {
        random = new Random(seed);
    }

    static List<Round> of(long seed, int faults, boolean freezes) {
        return new Schedule(seed).deal(faults, freezes);
    }

    private List<Round> deal(int faults, boolean freezes) {
        List<Round> rounds = new ArrayList<>();
        deck.addAll(opening());
        for (int left = faults; left > 0; ) {
            int size = Math.min(left, rounds.size() % 3 == 2 ? random.nextInt(2, 4) : 1);
            Map<Victim, Strike> strikes = new LinkedHashMap<>();
            while (strikes.size() < size) {
                if (deck.isEmpty()) {
                    deck.addAll(fullDeck());
                }
                Strike next = deck.remove();
                if ((freezes || !next.kind().isFreeze()) && strikes.putIfAbsent(next.victim(), next) != null) {
                    deck.push(next);
                    break;
                }
            }
            rounds.add(new Round(List.copyOf(strikes.values()), rounds.size() % 4 == 3));
            left -= strikes.size();
        }
        return rounds;
    }

    private List<Strike> opening() {
        List<Strike> strikes = new ArrayList<>();
        for (Kind kind : List.of(Kind.KILL, Kind.FREEZE)) {
            for (Victim victim : List.of(Victim.AGENT, Victim.APPLIANCE, any(SOURCES), any(TARGETS))) {
                strikes.add(strike(kind, victim));
            }
        }
        for (Kind kind : List.of(Kind.CUT, Kind.CUT_MID_MESSAGE, Kind.BLACK_HOLE)) {
            strikes.add(strike(kind, any(DATABASES)));
        }
        Collections.shuffle(strikes, random);
        // The first fault always falls in the load.
        strikes.add(0, strike(Kind.KILL, Victim.AGENT));
        return strikes;
    }

    private List<Strike> fullDeck() {
        List<Strike> strikes = new ArrayList<>();
        for (Victim victim : Victim.values()) {
            strikes.addAll(List.of(strike(Kind.KILL, victim), strike(Kind.FREEZE, victim)));
        }
        for (Victim victim : DIALLED) {
            for (Kind kind : List.of(Kind.CUT, Kind.CUT_MID_MESSAGE, Kind.BLACK_HOLE)) {
                strikes.add(strike(kind, victim));
            }
        }
        for (int more = 0; more < 3; more++) {
            strikes.addAll(List.of(strike(Kind.KILL, Victim.AGENT), strike(Kind.CUT_MID_MESSAGE, any(DATABASES))));
        }
        // Each of these takes as long as ten others.
        strikes.add(strike(Kind.LONG_FREEZE, any(List.of(Victim.values()))));
        strikes.add(strike(Kind.SILENT_BLACK_HOLE, any(DIALLED)));
        Collections.shuffle(strikes, random);
        return strikes;
    }

    private Strike strike(Kind kind, Victim victim) {
        Duration length = switch (kind) {
            case KILL -> Duration.ofMillis(random.nextInt(500));
            case FREEZE, BLACK_HOLE, SILENT_BLACK_HOLE -> Duration.ofMillis(random.nextInt(500, 2500));
            case LONG_FREEZE -> LONG_FREEZE;
            case CUT, CUT_MID_MESSAGE -> Duration.ZERO;
        };
        int bytes = random.nextInt(1, victim == Victim.APPLIANCE ? 2_000 : 200_000);
        return new Strike(kind, victim, Duration.ofMillis(random.nextInt(700)), length, bytes);
    }

    private Victim any(List<Victim> victims) {
        return victims.get(random.nextInt(victims.size()));
    }
}
