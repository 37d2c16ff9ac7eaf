package dev.tailrace.mysql.load;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.mysql.values.MalformedException;
import dev.tailrace.mysql.values.Readers;
import dev.tailrace.mysql.values.RowBuilder;
import dev.tailrace.mysql.values.SourceValues;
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

    private final boolean lenient;

    /** A source's rows, in which a value that cannot be read is a fault. */
    ResultRows(TableLayout table, Charsets charsets, int maxRowBytes) {
        this(table, table, false, charsets, maxRowBytes);
    }

    private ResultRows(TableLayout table, TableLayout wanted, boolean lenient, Charsets charsets, int maxRowBytes) {
        this.table = table;
        this.lenient = lenient;
        types = table.columns().stream().map(MysqlType::of).toList();
        readers = IntStream.range(0, types.size())
                .mapToObj(index -> SourceValues.reader(
                        Readers.ofResult(types.get(index), charsets),
                        types.get(index).logical(),
                        wanted.columns().get(index).type()))
                .toArray(ValueReader[]::new);
        widths = types.stream().mapToInt(ResultRows::width).toArray();
        row = new RowBuilder(maxRowBytes);
    }

    /** A target's rows in the types of its source's columns. A value that is none of theirs is absent. */
    static ResultRows turnedBack(TableLayout stored, TableLayout source, Charsets charsets, int maxRowBytes) {
        return new ResultRows(stored, source, true, charsets, maxRowBytes);
    }

    TableName table() {
        return table.name();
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
                continue;
            }
            int length = widths[column] > 0 ? widths[column] : (int) in.packed();
            if (lenient) {
                row.addOrLeaveOut(table, readers[column], in, length);
            } else {
                row.add(table, column, readers[column], in, length);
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
