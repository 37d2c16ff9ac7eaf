package dev.tailrace.sqlserver.rows;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Span;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A table, and how one of its partitions stores its rows.
 *
 * @param width the most columns that a row has, with those that were dropped
 */
public record StoredTable(TableLayout layout, List<StoredColumn> columns, int width) {
    public static StoredTable of(TableName name, long objectId, List<StoredColumn> columns, int width) {
        return new StoredTable(
                new TableLayout(
                        name,
                        Long.toString(objectId),
                        columns.stream()
                                .map(column -> new Column(
                                        column.name(),
                                        column.type().logical(),
                                        column.type().declaration(),
                                        Integer.toString(column.type().id())))
                                .toList(),
                        IntStream.range(0, columns.size())
                                .filter(index -> columns.get(index).inKey())
                                .boxed()
                                .toList(),
                        List.of()),
                columns,
                width);
    }

    /**
     * A value that is neither in the row nor found by {@code offRow} is absent.
     *
     * @throws MalformedException when the row or a value is of a form that is not known
     */
    public Row read(Span stored, Function<Span, Optional<Span>> offRow) {
        StoredRow row = new StoredRow(stored);
        if (row.columns() > width) {
            throw new MalformedException("a row has more columns than the catalog among the files");
        }
        Bytes out = new Bytes(0).putShort(columns.size());
        columns.forEach(column -> column.read(row, offRow, out));
        return new Row().wrap(out.array(), 0, out.size());
    }
}
