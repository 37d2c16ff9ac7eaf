package dev.tailrace.engine.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.TextRows;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.target.Ledger;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableRecordTest {
    private static final TableName NAME = new TableName("copy", "t");

    /** Targets hold this text. A change to the records that it is read into needs a new version and a migration. */
    private static final String FORMAT_1 = """
            1{"shape":{"layout":{"name":{"schema":"s","name":"t"},"id":"t","columns":[{"name":"id","type":"text","declaration":"text","typeId":"25:-1"}],\
            "key":[0],"generated":[]},"required":["id"],"lineage":"1:2"},"moment":{"end":"00000000000000ff","token":"7:9:8"},\
            "split":{"basis":"b","ranges":[{"bounds":"0 4","weight":32}]},"rows":0,\
            "standing":{"obeyed":3,"heard":0,"doubts":0,"history":[]}}""";

    @Test
    void formatOneIsWrittenAndRead() {
        TableRecord table = TableRecord.waiting(
                        NAME, new Shape(TextRows.layout("t", true, "id"), List.of("id"), "1:2"), 3)
                .loading(new Moment(Position.of(255), "7:9:8"), new Split("b", List.of(new Split.Range("0 4", 32))));

        assertThat(table.entry().detail()).isEqualTo(FORMAT_1);
        assertThat(read(FORMAT_1)).isEqualTo(table);
    }

    @Test
    void aLaterFormatAndDamageAreToldApart() {
        assertThatThrownBy(() -> read("2{}")).hasMessageContaining("[FORMAT_TOO_NEW]");
        assertThatThrownBy(() -> read(FORMAT_1.substring(0, 40))).hasMessageContaining("[LEDGER_LOST]");
        assertThatThrownBy(() -> read("")).hasMessageContaining("[LEDGER_LOST]");
    }

    private static TableRecord read(String detail) {
        return TableRecord.of(new Ledger.Entry(NAME, TableProgress.State.LOADING, detail));
    }
}
