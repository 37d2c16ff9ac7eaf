package dev.tailrace.relay.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.stored.Stored;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.relay.calls.SourceCall;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import org.junit.jupiter.api.Test;

class NoteTest {
    private static final Position POSITION = Position.of(255).withWitness(new byte[] {1, 2});
    private static final Tenure TENURE = new Tenure("0123456789abcdef", 3, 4);

    private static TableLayout table(String name, String id) {
        return new TableLayout(
                new TableName("public", name),
                id,
                List.of(new Column("id", LogicalType.INT32, "int", "23")),
                List.of(0),
                List.of());
    }

    private static Note streaming(Note note, TableLayout... tables) {
        return note.streaming(
                "source", new SourceCall.Follow(TENURE, POSITION, List.of(tables), 1000), List.of(POSITION));
    }

    @Test
    void aStreamThatWasAskedForBeforeTheHoldChangedDoesNotUndoThat() {
        List<TableLayout> covered = List.of(table("added", "2"), table("swapped", "3"));
        Note note = streaming(Note.of(3), table("swapped", "1")).covering(covered, TENURE.epoch());

        assertThat(streaming(note, table("swapped", "1")).tables()).isEqualTo(covered);
    }

    @Test
    void aChangeOfTheHoldInAnEarlierEpochGivesWayToTheStreamsTables() {
        Note note = Note.of(3).covering(List.of(table("swapped", "1")), TENURE.epoch() - 1);

        assertThat(streaming(note, table("swapped", "2")).tables()).containsExactly(table("swapped", "2"));
    }

    @Test
    void theSourceIsNeverLetOffWhatTheSpoolLacks() {
        Marks marks =
                Marks.at(TENURE, Position.of(10)).confirmedTo(Position.of(20)).releasedTo(Position.of(40));

        assertThat(marks.confirmable(Position.of(50))).contains(Position.of(40));
        assertThat(marks.confirmable(Position.of(30))).contains(Position.of(30));
    }

    /** The outpost's folder takes a file with this exception for lost. */
    @Test
    void aDamagedNoteOrMarksAreUsableOrRefused() {
        Note note = streaming(Note.of(3), table("account", "1")).inspecting(List.of(table("account", "1")), "baseline");
        Mutations.ofText(Stored.write(note))
                .declaring(IllegalArgumentException.class)
                .feed(damaged ->
                        assertThat(Stored.read(damaged, Note.class).tables()).doesNotContainNull());
        Mutations.ofText(Stored.write(
                        Marks.at(TENURE, POSITION).confirmedTo(POSITION).releasedTo(POSITION)))
                .declaring(IllegalArgumentException.class)
                .feed(damaged -> assertThat(Stored.read(damaged, Marks.class)
                                .confirmable(POSITION)
                                .orElse(POSITION))
                        .isLessThanOrEqualTo(POSITION));
    }
}
