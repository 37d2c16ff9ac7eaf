package dev.tailrace.engine.simulation.schedules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.engine.simulation.time.CrashPoint;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Trace;
import dev.tailrace.engine.simulation.time.Violation;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final int SCHEDULES = 2000;
    private static final int TAIL_LINES = 80;
    private static final Long REPLAY = Long.getLong("tailrace.seed");

    @Test
    void everyScheduleKeepsTheInvariantsAndConverges() {
        if (REPLAY != null) {
            System.setProperty("slf4j.provider", PrintedErrors.class.getName());
            Schedule.Outcome outcome = Schedule.run(REPLAY, agent -> {});
            System.out.println(outcome.trace().tail(Integer.MAX_VALUE));
            if (outcome.violation() != null) {
                throw outcome.violation();
            }
            return;
        }
        long first = Long.getLong("tailrace.firstSeed", 1);
        int count = Integer.getInteger("tailrace.schedules", SCHEDULES);
        Tally tally = new Tally();

        LongStream.range(first, first + count).parallel().forEach(seed -> tally.add(Schedule.run(seed, agent -> {})));

        System.out.println(tally.summary(count));
        tally.throwFirstFailure();
        if (count >= SCHEDULES) {
            assertThat(everyHit().filter(hit -> !tally.hits.containsKey(hit)))
                    .as("never hit")
                    .isEmpty();
        }
    }

    @Test
    void aSeedGivesTheSameTraceEveryTime() {
        Set<Long> digests = new HashSet<>();
        for (long seed = 1; seed <= 20; seed++) {
            Trace one = Schedule.run(seed, agent -> {}).trace();
            Trace other = Schedule.run(seed, agent -> {}).trace();

            assertThat(other.tail(Integer.MAX_VALUE)).as("seed " + seed).isEqualTo(one.tail(Integer.MAX_VALUE));
            assertThat(other.digest()).as("seed " + seed).isEqualTo(one.digest());
            digests.add(one.digest());
        }
        assertThat(digests).hasSize(20);
    }

    private static Stream<Object> everyHit() {
        return Stream.concat(CrashPoint.Edge.ALL.stream(), Stream.of(Hazard.values()));
    }

    private static final class Tally {
        /** For each crash point and hazard, in how many schedules an agent died there or it took effect. */
        final Map<Object, Integer> hits = new HashMap<>();

        private long steps;
        private final Map<Long, Violation> violations = new TreeMap<>();
        private Schedule.Outcome first;

        synchronized void add(Schedule.Outcome outcome) {
            Stream.concat(outcome.crashes().stream(), outcome.trace().hazards().stream())
                    .forEach(hit -> hits.merge(hit, 1, Integer::sum));
            steps += outcome.steps();
            if (outcome.violation() != null) {
                violations.put(outcome.seed(), outcome.violation());
                first = first == null || outcome.seed() < first.seed() ? outcome : first;
            }
        }

        synchronized String summary(int schedules) {
            return schedules + " schedules in " + steps + " steps. Hit least: "
                    + everyHit()
                            .sorted(Comparator.comparing(hit -> hits.getOrDefault(hit, 0)))
                            .limit(Integer.getInteger("least", 5))
                            .map(hit -> hit + " in " + hits.getOrDefault(hit, 0))
                            .collect(joining(", "));
        }

        synchronized void throwFirstFailure() {
            if (first != null) {
                throw new AssertionError(
                        violations.size() + " schedules failed. Replay the first with -Dtailrace.seed=" + first.seed()
                                + "\n"
                                + violations.entrySet().stream()
                                        .limit(30)
                                        .map(each -> "seed " + each.getKey() + ": "
                                                + each.getValue().getMessage())
                                        .collect(joining("\n"))
                                + "\n\nSeed " + first.seed() + " ended so:\n"
                                + first.trace().tail(TAIL_LINES),
                        first.violation());
            }
        }
    }
}
