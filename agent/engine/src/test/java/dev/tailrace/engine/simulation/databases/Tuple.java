package dev.tailrace.engine.simulation.databases;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import java.util.Comparator;
import java.util.List;

/**
 * A row of any simulated table.
 *
 * @param id the key, in a table that has one
 * @param padding the length of a large value, or {@link #ABSENT} where the log left that out
 */
public record Tuple(int id, int value, int padding) implements Comparable<Tuple> {
    static final int ABSENT = -1;

    private static final Comparator<Tuple> ORDER =
            Comparator.comparingInt(Tuple::id).thenComparingInt(Tuple::value).thenComparingInt(Tuple::padding);

    static TableLayout layout(TableName name, boolean keyed) {
        return new TableLayout(
                name,
                name.name(),
                List.of(
                        new Column("id", LogicalType.INT32, "int", "i"),
                        new Column("value", LogicalType.INT32, "int", "i"),
                        new Column("padding", LogicalType.BYTES, "bytes", "b")),
                keyed ? List.of(0) : List.of(),
                List.of());
    }

    static Tuple of(Row row) {
        return new Tuple(number(row, 0), number(row, 1), Math.max(ABSENT, row.valueLength(2)));
    }

    Row row() {
        Bytes bytes = new Bytes(0).putShort(3).putInt(Integer.BYTES).putInt(id);
        if (value == ABSENT) {
            bytes.putInt(Row.ABSENT);
        } else {
            bytes.putInt(Integer.BYTES).putInt(value);
        }
        bytes.putInt(padding == ABSENT ? Row.ABSENT : padding).extend(Math.max(0, padding));
        return new Row().wrap(bytes.array(), 0, bytes.size());
    }

    Tuple key() {
        return new Tuple(id, ABSENT, ABSENT);
    }

    Tuple filledFrom(Tuple earlier) {
        return new Tuple(id, value == ABSENT ? earlier.value : value, padding == ABSENT ? earlier.padding : padding);
    }

    @Override
    public int compareTo(Tuple other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return id + "=" + value + (padding == 0 ? "" : "+" + padding);
    }

    private static int number(Row row, int column) {
        return row.valueLength(column) < 0 ? ABSENT : Bytes.getInt(row.bytes(), row.valueOffset(column));
    }
}
