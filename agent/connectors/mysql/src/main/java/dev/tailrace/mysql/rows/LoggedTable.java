package dev.tailrace.mysql.rows;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.mysql.values.Readers;
import dev.tailrace.mysql.values.RowBuilder;
import dev.tailrace.mysql.values.ValueReader;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A table map joined to a layout: it turns the log's images of rows into rows. */
public final class LoggedTable {
    private final int number;
    private final TableLayout layout;
    private final LoggedColumn[] logged;

    /** For each logged column; null for one that does not travel. */
    private final @Nullable ValueReader[] readers;

    /** The layout is one that {@link MapLayouts} found for the map. */
    public LoggedTable(int number, TableLayout layout, TableMap map, Charsets charsets) {
        this.number = number;
        this.layout = layout;
        logged = map.columns().toArray(LoggedColumn[]::new);
        readers = new ValueReader[logged.length];
        for (Column column : layout.columns()) {
            readers[MapLayouts.position(column)] =
                    Readers.ofLog(MysqlType.of(column), logged[MapLayouts.position(column)].labels(), charsets);
        }
    }

    int number() {
        return number;
    }

    TableLayout layout() {
        return layout;
    }

    int loggedColumns() {
        return logged.length;
    }

    /** Reads the bitmap of the columns that a row event has. */
    Image image(Fields in) {
        BitSet present = BitSet.valueOf(in.copy(bitmapBytes(logged.length))).get(0, logged.length);
        for (int index = 0; index < logged.length; index++) {
            if (!present.get(index) && readers[index] != null) {
                throw ConnectionFault.LOG_NOT_DETAILED.exception(
                        "The binlog has only some columns of a row of " + layout.name()
                                + ", because its session's binlog_row_image was not FULL.",
                        "Keep binlog_row_image at FULL in every session, and reload the pipeline.");
            }
        }
        return new Image(present, bitmapBytes(present.cardinality()));
    }

    /** Reads one image: which of its columns are NULL, then the other values. */
    Row read(Fields in, Image image, RowBuilder row) {
        int nulls = in.take(image.nullBytes());
        row.begin(layout);
        for (int index = 0, bit = 0, column = 0; index < logged.length; index++) {
            if (!image.present().get(index)) {
                continue;
            }
            ValueReader reader = readers[index];
            boolean isNull = (in.bytes()[nulls + bit / Byte.SIZE] & (1 << (bit % Byte.SIZE))) != 0;
            bit++;
            if (reader == null) {
                in.take(isNull ? 0 : logged[index].valueLength(in));
            } else if (isNull) {
                row.addNull();
                column++;
            } else {
                row.add(layout, column++, reader, in, logged[index].valueLength(in));
            }
        }
        return row.row(layout);
    }

    /** The columns that an event's images hold. */
    record Image(BitSet present, int nullBytes) {}

    private static int bitmapBytes(int bits) {
        return (bits + Byte.SIZE - 1) / Byte.SIZE;
    }
}
