package dev.tailrace.engine.pipelines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.engine.TextRows;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.roster.Watched;
import dev.tailrace.engine.stored.Stored;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Ledger;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredRecordsMutationTest {
    private static final TableLayout TABLE = TextRows.layout("t", true, "id", "v");
    private static final Position POSITION = Position.of(255).withWitness(new byte[] {1, 2});

    @Test
    void aLedgersRecordOfATable() {
        Ledger.Entry entry = TableRecord.waiting(TABLE.name(), new Shape(TABLE, List.of("id"), "1:2"), 3)
                .loading(new Moment(POSITION, "7:9:8"), new Split("b", List.of(new Split.Range("0 4", 32))))
                .entry();

        Mutations.ofText(entry.detail()).feed(detail -> {
            TableRecord table = TableRecord.of(new Ledger.Entry(entry.table(), entry.state(), detail));
            use(table.layout());
            if (table.moment() != null) {
                assertThat(table.moment()).hasNoNullFieldsOrProperties();
            }
        });
    }

    /** The pipeline's folder takes a note with this exception for lost, and goes by the ledgers. */
    @Test
    void theNote() {
        var note = new PipelineFolder.Note(
                3,
                PipelineFolder.Stage.BEGUN,
                "db",
                List.of(new Watched(TABLE, 1, 2, 3, new Fault("A", "b", "c"), true)),
                "1:AAAA");

        Mutations.ofText(Stored.write(note))
                .declaring(IllegalArgumentException.class)
                .feed(text -> {
                    PipelineFolder.Note read = Stored.read(text, PipelineFolder.Note.class);
                    assertThat(read).hasNoNullFieldsOrPropertiesExcept("baseline");
                    read.tables().forEach(table -> use(table.layout()));
                });
    }

    @Test
    void sizes() {
        Mutations.ofText("50g", "1048576", " 512M ")
                .feed(text -> assertThat(Limits.parse("size", text)).isPositive());
    }

    private static void use(TableLayout layout) {
        assertThat(layout).hasNoNullFieldsOrProperties();
        layout.key().forEach(column -> assertThat(layout.columns().get(column)).hasNoNullFieldsOrProperties());
    }
}
