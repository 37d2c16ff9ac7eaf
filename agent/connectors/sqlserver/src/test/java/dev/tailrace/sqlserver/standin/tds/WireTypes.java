package dev.tailrace.sqlserver.standin.tds;

import dev.tailrace.sqlserver.Le;
import dev.tailrace.sqlserver.log.Span;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** Values as TDS carries them. */
final class WireTypes {
    private static final int GUID = 0x24;
    private static final int INTEGER = 0x26;
    private static final int DATE = 0x28;
    private static final int TIME = 0x29;
    private static final int DATETIME2 = 0x2A;
    private static final int DATETIMEOFFSET = 0x2B;
    private static final int BIT = 0x68;
    private static final int DECIMAL = 0x6A;
    private static final int NUMERIC = 0x6C;
    private static final int VARCHAR = 0xA7;
    private static final int FLOAT = 0x6D;
    private static final int VARBINARY = 0xA5;
    private static final int NVARCHAR = 0xE7;
    private static final int MAX = 0xFFFF;
    private static final int DECIMAL_BYTES = 17;

    /** Appends one value of a column, or its NULL. */
    interface Writer {
        void write(Object value, Le out);
    }

    private WireTypes() {}

    /** {@code SQL_Latin1_General_CP1_CI_AS}. */
    static byte[] collation() {
        return new byte[] {0x09, 0x04, (byte) 0xD0, 0x00, 0x34};
    }

    /** Appends the type of a column that has these values. With none, it is text, which the driver turns into any NULL. */
    static Writer describe(List<Object> values, Le out) {
        Object sample = values.isEmpty() ? "" : values.get(0);
        if (sample instanceof Answer.Sized sized) {
            out.add(1, sized.text() ? NVARCHAR : VARBINARY)
                    .add(2, sized.bytes())
                    .add(sized.text() ? collation() : new byte[0]);
            return (value, to) -> to.add(sized.bytes() < 0 ? 8 : 2, -1);
        }
        if (sample instanceof String) {
            out.add(1, NVARCHAR).add(2, MAX).add(collation());
            return (value, to) ->
                    inChunks(value == null ? null : ((String) value).getBytes(StandardCharsets.UTF_16LE), to);
        }
        if (sample instanceof byte[]) {
            out.add(1, VARBINARY).add(2, MAX);
            return (value, to) -> inChunks((byte[]) value, to);
        }
        int scale = sample instanceof BigDecimal
                ? values.stream()
                        .mapToInt(value -> ((BigDecimal) value).scale())
                        .max()
                        .orElse(0)
                : 0;
        out.add(head(sample, scale).bytes());
        return (value, to) -> {
            byte[] bytes = value == null ? new byte[0] : fixed(value, scale).bytes();
            to.add(1, bytes.length).add(bytes);
        };
    }

    /** A type that a client has described, and what reads its values. */
    record Sent(String name, Function<ByteBuffer, Object> reader) {}

    /** Reads a parameter's type and its value. */
    static Object parameter(ByteBuffer in) {
        return sent(in).reader().apply(in);
    }

    static Sent sent(ByteBuffer in) {
        int type = Byte.toUnsignedInt(in.get());
        if (type == INTEGER || type == FLOAT) {
            in.get();
            return new Sent(type == FLOAT ? "float" : "bigint", from -> {
                byte[] value = take(from, from.get());
                if (value.length == 0) {
                    return null;
                }
                long number =
                        Span.of(value).unsigned(0, value.length) << (64 - 8 * value.length) >> (64 - 8 * value.length);
                return type == FLOAT ? (Object) Double.longBitsToDouble(number) : (Object) number;
            });
        }
        if (type != NVARCHAR && type != VARBINARY) {
            throw new ServerException(8009, "The stand-in takes no parameter of type " + type);
        }
        int size = Short.toUnsignedInt(in.getShort());
        take(in, type == NVARCHAR ? collation().length : 0);
        String name = (type == NVARCHAR ? "nvarchar(" : "varbinary(")
                + (size == MAX ? "max" : Integer.toString(type == NVARCHAR ? size / 2 : size)) + ")";
        return new Sent(name, from -> {
            byte[] value = size == MAX ? fromChunks(from) : sized(from);
            if (value != null && size != MAX && value.length > size) {
                throw new ServerException(4815, "Received an invalid column length from the bcp client");
            }
            return value == null || type == VARBINARY ? value : new String(value, StandardCharsets.UTF_16LE);
        });
    }

