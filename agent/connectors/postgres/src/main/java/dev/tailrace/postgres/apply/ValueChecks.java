package dev.tailrace.postgres.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.postgres.catalog.BaseType;
import dev.tailrace.postgres.wire.BoundColumn;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.values.DateFields;
import dev.tailrace.spi.values.Decimals;
import dev.tailrace.spi.values.Intervals;
import dev.tailrace.spi.values.Misfit;
import dev.tailrace.spi.values.Texts;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What each kind of column asks of a value that comes from a column of another type. */
final class ValueChecks {
    private ValueChecks() {}

    /** Null when every value fits. */
    static @Nullable ValueCheck of(BoundColumn column) {
        BoundColumn.Reception into = column.reception();
        return into == null ? null : of(column.type(), into, column.isJsonb());
    }

    static @Nullable ValueCheck of(LogicalType sent, BoundColumn.Reception into, boolean jsonb) {
        BaseType base = into.base();
        return switch (sent) {
            case INT16, INT32, INT64 -> ofInteger(sent, into);
            case DECIMAL -> into.type() == LogicalType.DECIMAL && !base.isBounded() ? null : ofDecimal(into);
            case TEXT ->
                into.type() != sent
                        ? RespelledChecks.ofText(into)
                        : into.labels() == null ? ofText(base) : ofLabel(into.labels());
            case JSON -> jsonb ? ValueChecks::judgeJsonb : null;
            case BITS ->
                base.isBounded() ? (value, offset, length) -> judgeSize(Bytes.getInt(value, offset), base) : null;
            case DATE, TIMESTAMP, INSTANT -> ofDate(base.resolution());
            case TIME, TIME_WITH_ZONE, INTERVAL ->
                into.type() != sent ? RespelledChecks.ofSpan(base.resolution()) : ofTime(base.resolution());
            default -> null;
        };
    }

    private static @Nullable ValueCheck ofInteger(LogicalType sent, BoundColumn.Reception into) {
        if (into.type() == LogicalType.DECIMAL) {
            return into.base().isBounded()
                    ? (value, offset, length) ->
                            judgeNumeric(BigDecimal.valueOf(integer(value, offset, length)), into.base())
                    : null;
        }
        long most = most(into.type());
        long least = least(into.type());
        return most >= most(sent)
                ? null
                : (value, offset, length) -> {
                    long number = integer(value, offset, length);
                    return number < least || number > most ? Misfit.OUT_OF_RANGE : null;
                };
    }

    private static ValueCheck ofDecimal(BoundColumn.Reception into) {
        BaseType base = into.base();
        boolean integer = into.type() != LogicalType.DECIMAL;
        // Counting digits settles nearly every value, without an allocation.
        int sureDigits = integer ? Long.toString(most(into.type())).length() - 1 : base.modifier() - base.scale();
        return (value, offset, length) -> {
            if (!Decimals.isFinite(value, offset)) {
                return !Decimals.isNaN(value, offset) ? Misfit.INFINITY : integer ? Misfit.NAN : null;
            }
            if (Decimals.integerDigits(value, offset) <= sureDigits
                    && Decimals.fractionDigits(value, offset) <= base.scale()) {
                return null;
            }
            Bytes text = new Bytes(0);
            Decimals.toText(value, offset, text);
            BigDecimal number = new BigDecimal(new String(text.array(), 0, text.size(), UTF_8));
            return integer ? judgeInteger(number, into.type()) : judgeNumeric(number, base);
        };
    }

    private static @Nullable Misfit judgeInteger(BigDecimal number, LogicalType type) {
        if (number.compareTo(BigDecimal.valueOf(least(type))) < 0
                || number.compareTo(BigDecimal.valueOf(most(type))) > 0) {
            return Misfit.OUT_OF_RANGE;
        }
        return number.stripTrailingZeros().scale() > 0 ? Misfit.TOO_PRECISE : null;
    }

    private static @Nullable Misfit judgeNumeric(BigDecimal number, BaseType numeric) {
        if (number.signum() == 0) {
            return null;
        }
        if (number.precision() - number.scale() > numeric.modifier() - numeric.scale()) {
            return Misfit.OUT_OF_RANGE;
        }
        return number.stripTrailingZeros().scale() > numeric.scale() ? Misfit.TOO_PRECISE : null;
    }

    /** Left to itself, the server drops the spaces that go past a length. */
    private static ValueCheck ofText(BaseType base) {
        int mostBytes = base.name().equals("name") ? BaseType.MAX_NAME_BYTES : Integer.MAX_VALUE;
        int sureBytes = base.pads() ? -1 : base.isBounded() ? base.modifier() : Integer.MAX_VALUE;
        return (value, offset, length) -> {
            if (Texts.findNul(value, offset, offset + length) >= 0) {
                return Misfit.NUL_IN_TEXT;
            }
            if (length > mostBytes) {
                return Misfit.TOO_LONG;
            }
            return length <= sureBytes ? null : judgeSize(Texts.characters(value, offset, length), base);
        };
    }

    private static ValueCheck ofLabel(List<String> labels) {
        Set<ByteBuffer> known = labels.stream()
                .map(label -> ByteBuffer.wrap(label.getBytes(UTF_8)))
                .collect(Collectors.toSet());
        return (value, offset, length) ->
                known.contains(ByteBuffer.wrap(value, offset, length)) ? null : Misfit.UNKNOWN_LABEL;
    }

    private static @Nullable Misfit judgeJsonb(byte[] value, int offset, int length) {
        return Texts.findNulEscape(value, offset, offset + length) < 0 ? null : Misfit.NUL_IN_TEXT;
    }

    static @Nullable Misfit judgeSize(int size, BaseType base) {
        if (size > base.modifier()) {
            return Misfit.TOO_LONG;
        }
        return size < base.modifier() && base.pads() ? Misfit.PADDED : null;
    }

    private static ValueCheck ofDate(long resolution) {
        return (value, offset, length) -> {
            if (length == DateFields.OFF_CALENDAR_BYTES) {
                return Misfit.ZERO_DATE;
            }
            return length == Integer.BYTES || DateFields.isInfinite(value, offset, length)
                    ? null
                    : judgeMicros(value, offset, resolution);
        };
    }

    private static @Nullable ValueCheck ofTime(long resolution) {
        return resolution == 1
                ? null
                : (value, offset, length) -> length == 2 * Long.BYTES && Intervals.isInfinite(value, offset)
                        ? null
                        : judgeMicros(value, offset, resolution);
    }

    private static @Nullable Misfit judgeMicros(byte[] value, int offset, long resolution) {
        return Bytes.getLong(value, offset) % resolution == 0 ? null : Misfit.TOO_PRECISE;
    }

    private static long integer(byte[] value, int offset, int length) {
        return switch (length) {
            case Short.BYTES -> (short) Bytes.getShort(value, offset);
            case Integer.BYTES -> Bytes.getInt(value, offset);
            default -> Bytes.getLong(value, offset);
        };
    }

    private static long most(LogicalType integer) {
        return switch (integer) {
            case BOOLEAN -> 1;
            case INT16 -> Short.MAX_VALUE;
            case INT32 -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
    }

    private static long least(LogicalType integer) {
        return integer == LogicalType.BOOLEAN ? 0 : -most(integer) - 1;
    }
}
