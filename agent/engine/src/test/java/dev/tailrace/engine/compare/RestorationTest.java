package dev.tailrace.engine.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.engine.TextRows;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestorationTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void chosenKeysBecomeWhatTheLogLeftThemAndNoOtherRowIsTouched(boolean ownColumns) {
        int written = 0;
        for (int seed = 0; seed < 500; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Churn churn = new Churn(Churn.KEYED, random);
            List<String> keys = someKeys(random);
            List<List<String>> drifted = someKeys(random).stream()
                    .map(key -> List.of(key, "drifted", ""))
                    .toList();
            MemoryTable target = new MemoryTable(drifted);
            target.ownColumns = ownColumns;
            Restoration restoration = restoration(new MemoryTable(churn.before), target, keys);
            churn.replay(restoration.changes());

            try {
                restoration.write(target);
            } catch (FaultException e) {
                assertThat(e.fault().message()).contains("had a row moved to one of the keys");
                assertThat(target.rows).isEqualTo(drifted);
                continue;
            }

            written++;
            assertThat(target.rows)
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                    churn.after.stream().filter(row -> keys.contains(row.get(0))),
                                    drifted.stream().filter(row -> !keys.contains(row.get(0))))
                            .toList());
        }
        assertThat(written).as("repairs that needed no second attempt").isGreaterThan(400);
    }

    @Test
    void aRowIsUpdatedWhereADeleteWouldLoseTheTargetsOwnValues() {
        MemoryTable target = new MemoryTable(List.of(List.of("1", "drifted", ""), List.of("2", "extra", "")));
        target.ownColumns = true;

        restoration(new MemoryTable(List.of(List.of("1", "right", ""))), target, List.of("1", "2"))
                .write(target);

        assertThat(target.rows).containsExactly(List.of("1", "right", ""));
        assertThat(target.deleted).containsExactly(List.of("2", "extra", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ab", "AB", "aB"})
    void aKeyInAnotherSpellingGetsTheSources(String given) {
        MemoryTable source = new MemoryTable(List.of(List.of("ab", "right", "")), String.CASE_INSENSITIVE_ORDER);
        MemoryTable target = new MemoryTable(List.of(List.of("AB", "right", "")), String.CASE_INSENSITIVE_ORDER);

        restoration(source, target, List.of(given)).write(target);

        assertThat(target.rows).isEqualTo(source.rows);
    }

    @Test
    void aKeyThatTheTargetHasTwiceIsLeftOnce() {
        List<String> row = List.of("1", "right", "");
        MemoryTable target = new MemoryTable(List.of(row, row));
        target.ownColumns = true;

        restoration(new MemoryTable(List.of(row)), target, List.of("1")).write(target);

        assertThat(target.rows).containsExactly(row);
    }

    private static List<String> someKeys(SplittableRandom random) {
        return IntStream.range(0, Churn.KEYS)
                .filter(key -> random.nextInt(3) > 0)
                .mapToObj(Integer::toString)
                .toList();
    }

    private static Restoration restoration(MemoryTable source, MemoryTable target, List<String> keys) {
        Meaning meaning = new Meaning(Churn.KEYED, target, false, 1);
        return new Restoration(
                meaning,
                source,
                target,
                keys.stream().map(key -> meaning.key(TextRows.row(key, "", ""))).toList());
    }
}