    /** Passes over what follows an encrypted parameter: its plain type, its algorithm and kind, its key, and a version. */
    static void skipCipher(ByteBuffer in) {
        int type = Byte.toUnsignedInt(in.get());
        take(
                in,
                2
                        + 20
                        + 1
                        + switch (type) {
                            case DATE -> 0;
                            case DECIMAL, NUMERIC -> 3;
                            case VARBINARY -> 2;
                            case NVARCHAR, VARCHAR -> 2 + collation().length;
                            default -> 1;
                        });
    }

    static byte[] take(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    private static Le head(Object sample, int scale) {
        Le head = new Le(0);
        if (sample instanceof BigDecimal) {
            return head.add(1, DECIMAL).add(1, DECIMAL_BYTES).add(1, 38).add(1, scale);
        }
        if (sample instanceof LocalDate) {
            return head.add(1, DATE);
        }
        if (sample instanceof TemporalAccessor) {
            return head.add(
                            1,
                            sample instanceof LocalTime
                                    ? TIME
                                    : sample instanceof LocalDateTime ? DATETIME2 : DATETIMEOFFSET)
                    .add(1, 7);
        }
        int type = sample instanceof Boolean
                ? BIT
                : sample instanceof UUID ? GUID : sample instanceof Float || sample instanceof Double ? FLOAT : INTEGER;
        return head.add(1, type).add(1, fixed(sample, 0).size());
    }

    /** As a row stores it too, but for the size of an integer, a decimal and a time. */
    private static Le fixed(Object value, int scale) {
        Le out = new Le(0);
        if (value instanceof Boolean flag) {
            return out.add(1, flag ? 1 : 0);
        }
        if (value instanceof Float number) {
            return out.add(4, Float.floatToRawIntBits(number));
        }
        if (value instanceof Double number) {
            return out.add(8, Double.doubleToRawLongBits(number));
        }
        if (value instanceof BigDecimal number) {
            BigInteger units = number.setScale(scale, RoundingMode.UNNECESSARY)
                    .unscaledValue()
                    .abs();
            return out.add(1, number.signum() < 0 ? 0 : 1)
                    .add(8, units.longValue())
                    .add(8, units.shiftRight(64).longValue());
        }
        if (value instanceof UUID id) {
            long high = id.getMostSignificantBits();
            return out.add(4, high >>> 32)
                    .add(2, high >>> 16)
                    .add(2, high)
                    .add(8, Long.reverseBytes(id.getLeastSignificantBits()));
        }
        if (value instanceof LocalDate day) {
            return out.add(3, ChronoUnit.DAYS.between(LocalDate.of(1, 1, 1), day));
        }
        if (value instanceof LocalTime time) {
            return out.add(5, time.toNanoOfDay() / 100);
        }
        if (value instanceof LocalDateTime moment) {
            return fixed(moment.toLocalTime(), 0)
                    .add(fixed(moment.toLocalDate(), 0).bytes());
        }
        if (value instanceof OffsetDateTime moment) {
            return fixed(moment.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime(), 0)
                    .add(2, moment.getOffset().getTotalSeconds() / 60);
        }
        return out.add(8, ((Number) value).longValue());
    }

    private static void inChunks(byte[] value, Le out) {
        out.add(8, value == null ? -1 : value.length);
        if (value != null) {
            (value.length == 0 ? out : out.add(4, value.length).add(value)).add(4, 0);
        }
    }

    private static byte[] fromChunks(ByteBuffer in) {
        if (in.getLong() == -1) {
            return null;
        }
        Le value = new Le(0);
        for (int length = in.getInt(); length > 0; length = in.getInt()) {
            value.add(take(in, length));
        }
        return value.bytes();
    }

    private static byte[] sized(ByteBuffer in) {
        int length = Short.toUnsignedInt(in.getShort());
        return length == MAX ? null : take(in, length);
    }
}
