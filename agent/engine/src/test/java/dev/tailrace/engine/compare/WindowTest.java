package dev.tailrace.engine.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.engine.TextRows;
import dev.tailrace.engine.ledger.Seen;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WindowTest {
    private static final TableLayout ITEM = TextRows.layout("item", true, "id");
    private static final TableLayout OTHER = TextRows.layout("other", true, "id");

    /** Each insert takes a byte. */
    private record Inserts(List<String> keys) implements Changes {
        @Override
        public void insert(Row row) {
            keys.add(TextRows.values(row).get(0));
        }

        @Override
        public void update(Row before, Row after) {}

        @Override
        public void delete(Row before) {}

        @Override
        public long memory() {
            return keys.size();
        }
    }

    /** It runs from 10 to 50. The snapshot ends at 30, and saw the transactions with even ids. */
    private final Window<Inserts> window = new Window<>(
            List.of(ITEM, OTHER),
            table -> new Inserts(new ArrayList<>()),
            new Seen(Position.of(30), id -> id % 2 == 0),
            Position.of(10),
            Position.of(50),
            5);

    @BeforeEach
    void announce() {
        window.layout(0, ITEM);
        window.layout(1, OTHER);
    }

    @Test
    void itTakesWhatTheTargetHasAndTheSnapshotDidNotSee() {
        insert(1, 20, "logged first, and not yet visible");
        insert(2, 30, "seen");
        insert(4, 40, "after the snapshot, whatever its id");
        assertThat(window.isRead()).isFalse();
        window.commit(Position.of(50));
        insert(5, 60, "not yet on the target");

        assertThat(window.isRead()).isTrue();
        assertThat(window.take(ITEM).keys())
                .containsExactly("logged first, and not yet visible", "after the snapshot, whatever its id");
        assertThat(window.take(OTHER).keys()).isEmpty();
    }

    @Test
    void onlyAnUnseenTruncateSpoilsItsTable() {
        transaction(2, 20, () -> window.truncate(List.of(1)));
        transaction(3, 30, () -> window.truncate(List.of(0)));

        assertThat(window.fault(ITEM).message()).contains("s.item was truncated");
        assertThat(window.fault(OTHER)).isNull();
    }

    @Test
    void aStatementOrARowOfAnotherLayoutSpoilsItsTable() {
        transaction(1, 20, () -> window.alter(1, "a statement"));
        window.layout(0, TextRows.layout("item", true, "id", "added"));
        transaction(3, 30, () -> window.insert(0, TextRows.row("1", "x")));

        assertThat(List.of(window.fault(ITEM), window.fault(OTHER)))
                .allMatch(fault -> fault.message().contains("was altered"));
    }

    @Test
    void aNumberThatPassesToAnotherTableIsNoLongerFollowed() {
        window.layout(0, TextRows.layout("stranger", true, "id"));
        insert(1, 20, "the stranger's");

        assertThat(window.fault(ITEM)).isNull();
        assertThat(window.take(ITEM).keys()).isEmpty();
    }

    @Test
    void pastTheBudgetTheBusiestTableGivesWay() {
        transaction(1, 20, () -> {
            IntStream.range(0, 5).forEach(id -> window.insert(0, TextRows.row("busy")));
            IntStream.range(0, 5).forEach(id -> window.insert(1, TextRows.row("quiet")));
        });

        assertThat(window.fault(ITEM).message()).contains("more than the agent can follow in memory");
        assertThat(window.take(OTHER).keys()).hasSize(5);
    }

    private void insert(long id, long end, String key) {
        transaction(id, end, () -> window.insert(0, TextRows.row(key)));
    }

    private void transaction(long id, long end, Runnable changes) {
        window.begin(id, 0);
        changes.run();
        window.commit(Position.of(end));
    }
}
