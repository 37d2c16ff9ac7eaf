package dev.tailrace.engine.apply;

import static dev.tailrace.engine.TextRows.ABSENT;
import static dev.tailrace.engine.TextRows.layout;
import static dev.tailrace.engine.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.engines.Output;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.frames.Frame;
import dev.tailrace.engine.frames.FrameReader;
import dev.tailrace.engine.frames.FrameWriter;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.engine.rules.Rulebook;
import dev.tailrace.engine.schemas.Chronicle;
import dev.tailrace.engine.schemas.Historian;
import dev.tailrace.engine.schemas.Reshaper;
import dev.tailrace.engine.schemas.Sign;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApplierTest {
    private static final TableLayout KEYED = layout("t", true, "id", "handle", "body");
    private static final TableLayout KEYLESS = layout("t", false, "a", "b");

    private final List<Frame> frames = new ArrayList<>();
    private final FrameWriter log = new FrameWriter(Position.of(0), Long.MAX_VALUE, frame -> {
        Frame copy = new Frame();
        copy.copyFrom(frame);
        frames.add(copy);
    });
    private long position;
    private Buffers buffers = new Buffers(Long.MAX_VALUE);

    static LongStream seeds() {
        return LongStream.range(0, 150);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyCommitShowsAStateThatTheSourceHad(long seed) {
        Random random = new Random(seed);
        boolean keyed = seed % 3 != 0;
        TableLayout layout = keyed ? KEYED : KEYLESS;
        log.layout(0, layout);
        List<List<String>> source = new ArrayList<>();
        Map<Long, List<String>> history = new HashMap<>();
        for (int transaction = 0; transaction < 120; transaction++) {
            transaction(() -> {
                log.insert(0, keyed ? row("t", "t", "") : row("t", ""));
                log.delete(0, keyed ? row("t", ABSENT, ABSENT) : row("t", ""));
                for (int change = random.nextInt(6); change > 0; change--) {
                    change(random, keyed, source);
                }
            });
            history.put(position, MemoryTarget.sorted(source));
            if (random.nextInt(15) == 0) {
                log.flush(random.nextBoolean());
            }
        }
        transaction(() -> change(random, keyed, source));
        log.writeReached();
        history.put(position, MemoryTarget.sorted(source));

        MemoryTarget target = new MemoryTarget(keyed, random.nextInt(4) == 0);
        apply(target, inStep(layout));

        assertThat(history).containsAllEntriesOf(target.commits);
        assertThat(target.commits.lastKey()).isEqualTo(position);
    }

    @Test
    void aBacklogOnOneRowIsOneWrite() {
        log.layout(0, KEYED);
        transaction(() -> log.insert(0, row("1", "h", "large")));
        IntStream.range(0, 100).forEach(turn -> transaction(() -> log.update(0, null, row("1", "h" + turn, ABSENT))));
        transaction(() -> log.update(0, row("1", ABSENT, ABSENT), row("2", "last", ABSENT)));

        MemoryTarget target = new MemoryTarget(true, false);
        apply(target, inStep(KEYED));

        assertThat(target.commits).containsOnly(Map.entry(102L, List.of("[2, last, large]")));
        assertThat(target.rowsWritten).isEqualTo(1);
    }

    @Test
    void anApplierThatWouldWaitWritesWhatItHasOnceThatIsWorthIt() {
        log.layout(0, KEYED);
        IntStream.range(0, 50)
                .forEach(id -> transaction(() -> log.insert(0, row("" + id, "h" + id, "x".repeat(100_000)))));

        MemoryTarget target = new MemoryTarget(true, false);
        apply(target, inStep(KEYED));

        assertThat(target.commits.keySet()).containsExactly(22L, 44L, 50L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTransactionOfSeveralFramesSharesABatchOnlyWhenItsEndIsAtHand(boolean atHand) {
        log.layout(0, KEYED);
        transaction(() -> log.insert(0, row("first", "first", "")));
        transaction(() ->
                IntStream.range(0, 6).forEach(id -> log.insert(0, row("" + id, "h" + id, "x".repeat(100_000)))));
        frames.get(1).mark(null, atHand, false);

        MemoryTarget target = new MemoryTarget(true, false);
        apply(target, inStep(KEYED));

        assertThat(target.commits.keySet()).isEqualTo(atHand ? Set.of(2L) : Set.of(1L, 2L));
    }

    @Test
    void aTableWithMoreLocksThanABatchShouldTakeIsBatchedAllTheSame() {
        log.layout(0, KEYED);
        IntStream.range(0, 5).forEach(id -> transaction(() -> log.insert(0, row("" + id, "h" + id, ""))));

        MemoryTarget target = new MemoryTarget(true, false);
        target.burden = 3;
        apply(target, inStep(KEYED));

        assertThat(target.commits).containsOnlyKeys(5L);
    }

    @Test
    void equalRowsAreNotHeldWithoutBound() {
        log.layout(0, KEYLESS);
        Row same = row("", "");
        transaction(() -> IntStream.range(0, 500_001).forEach(any -> log.insert(0, same)));

        MemoryTarget target = new MemoryTarget(false, false);
        apply(target, inStep(KEYLESS));

        assertThat(target.rowsWritten).isEqualTo(500_001);
        assertThat(target.largestSet).isLessThan(500_001);
    }

    @ParameterizedTest
    @CsvSource({"0, false", "0, true", "1000000, false", "100000000, false"})
    void largeRowsKeepTheirPlaceAmongSmallOnesWhateverCanBeBorrowed(long shared, boolean ownColumns) {
        buffers = new Buffers(shared);
        String large = "L".repeat(300_000);
        log.layout(0, KEYED);
        transaction(() -> {
            log.insert(0, row("1", "a", "small"));
            log.update(0, row("1", "a", "small"), row("1", "a", large));
            log.update(0, null, row("1", "b", ABSENT));
            log.update(0, row("1", "b", large), row("2", "b", ABSENT));
            log.insert(0, row("1", "a", large));
            log.update(0, row("1", ABSENT, ABSENT), row("3", "a", large + "!"));
            log.insert(0, row("4", "c", "small"));
            log.delete(0, row("4", "c", large));
        });

        MemoryTarget target = new MemoryTarget(true, ownColumns);
        apply(target, inStep(KEYED));

        assertThat(target.committedRows().stream().map(row -> row.replace(large, "L")))
                .containsExactly("[2, b, L]", "[3, a, L!]");
        assertThat(target.rollbacks).isZero();
        assertThat(buffers.left()).isEqualTo(shared);
    }

    @Test
    void tradedUniqueValuesAreWrittenAgainInOrder() {
        log.layout(0, KEYED);
        transaction(() -> List.of(row("1", "north", ""), row("2", "south", "")).forEach(row -> log.insert(0, row)));
        log.flush(false);
        transaction(() -> List.of(row("1", "tmp", ""), row("2", "north", ""), row("1", "south", ""))
                .forEach(row -> log.update(0, null, row)));

        MemoryTarget target = new MemoryTarget(true, false);
        apply(target, inStep(KEYED));

        assertThat(target.committedRows()).containsExactly("[1, south, ]", "[2, north, ]");
        assertThat(target.rollbacks).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 37, 99, 100})
    void allBeforeAMissingRowIsCommittedAndNothingOfItsTransaction(int faulty) {
        log.layout(0, KEYED);
        for (int id = 1; id <= 100; id++) {
            int number = id;
            transaction(() -> {
                log.insert(0, row("" + number, "h" + number, ""));
                if (number == faulty) {
                    log.delete(0, row("nobody", ABSENT, ABSENT));
                }
            });
        }
        MemoryTarget target = new MemoryTarget(true, false);

        assertThatThrownBy(() -> apply(target, inStep(KEYED))).hasMessageContaining("[ROW_MISSING]");
        assertThat(target.committedRows()).hasSize(faulty - 1);
        assertThat(target.rollbacks).isLessThan(16);
    }

    @Test
    void aLayoutThatCannotBeFollowedStopsRightBeforeItsTransaction() {
        log.layout(0, KEYED);
        transaction(() -> log.insert(0, row("1", "a", "")));
        transaction(() -> {
            log.insert(0, row("2", "b", ""));
            log.layout(0, layout("t", true, "id", "handle", "note"));
            log.insert(0, row("3", "c", ""));
        });
        MemoryTarget target = new MemoryTarget(true, false);

        assertThatThrownBy(() -> apply(target, inStep(KEYED))).hasMessageContaining("Table s.t cannot be followed.");
        assertThat(target.committedRows()).containsExactly("[1, a, ]");
    }

    @Test
    void aCopyIsJoinedByWhatItsSnapshotSawAndNotByPosition() {
        log.layout(0, KEYED);
        IntStream.rangeClosed(1, 5).forEach(id -> {
            transaction(() -> log.insert(0, row("" + id, "h" + id, "")));
            log.flush(false);
        });
        // Transaction 2 was in the log and not yet visible; 5 only has the id of one that was.
        TableRecord copied = TableRecord.waiting(KEYED.name(), new Shape(KEYED, List.of(), ""), 0)
                .loading(new Moment(Position.of(4), "1345"), new Split("", List.of()))
                .joining(3);
        MemoryTarget target = new MemoryTarget(true, false);

        TargetState state = apply(target, copied);

        assertThat(target.committedRows()).containsExactly("[2, h2, ]", "[5, h5, ]");
        assertThat(target.entries).containsExactly(copied.joined().entry());
        assertThat(state.isInStep()).isTrue();
    }

    private void change(Random random, boolean keyed, List<List<String>> source) {
        List<String> old = source.isEmpty() ? null : source.get(random.nextInt(source.size()));
        List<String> fresh = keyed
                ? List.of(
                        old != null && random.nextBoolean() ? old.get(0) : "" + random.nextInt(12),
                        "h" + random.nextInt(14),
                        "b" + random.nextInt(1000))
                : Arrays.asList("" + random.nextInt(3), random.nextBoolean() ? null : "");
        int kind = old == null ? 0 : random.nextInt(100);
        boolean inserts = kind < 35;
        boolean clashes = keyed
                && source.stream()
                        .anyMatch(other -> (inserts || !other.equals(old))
                                && (other.get(0).equals(fresh.get(0))
                                        || other.get(1).equals(fresh.get(1))));
        if (kind == 99) {
            source.clear();
            log.truncate(List.of(0));
        } else if (kind >= 85) {
            source.remove(old);
            log.delete(0, keyed ? row(old.get(0), ABSENT, ABSENT) : row(old));
        } else if (clashes) {
            log.update(0, null, row(old.get(0), old.get(1), ABSENT));
        } else if (inserts) {
            source.add(fresh);
            log.insert(0, row(fresh));
        } else if (keyed) {
            boolean untouched = random.nextBoolean();
            source.set(source.indexOf(old), List.of(fresh.get(0), fresh.get(1), (untouched ? old : fresh).get(2)));
            log.update(
                    0,
                    old.get(0).equals(fresh.get(0)) ? null : row(old.get(0), ABSENT, ABSENT),
                    row(fresh.get(0), fresh.get(1), untouched ? ABSENT : fresh.get(2)));
        } else {
            source.set(source.indexOf(old), fresh);
            log.update(0, row(old), row(fresh));
        }
    }

    private void transaction(Runnable changes) {
        log.begin(++position, 1);
        changes.run();
        log.commit(Position.of(position));
    }

    private static TableRecord inStep(TableLayout layout) {
        return TableRecord.waiting(layout.name(), new Shape(layout, List.of(), ""), 0)
                .joined();
    }

    /** Feeds the log as a feed does, with no thread. A moment's token lists the ids that it saw. */
    private TargetState apply(MemoryTarget target, TableRecord table) {
        log.flush(false);
        frames.get(frames.size() - 1).mark(Position.of(position), false, false);
        TargetState state = new TargetState(Position.of(0), List.of(table));
        Applier applier = new Applier(
                target,
                new MainTrack(state),
                new Errands(Scheduler.SYSTEM, () -> {}),
                new Applier.Means(
                        moment -> id -> moment.token().contains("" + id),
                        new Reshaper(
                                new Unchanging(),
                                new Chronicle("target", true, 1, Position::toString, Scheduler.SYSTEM),
                                new Rulebook(
                                        new PipelineSpec.TargetSpec("target", null), Output.TABLES, null, null, false),
                                id -> {}),
                        new ApplyMeter(),
                        buffers,
                        Allowance.UNSHARED,
                        null));
        while (true) {
            try {
                Position after = state.position();
                for (Frame stored : frames) {
                    Frame frame = new Frame();
                    frame.copyFrom(stored);
                    FrameReader.dropThrough(frame, after);
                    applier.accept(frame, true);
                }
                return state;
            } catch (Applier.ReplayException e) {
                assertThat(target.rollbacks).isLessThan(1000);
            }
        }
    }

    private static final class Unchanging implements Historian {
        @Override
        public Evolution explain(Shape was, Sign sign) {
            throw PipelineFault.SCHEMA_CHANGED.exception("Table " + was.layout().name() + " cannot be followed.");
        }

        @Override
        public Map<TableName, TableDefinition> describe(
                List<TableName> tables, BiConsumer<TableName, Fault> onRefusal) {
            return Map.of();
        }
    }
}
