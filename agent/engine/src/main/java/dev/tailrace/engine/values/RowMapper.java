package dev.tailrace.engine.values;

import dev.tailrace.api.pipelines.ValueMappings;
import dev.tailrace.api.pipelines.ValueMappings.Mapping;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableLayout;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** Maps the values of one table's rows, outside its key. A row with nothing to map is not copied. */
public final class RowMapper {
    private static final int KEPT_BYTES = 4096;

    private final Substitution substitution;
    private final List<String> names;
    private final LogicalType[] types;
    private final int[] watched;
    private final Bytes bytes = new Bytes(KEPT_BYTES);
    private final Row view = new Row();

    public RowMapper(ValueMappings mappings, TableLayout layout) {
        substitution = new Substitution(mappings);
        names = layout.columns().stream().map(Column::name).toList();
        types = layout.columns().stream().map(Column::type).toArray(LogicalType[]::new);
        watched = IntStream.range(0, types.length)
                .filter(column -> !layout.key().contains(column)
                        && !substitution.inForce(types[column]).isEmpty())
                .toArray();
    }

    public boolean isIdle() {
        return watched.length == 0;
    }

    /** The columns in which it may put NULL. */
    IntStream nulled() {
        return IntStream.of(watched)
                .filter(column -> substitution.inForce(types[column]).contains(Mapping.NULL));
    }

    /** A view that lasts until the next call. */
    public Row map(Row row) {
        int copied = 0;
        for (int column : watched) {
            int length = row.valueLength(column);
            int offset = row.valueOffset(column);
            Mapping mapping =
                    length < 0 ? Mapping.STOP : substitution.choose(types[column], row.bytes(), offset, length);
            if (mapping != Mapping.STOP) {
                if (copied == 0) {
                    release();
                    bytes.expect(row.length());
                }
                bytes.put(row.bytes(), row.offset() + copied, offset - Integer.BYTES - row.offset() - copied);
                Substitution.write(mapping, types[column], row.bytes(), offset, length, bytes);
                copied = offset + length - row.offset();
            }
        }
        if (copied == 0) {
            return row;
        }
        bytes.put(row.bytes(), row.offset() + copied, row.length() - copied);
        return view.wrap(bytes.array(), 0, bytes.size());
    }

    /** Maps what the rows that are there take in a new column. */
    TableChange.Added map(TableChange.Added added) {
        int column = names.indexOf(added.column());
        if (added.fill() == null || column < 0) {
            return added;
        }
        byte[] fill = HexFormat.of().parseHex(added.fill());
        Bytes row = new Bytes(0).putShort(types.length);
        for (int index = 0; index < types.length; index++) {
            row.putInt(index == column ? fill.length : Row.NULL).put(fill, 0, index == column ? fill.length : 0);
        }
        Row mapped = map(new Row().wrap(row.array(), 0, row.size()));
        int from = mapped.valueOffset(column);
        int length = mapped.valueLength(column);
        return new TableChange.Added(
                added.column(), length < 0 ? null : HexFormat.of().formatHex(mapped.bytes(), from, from + length));
    }

    /** Lets go of the last copy, which may be large. */
    public void release() {
        view.release();
        bytes.clear();
    }
}
