package dev.tailrace.sqlserver.rows;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Span;
import java.util.Optional;
import java.util.function.Function;

/**
 * Where a partition's rows have a column.
 *
 * @param offset in the row; or if negative, its place among the variable columns
 * @param nullBit from 1
 * @param bit of its byte, for a {@code bit}
 * @param startsNull whether a row that is older than the column has NULL in it. If not, the catalog has a value for it
 */
public record StoredColumn(
        String name, ColumnType type, int offset, int nullBit, int bit, boolean inKey, boolean startsNull) {
    public StoredColumn {
        if (offset == 0 || nullBit < 1) {
            throw new MalformedException("a column has no place");
        }
    }

    /** Appends the length and the value. {@code offRow} follows a pointer, where it can. */
    void read(StoredRow row, Function<Span, Optional<Span>> offRow, Bytes out) {
        if (nullBit > row.columns()) {
            out.putInt(startsNull ? Row.NULL : Row.ABSENT);
        } else if (row.isNull(nullBit)) {
            out.putInt(Row.NULL);
        } else {
            int start = out.size();
            out.putInt(Row.ABSENT);
            stored(row, offRow).ifPresent(stored -> {
                type.reader().read(stored, out);
                Bytes.setInt(out.array(), start, out.size() - start - Integer.BYTES);
            });
        }
    }

    private Optional<Span> stored(StoredRow row, Function<Span, Optional<Span>> offRow) {
        if (type.equals(ColumnType.XML_TEXT)) {
            return Optional.empty();
        }
        if (offset > 0) {
            Span value = row.fixed().slice(offset, type.size());
            return Optional.of(type.isBit() ? Span.of(new byte[] {(byte) (value.u8(0) >> bit & 1)}) : value);
        }
        Span value = row.variable(-offset);
        if (row.isPointer(-offset)) {
            return type.isLegacyLarge() ? offRow.apply(value) : Optional.empty();
        }
        if (type.logical() != LogicalType.NATIVE && type.size() != 0 && type.size() != value.length()) {
            throw new MalformedException("a value is not of its type's size");
        }
        return Optional.of(value);
    }
}
