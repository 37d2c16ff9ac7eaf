package dev.tailrace.sqlserver.apply;

import com.microsoft.sqlserver.jdbc.SQLServerPreparedStatement;
import dev.tailrace.sqlserver.rows.ColumnType;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.TimeZone;
import microsoft.sql.DateTimeOffset;
import org.jspecify.annotations.Nullable;

/** Parameters for Always Encrypted columns. The server cannot convert what it cannot read, so each has its column's very type. */
final class Encrypting {
    private Encrypting() {}

    /** The driver is told to fail rather than send the value in the clear, whatever the server says of the column. */
    static void set(SQLServerPreparedStatement statement, int index, ColumnType type, @Nullable Object sent)
            throws SQLException {
        int scale = Math.max(0, type.extent().scale());
        // Only these two setters heed the scale of a time.
        if (type.id() == ColumnType.DATETIMEOFFSET) {
            statement.setDateTimeOffset(
                    index, sent == null ? null : withOffset(OffsetDateTime.parse((String) sent)), scale, true);
        } else if (type.id() == ColumnType.DATETIME2) {
            statement.setTimestamp(
                    index, sent == null ? null : Timestamp.valueOf(LocalDateTime.parse((String) sent)), scale, true);
        } else {
            int jdbcType = jdbcType(type);
            statement.setObject(
                    index,
                    sent == null ? null : value(type, sent),
                    jdbcType,
                    jdbcType == Types.DECIMAL ? (int) type.extent().size() : null,
                    scale,
                    true);
        }
    }

    /** The driver reads its fields back from the old calendar, so they are put in by that. */
    private static DateTimeOffset withOffset(OffsetDateTime moment) {
        OffsetDateTime utc = moment.withOffsetSameInstant(ZoneOffset.UTC);
        Timestamp stamp = new Timestamp(new Calendar.Builder()
                .setCalendarType("gregory")
                .setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC))
                .setDate(utc.getYear(), utc.getMonthValue() - 1, utc.getDayOfMonth())
                .setTimeOfDay(utc.getHour(), utc.getMinute(), utc.getSecond())
                .build()
                .getTimeInMillis());
        stamp.setNanos(utc.getNano());
        return DateTimeOffset.valueOf(stamp, moment.getOffset().getTotalSeconds() / 60);
    }

    private static Object value(ColumnType type, Object sent) {
        return switch (type.id()) {
            case ColumnType.BIT -> (Long) sent == 1;
            case ColumnType.TINYINT, ColumnType.SMALLINT -> ((Long) sent).shortValue();
            case ColumnType.INT -> ((Long) sent).intValue();
            case ColumnType.REAL -> ((Double) sent).floatValue();
            case ColumnType.DECIMAL, ColumnType.NUMERIC, ColumnType.MONEY, ColumnType.SMALLMONEY ->
                new BigDecimal((String) sent);
            case ColumnType.DATE -> Date.valueOf(LocalDate.parse((String) sent));
            // Any other object would lose its fraction.
            case ColumnType.TIME ->
                Timestamp.valueOf(LocalTime.parse((String) sent).atDate(LocalDate.EPOCH));
            case ColumnType.DATETIME, ColumnType.SMALLDATETIME -> Timestamp.valueOf(LocalDateTime.parse((String) sent));

            default -> sent;
        };
    }

    private static int jdbcType(ColumnType type) {
        return switch (type.id()) {
            case ColumnType.BIT -> Types.BIT;
            case ColumnType.TINYINT -> Types.TINYINT;
            case ColumnType.SMALLINT -> Types.SMALLINT;
            case ColumnType.INT -> Types.INTEGER;
            case ColumnType.BIGINT -> Types.BIGINT;
            case ColumnType.REAL -> Types.REAL;
            case ColumnType.FLOAT -> Types.DOUBLE;
            case ColumnType.DECIMAL, ColumnType.NUMERIC -> Types.DECIMAL;
            case ColumnType.MONEY -> microsoft.sql.Types.MONEY;
            case ColumnType.SMALLMONEY -> microsoft.sql.Types.SMALLMONEY;
            case ColumnType.DATE -> Types.DATE;
            case ColumnType.TIME -> Types.TIME;

            case ColumnType.DATETIME -> microsoft.sql.Types.DATETIME;
            case ColumnType.SMALLDATETIME -> microsoft.sql.Types.SMALLDATETIME;

            case ColumnType.UNIQUEIDENTIFIER -> microsoft.sql.Types.GUID;
            case ColumnType.CHAR, ColumnType.VARCHAR -> type.isLarge() ? Types.LONGVARCHAR : Types.VARCHAR;
            case ColumnType.NCHAR, ColumnType.NVARCHAR -> type.isLarge() ? Types.LONGNVARCHAR : Types.NVARCHAR;
            default -> type.isLarge() ? Types.LONGVARBINARY : Types.VARBINARY;
        };
    }
}
