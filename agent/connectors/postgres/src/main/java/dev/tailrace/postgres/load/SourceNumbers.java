package dev.tailrace.postgres.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.postgres.wire.BoundColumn;
import dev.tailrace.postgres.wire.BoundTable;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.values.Decimals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Turns a target's numbers back into those of the source's types. The server does that for all other values. */
final class SourceNumbers implements Consumer<Row> {
    private static final int KEPT_BYTES = 64 * 1024;

    private final Consumer<Row> sink;
    private final List<BoundColumn> columns;
    private final Bytes out = new Bytes(KEPT_BYTES);
    private final Row view = new Row();

    private SourceNumbers(Consumer<Row> sink, List<BoundColumn> columns) {
        this.sink = sink;
        this.columns = columns;
    }

    /** The sink itself when there is nothing to turn. */
    static Consumer<Row> before(Consumer<Row> sink, BoundTable table) {
        return table.columns().stream().allMatch(column -> stored(column) == column.type())
                ? sink
                : new SourceNumbers(sink, table.columns());
    }

    @Override
    public void accept(Row row) {
        out.expect(row.length());
        out.putShort(columns.size());
        for (int index = 0; index < columns.size(); index++) {
            BoundColumn column = columns.get(index);
            if (row.valueLength(index) < 0 || stored(column) == column.type()) {
                row.copyColumn(index, out);
            } else {
                write(column.type(), read(stored(column), row.bytes(), row.valueOffset(index)));
            }
        }
        sink.accept(view.wrap(out.array(), 0, out.size()));
        view.release();
        out.clear();
    }

    private static LogicalType stored(BoundColumn column) {
        return column.reception() == null || column.respelling().isPresent()
                ? column.type()
                : column.reception().type();
    }

    /** Empty for a decimal that is not an integer of 64 bits. */
    private static OptionalLong read(LogicalType type, byte[] value, int offset) {
        return switch (type) {
            case BOOLEAN -> OptionalLong.of(value[offset]);
            case INT16 -> OptionalLong.of((short) Bytes.getShort(value, offset));
            case INT32 -> OptionalLong.of(Bytes.getInt(value, offset));
            case INT64 -> OptionalLong.of(Bytes.getLong(value, offset));
            default -> whole(value, offset);
        };
    }

    private static OptionalLong whole(byte[] decimal, int offset) {
        if (!Decimals.isFinite(decimal, offset) || Decimals.fractionDigits(decimal, offset) > 0) {
            return OptionalLong.empty();
        }
        Bytes text = new Bytes(0);
        Decimals.toText(decimal, offset, text);
        BigInteger number = new BigDecimal(new String(text.array(), 0, text.size(), UTF_8)).toBigInteger();
        return number.bitLength() < Long.SIZE ? OptionalLong.of(number.longValue()) : OptionalLong.empty();
    }

    private void write(LogicalType type, OptionalLong found) {
        long number = found.orElse(0);
        if (found.isEmpty()
                || (type == LogicalType.INT16 && number != (short) number)
                || (type == LogicalType.INT32 && number != (int) number)) {
            out.putInt(Row.ABSENT);
            return;
        }
        int lengthAt = out.extend(Integer.BYTES);
        switch (type) {
            case INT16 -> out.putShort((int) number);
            case INT32 -> out.putInt((int) number);
            case INT64 -> out.putLong(number);
            default -> {
                byte[] digits = Long.toString(number).getBytes(UTF_8);
                Decimals.fromText(digits, 0, digits.length, out);
            }
        }
        Bytes.setInt(out.array(), lengthAt, out.size() - lengthAt - Integer.BYTES);
    }
}
