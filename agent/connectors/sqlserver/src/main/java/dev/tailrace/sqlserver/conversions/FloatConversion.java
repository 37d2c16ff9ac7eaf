package dev.tailrace.sqlserver.conversions;

import static dev.tailrace.sqlserver.conversions.MisfitException.require;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.values.Misfit;

/** The server's floats have no NaN, no infinity and no subnormal number. */
record FloatConversion(LogicalType from, LogicalType to) implements Conversion {
    @Override
    public Form form() {
        return Form.FLOAT;
    }

    @Override
    public Object send(byte[] value, int offset, int length) {
        double number = read(from, value, offset);
        require(!Double.isNaN(number), Misfit.NAN);
        require(!Double.isInfinite(number), Misfit.INFINITY);
        boolean single = to == LogicalType.FLOAT32;
        double size = Math.abs(number);
        require(
                size == 0 || (single ? size >= Float.MIN_NORMAL && size <= Float.MAX_VALUE : size >= Double.MIN_NORMAL),
                Misfit.OUT_OF_RANGE);
        require(!single || (float) number == number, Misfit.TOO_PRECISE);
        return number;
    }

    @Override
    public void restore(byte[] value, int offset, int length, Bytes out) {
        double number = read(to, value, offset);
        if (from == LogicalType.FLOAT32) {
            require((float) number == number, Misfit.TOO_PRECISE);
            out.putInt(Float.floatToRawIntBits((float) number));
        } else {
            out.putLong(Double.doubleToRawLongBits(number));
        }
    }

    @Override
    public boolean isNarrowerThan(Extent extent) {
        return from == LogicalType.FLOAT64 && to == LogicalType.FLOAT32;
    }

    private static double read(LogicalType type, byte[] value, int offset) {
        return type == LogicalType.FLOAT32
                ? Float.intBitsToFloat(Bytes.getInt(value, offset))
                : Double.longBitsToDouble(Bytes.getLong(value, offset));
    }
}
