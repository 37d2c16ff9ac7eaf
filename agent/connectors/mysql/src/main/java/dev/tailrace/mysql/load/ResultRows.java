package dev.tailrace.mysql.load;

import static java.util.stream.Collectors.joining;

import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.mysql.values.MalformedException;
import dev.tailrace.mysql.values.Readers;
import dev.tailrace.mysql.values.RowBuilder;
import dev.tailrace.mysql.values.ValueReader;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.stream.IntStream;

/** Asks for a table's columns, and turns the rows of the result into rows. */
final class ResultRows {
    /** The bitmap of NULLs leaves its first two bits unused. */
    private static final int FIRST_BIT = 2;

    private final TableLayout table;
    private final List<MysqlType> types;
    private final ValueReader[] readers;

    /** How many bytes each column's values take, or 0 where each comes behind its length. */
    private final int[] widths;

    private final RowBuilder row;

    ResultRows(TableLayout table, Charsets charsets, int maxRowBytes) {
        this.table = table;
        types = table.columns().stream().map(MysqlType::of).toList();
        readers = types.stream().map(type -> Readers.ofResult(type, charsets)).toArray(ValueReader[]::new);
        widths = types.stream().mapToInt(ResultRows::width).toArray();
        row = new RowBuilder(maxRowBytes);
    }

    String select() {
        return IntStream.range(0, types.size())
                .mapToObj(index -> {
                    String name = Sql.quote(table.columns().get(index).name());
                    return Readers.isReadByNumber(types.get(index)) ? name + " | 0" : name;
                })
                .collect(joining(", ", "SELECT ", " FROM " + Sql.quote(table.name())));
    }

    Row decode(Fields in) {
        int nulls = in.take((FIRST_BIT + readers.length + Byte.SIZE - 1) / Byte.SIZE);
        row.begin(table);
        for (int column = 0; column < readers.length; column++) {
            int bit = FIRST_BIT + column;
            if ((in.bytes()[nulls + bit / Byte.SIZE] & (1 << (bit % Byte.SIZE))) != 0) {
                row.addNull();
            } else {
                row.add(table, column, readers[column], in, widths[column] > 0 ? widths[column] : (int) in.packed());
            }
        }
        if (in.remaining() > 0) {
            throw new MalformedException();
        }
        return row.row(table);
    }

    void release() {
        row.release();
    }

    private static int width(MysqlType type) {
        return switch (type.kind()) {
            case TINYINT -> Byte.BYTES;
            case SMALLINT, YEAR -> Short.BYTES;
            case MEDIUMINT, INT, FLOAT -> Integer.BYTES;
            case BIGINT, DOUBLE -> Long.BYTES;
            default -> Readers.isReadByNumber(type) ? Long.BYTES : 0;
        };
    }
}
