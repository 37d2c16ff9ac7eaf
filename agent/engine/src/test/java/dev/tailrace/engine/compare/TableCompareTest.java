package dev.tailrace.engine.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.compares.Drift;
import dev.tailrace.engine.TextRows;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.tables.TableLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableCompareTest {
    private static final long PLENTY = 32 << 20;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void changesSinceTheSnapshotAreNoDrift(boolean keyed) {
        TableLayout layout = keyed ? Churn.KEYED : Churn.KEYLESS;
        for (int seed = 0; seed < 300; seed++) {
            Churn churn = new Churn(layout, new SplittableRandom(seed));
            TableCompare compare = compare(layout, digesting(churn.before), digesting(churn.after), churn::replay);

            assertThat(compare.byRows(PLENTY)).as("seed %d", seed).isEqualTo(Verdict.equal(churn.after.size()));
            if (keyed) {
                assertThat(compare.byDigests()).as("seed %d", seed).contains(Verdict.equal(churn.after.size()));
            }
        }
    }

    @Test
    void driftIsFoundInBusyRowsAndInQuietOnes() {
        for (int seed = 0; seed < 300; seed++) {
            Churn churn = new Churn(Churn.KEYED, new SplittableRandom(seed));
            List<List<String>> rows = new ArrayList<>(churn.after);
            Collections.shuffle(rows, new Random(seed));
            String expected;
            if (rows.isEmpty() || seed % 3 == 0) {
                String key = IntStream.iterate(0, id -> id + 1)
                        .mapToObj(Integer::toString)
                        .filter(id ->
                                churn.after.stream().noneMatch(row -> row.get(0).equals(id)))
                        .findFirst()
                        .orElseThrow();
                rows.add(List.of(key, "", ""));
                expected = "EXTRA " + key + " []";
            } else if (seed % 3 == 1) {
                expected = "MISSING " + rows.remove(0).get(0) + " []";
            } else {
                List<String> row = rows.remove(0);
                rows.add(Arrays.asList(row.get(0), row.get(1), row.get(2) == null ? "" : row.get(2) + " "));
                expected = "DIFFERING " + row.get(0) + " [2]";
            }
            TableCompare compare = compare(Churn.KEYED, digesting(churn.before), digesting(rows), churn::replay);

            assertThat(compare.byDigests()).as("seed %d", seed).isEmpty();
            assertThat(words(compare.byRows(PLENTY))).as("seed %d", seed).containsExactly(expected);
        }
    }

    @Test
    void withDigestsOnlyTheBusyRowsLeaveTheDatabases() {
        MemoryTable source = digesting(numbered(5000));
        MemoryTable target = digesting(numbered(5000));
        List<List<String>> busy = IntStream.range(0, 1500)
                .mapToObj(id -> List.of(Integer.toString(id), "new", ""))
                .toList();
        IntStream.range(0, busy.size()).forEach(id -> target.rows.set(id, busy.get(id)));

        TableCompare compare = compare(
                Churn.KEYED, source, target, changes -> busy.forEach(row -> changes.update(null, TextRows.row(row))));

        assertThat(compare.byDigests()).contains(Verdict.equal(5000));
        assertThat(List.of(source.sent, target.sent)).containsOnly(1500L);
    }

    @Test
    void digestsOfDifferentMethodsProveNothing() {
        MemoryTable target = digesting(numbered(3));
        target.digestMethod = "another";

        assertThat(compare(Churn.KEYED, digesting(numbered(3)), target, changes -> {})
                        .byDigests())
                .isEmpty();
    }

    @Test
    void valuesThatTradeRowsOrColumnsDiffer() {
        MemoryTable source =
                new MemoryTable(List.of(List.of("1", "a", "x"), List.of("2", "b", "x"), List.of("3", "c", "d")));
        MemoryTable target =
                new MemoryTable(List.of(List.of("1", "b", "x"), List.of("2", "a", "x"), List.of("3", "d", "c")));

        assertThat(words(compare(Churn.KEYED, source, target, changes -> {}).byRows(PLENTY)))
                .containsExactly("DIFFERING 1 [1]", "DIFFERING 2 [1]", "DIFFERING 3 [1, 2]");
    }

    @Test
    void copiesOfARowWithNoKeyAreCounted() {
        List<String> twin = List.of("1", "a", "");
        List<String> other = List.of("2", "b", "");
        MemoryTable source = new MemoryTable(List.of(twin, twin, twin, other));
        MemoryTable target = new MemoryTable(List.of(twin, other, other, other));

        assertThat(compare(Churn.KEYLESS, source, target, changes -> {})
                        .byRows(PLENTY)
                        .drift())
                .isEqualTo(new Drift(2, 2, 0, false));
    }

    @Test
    void aKeyThatTheTargetHasTwiceIsExtra() {
        MemoryTable target = new MemoryTable(numbered(3));
        target.rows.add(target.rows.get(1));

        assertThat(words(compare(Churn.KEYED, new MemoryTable(numbered(3)), target, changes -> {})
                        .byRows(PLENTY)))
                .containsExactly("EXTRA 1 []");
    }

    @Test
    void aFewKeysAreAllListedFromATableFarLargerThanTheBudget() {
        MemoryTable source = new MemoryTable(numbered(100_000));
        MemoryTable target = new MemoryTable(source.rows);
        IntStream.range(0, 200)
                .forEach(id -> target.rows.set(id * 500, List.of(Integer.toString(id * 500), "drifted", "")));

        Verdict verdict = compare(Churn.KEYED, source, target, changes -> {}).byRows(64 << 10);

        assertThat(verdict.drift()).isEqualTo(new Drift(0, 0, 200, false));
        assertThat(source.sent).as("rows read by two sieves and a listing").isEqualTo(300_000);
    }

    @Test
    void whenEveryRowDiffersItListsWhatFitsAndSaysThatThereIsMore() {
        int budget = 64 << 10;

        Verdict verdict = compare(
                        Churn.KEYED, new MemoryTable(numbered(20_000)), new MemoryTable(List.of()), changes -> {})
                .byRows(budget);

        assertThat(verdict.more()).isTrue();
        assertThat(verdict.sourceRows()).isEqualTo(20_000);
        assertThat(verdict.mismatches().stream()
                        .mapToLong(row -> Listing.memory(row.key(), new long[3]))
                        .sum())
                .isBetween(budget / 2L, (long) budget);
    }

    @Test
    void anUpdateOfARowThatTheSnapshotLacksIsAFaultAndNotDrift() {
        Crew crew = new Crew("test", Scheduler.SYSTEM);
        TableCompare compare = compare(
                crew,
                Churn.KEYED,
                new MemoryTable(List.of()),
                new MemoryTable(numbered(1)),
                changes -> changes.update(null, TextRows.row("0", TextRows.ABSENT, "")));

        assertThatThrownBy(() -> compare.byRows(PLENTY)).isInstanceOf(CancellationException.class);
        assertThat(crew.join().message()).contains("that the source did not have");
    }

    private static TableCompare compare(
            TableLayout layout, MemoryTable source, MemoryTable target, Consumer<Changes> log) {
        return compare(new Crew("test", Scheduler.SYSTEM), layout, source, target, log);
    }

    private static TableCompare compare(
            Crew crew, TableLayout layout, MemoryTable source, MemoryTable target, Consumer<Changes> log) {
        Meaning meaning = new Meaning(layout, target, false, 1);
        Expectation expectation = Expectation.of(meaning, row -> row);
        log.accept(expectation);
        return new TableCompare(
                crew,
                meaning,
                expectation,
                new TableCompare.Side(source, new Pace(crew, () -> 0)),
                new TableCompare.Side(target, new Pace(crew, () -> 0)),
                rows -> {});
    }

    private static MemoryTable digesting(List<List<String>> rows) {
        MemoryTable table = new MemoryTable(rows);
        table.digestMethod = "text";
        return table;
    }

    private static List<List<String>> numbered(int rows) {
        return IntStream.range(0, rows)
                .mapToObj(id -> List.of(Integer.toString(id), "name", ""))
                .toList();
    }

    private static List<String> words(Verdict verdict) {
        return verdict.mismatches().stream()
                .map(row ->
                        row.kind() + " " + TextRows.values(row.key().values()).get(0) + " " + row.columns())
                .toList();
    }
}
