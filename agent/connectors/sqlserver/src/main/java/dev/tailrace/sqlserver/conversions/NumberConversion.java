package dev.tailrace.sqlserver.conversions;

import static dev.tailrace.sqlserver.conversions.MisfitException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.values.Decimals;
import dev.tailrace.spi.values.Misfit;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.rows.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Booleans, integers and decimals, into any exact type of number. */
final class NumberConversion implements Conversion {
    private static final int MONEY_SCALE = 4;

    private record Range(BigDecimal least, BigDecimal most) {
        static Range ofBits(int bits, int scale) {
            long least = -1L << (bits - 1);
            return new Range(BigDecimal.valueOf(least, scale), BigDecimal.valueOf(~least, scale));
        }

        static Range of(ColumnType type) {
            return switch (type.id()) {
                case ColumnType.TINYINT -> new Range(BigDecimal.ZERO, BigDecimal.valueOf(255));
                case ColumnType.MONEY, ColumnType.SMALLMONEY -> ofBits(Byte.SIZE * type.size(), MONEY_SCALE);
                default -> of(type.logical(), type.extent());
            };
        }

        static Range of(LogicalType type, Extent extent) {
            if (type != LogicalType.DECIMAL) {
                return type == LogicalType.BOOLEAN
                        ? new Range(BigDecimal.ZERO, BigDecimal.ONE)
                        : ofBits(Byte.SIZE * bytes(type), 0);
            }
            BigDecimal most =
                    new BigDecimal(BigInteger.TEN.pow((int) extent.size()).subtract(BigInteger.ONE), extent.scale());
            return new Range(most.negate(), most);
        }

        boolean has(BigDecimal number) {
            return number.compareTo(least) >= 0 && number.compareTo(most) <= 0;
        }

        BigDecimal admit(BigDecimal number) {
            require(
                    number.scale() <= most.scale()
                            || number.stripTrailingZeros().scale() <= most.scale(),
                    Misfit.TOO_PRECISE);
            require(has(number), Misfit.OUT_OF_RANGE);
            return number.setScale(most.scale(), RoundingMode.UNNECESSARY);
        }
    }

    private final LogicalType from;
    private final LogicalType to;
    private final Range range;

    /** The source's type, where that is one of SQL Server's. */
    private final @Nullable ColumnType own;

    private NumberConversion(Column source, ColumnType target) {
        from = source.type();
        to = target.logical();
        range = Range.of(target);
        own = Declarations.isOwn(source)
                ? Declarations.parse(source.declaration()).orElse(null)
                : null;
    }

    static @Nullable Conversion of(Column source, ColumnType target) {
        return switch (source.type()) {
            case BOOLEAN, INT16, INT32, INT64, DECIMAL -> new NumberConversion(source, target);
            default -> null;
        };
    }

    @Override
    public Form form() {
        return to == LogicalType.DECIMAL ? Form.TEXT : Form.INTEGER;
    }

    @Override
    public Object send(byte[] value, int offset, int length) {
        BigDecimal number = range.admit(read(from, value, offset));
        return to == LogicalType.DECIMAL ? number.toPlainString() : (Object) number.longValue();
    }

    @Override
    public void restore(byte[] value, int offset, int length, Bytes out) {
        BigDecimal number = read(to, value, offset);
        if (from == LogicalType.DECIMAL) {
            Numbers.write(own == null ? number : Range.of(own).admit(number), out);
            return;
        }
        long whole = Range.of(from, Extent.ANY).admit(number).longValue();
        for (int place = bytes(from) - 1; place >= 0; place--) {
            out.putByte((int) (whole >> (Byte.SIZE * place)));
        }
    }

    @Override
    public boolean isNarrowerThan(Extent extent) {
        if (from == LogicalType.DECIMAL && extent.size() == Extent.UNBOUNDED) {
            return true;
        }
        Range source = own == null ? Range.of(from, extent) : Range.of(own);
        return !range.has(source.least())
                || !range.has(source.most())
                || source.most().scale() > range.most().scale();
    }

    private static BigDecimal read(LogicalType type, byte[] value, int offset) {
        return switch (type) {
            case BOOLEAN -> BigDecimal.valueOf(value[offset]);
            case INT16 -> BigDecimal.valueOf((short) Bytes.getShort(value, offset));
            case INT32 -> BigDecimal.valueOf(Bytes.getInt(value, offset));
            case INT64 -> BigDecimal.valueOf(Bytes.getLong(value, offset));
            default -> {
                require(Decimals.isFinite(value, offset), Decimals.isNaN(value, offset) ? Misfit.NAN : Misfit.INFINITY);
                Bytes text = new Bytes(0);
                Decimals.toText(value, offset, text);
                yield new BigDecimal(new String(text.array(), 0, text.size(), UTF_8));
            }
        };
    }

    private static int bytes(LogicalType integer) {
        return switch (integer) {
            case BOOLEAN -> 1;
            case INT16 -> Short.BYTES;
            case INT32 -> Integer.BYTES;
            default -> Long.BYTES;
        };
    }
}
