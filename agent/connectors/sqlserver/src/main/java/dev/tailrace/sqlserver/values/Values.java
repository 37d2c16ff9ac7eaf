package dev.tailrace.sqlserver.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.values.DateFields;
import dev.tailrace.spi.values.Decimals;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.rows.Numbers;
import dev.tailrace.sqlserver.rows.Times;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One value in a query. Text is fetched as its stored bytes, so that it is decoded, or refused, exactly as it is in the log. */
public final class Values {
    private static final int MOST_BYTES = 8000;

    private Values() {}

    /** What to select for an expression of a type. */
    public static String selecting(String expression, ColumnType type) {
        String bytes = type.isLarge() ? "max" : Integer.toString(MOST_BYTES);
        return switch (type.id()) {
            case ColumnType.CHAR, ColumnType.VARCHAR, ColumnType.TEXT ->
                "CAST(CAST(%s AS varchar(%s)) AS varbinary(%s))".formatted(expression, bytes, bytes);
            case ColumnType.NCHAR, ColumnType.NVARCHAR, ColumnType.NTEXT, ColumnType.XML ->
                "CAST(CAST(%s AS nvarchar(%s)) AS varbinary(%s))"
                        .formatted(expression, type.isLarge() ? "max" : MOST_BYTES / 2, bytes);
            case ColumnType.CLR, ColumnType.IMAGE -> "CAST(" + expression + " AS varbinary(max))";
            default -> expression;
        };
    }

    /**
     * Appends the length and the value of what {@link #selecting} selected.
     *
     * @throws MalformedException for text that is not valid
     */
    public static void read(ResultSet row, int index, ColumnType type, Bytes out) throws SQLException {
        int start = out.size();
        out.putInt(Row.NULL);
        append(row, index, type, out);
        if (row.wasNull()) {
            out.cut(start + Integer.BYTES);
        } else {
            Bytes.setInt(out.array(), start, out.size() - start - Integer.BYTES);
        }
    }

    /** What stands in a statement for a {@link #parameter}. Text takes the column's collation first, and with it the code page. */
    public static String placeholder(ColumnType type, @Nullable String collation) {
        String declaration = switch (type.id()) {
            case ColumnType.ROWVERSION -> "binary(8)";
            default -> type.declaration();
        };
        return type.logical() == LogicalType.NATIVE
                ? "?"
                : "CAST(?" + (collation == null ? "" : " COLLATE " + collation) + " AS " + declaration + ")";
    }

    /** A value that is not NULL, as bytes or as text that the server reads the same in every language. */
    public static Object parameter(ColumnType type, Row row, int column) {
        byte[] bytes = row.bytes();
        int at = row.valueOffset(column);
        int length = row.valueLength(column);
        return switch (type.logical()) {
            case BOOLEAN -> Byte.toString(bytes[at]);
            case INT16, INT32, INT64 -> new BigInteger(bytes, at, length).toString();
            case FLOAT32 -> Double.toString(Float.intBitsToFloat(Bytes.getInt(bytes, at)));
            case FLOAT64 -> Double.toString(Double.longBitsToDouble(Bytes.getLong(bytes, at)));
            case DECIMAL -> {
                Bytes text = new Bytes(0);
                Decimals.toText(bytes, at, text);
                yield new String(text.array(), 0, text.size(), UTF_8);
            }
            case TEXT -> new String(bytes, at, length, UTF_8);
            case UUID -> new UUID(Bytes.getLong(bytes, at), Bytes.getLong(bytes, at + Long.BYTES)).toString();
            case TIME ->
                DateTimeFormatter.ISO_LOCAL_TIME.format(
                        LocalTime.MIDNIGHT.plus(Bytes.getLong(bytes, at), ChronoUnit.MICROS));
            case DATE, TIMESTAMP -> {
                DateFields fields = DateFields.read(bytes, at, length);
                LocalDate day = LocalDate.of(fields.year(), fields.month(), fields.day());
                yield type.logical() == LogicalType.DATE
                        ? day.toString()
                        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                                day.atStartOfDay().plus(fields.micros(), ChronoUnit.MICROS));
            }
            default -> Arrays.copyOfRange(bytes, at, at + length);
        };
    }

    private static void append(ResultSet row, int index, ColumnType type, Bytes out) throws SQLException {
        switch (type.id()) {
            case ColumnType.BIT -> out.putByte(row.getBoolean(index) ? 1 : 0);
            case ColumnType.TINYINT, ColumnType.SMALLINT -> out.putShort(row.getShort(index));
            case ColumnType.INT -> out.putInt(row.getInt(index));
            case ColumnType.BIGINT -> out.putLong(row.getLong(index));
            case ColumnType.REAL -> out.putInt(Float.floatToRawIntBits(row.getFloat(index)));
            case ColumnType.FLOAT -> out.putLong(Double.doubleToRawLongBits(row.getDouble(index)));
            case ColumnType.DECIMAL, ColumnType.NUMERIC, ColumnType.MONEY, ColumnType.SMALLMONEY ->
                ifPresent(
                        row.getBigDecimal(index),
                        value -> Numbers.write(value.setScale(type.extent().scale(), RoundingMode.UNNECESSARY), out));
            case ColumnType.UNIQUEIDENTIFIER ->
                ifPresent(row.getString(index), text -> {
                    UUID value = UUID.fromString(text);
                    out.putLong(value.getMostSignificantBits()).putLong(value.getLeastSignificantBits());
                });
            case ColumnType.DATE ->
                ifPresent(row.getObject(index, LocalDate.class), value -> Times.write(type, value, out));
            case ColumnType.TIME ->
                ifPresent(row.getObject(index, LocalTime.class), value -> Times.write(type, value, out));
            case ColumnType.SMALLDATETIME, ColumnType.DATETIME, ColumnType.DATETIME2 ->
                ifPresent(row.getObject(index, LocalDateTime.class), value -> Times.write(type, value, out));
            // As an object it would pass through a calendar that changes its rules in 1582.
            case ColumnType.DATETIMEOFFSET ->
                ifPresent(row.getString(index), text -> Times.write(type, Times.parseWithOffset(text), out));
            default -> ifPresent(row.getBytes(index), stored -> type.reader().read(Span.of(stored), out));
        }
    }

    private static <T> void ifPresent(@Nullable T value, Consumer<T> use) {
        if (value != null) {
            use.accept(value);
        }
    }
}
