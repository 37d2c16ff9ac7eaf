package dev.tailrace.sqlserver.rows;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.values.DateFields;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Span;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Stored dates and times. No logical type has a seventh digit of a second, or an instant's offset, so those travel as text, as the server writes them. */
public final class Times {
    private static final int MOST_LOGICAL_SCALE = 6;
    private static final int MOST_SCALE = 7;
    private static final int DATE_BYTES = 3;
    private static final int MOST_OFFSET_MINUTES = 14 * 60;
    private static final long NANOS_PER_DAY = TimeUnit.DAYS.toNanos(1);
    private static final LocalDate YEAR_1 = LocalDate.of(1, 1, 1);
    private static final LocalDate YEAR_1900 = LocalDate.of(1900, 1, 1);

    private static final OffsetDateTime ANY_TIME = Instant.EPOCH.atOffset(ZoneOffset.UTC);
    private static final Map<List<Integer>, DateTimeFormatter> FORMATS = new ConcurrentHashMap<>();

    private Times() {}

    /** A {@code datetime}: 300ths of a second, which the server shows as the nearest millisecond, and then days since 1900. */
    public static LocalDateTime dateTime(Span stored) {
        long millis = (stored.u32(0) * 10 + 1) / 3;
        int days = (int) stored.u32(4);
        return day(YEAR_1900, days).atTime(clock(TimeUnit.MILLISECONDS.toNanos(millis)));
    }

    static void dateTime(Span stored, Bytes out) {
        write(dateTime(stored), out);
    }

    static void smallDateTime(Span stored, Bytes out) {
        write(day(YEAR_1900, stored.u16(2)).atTime(clock(TimeUnit.MINUTES.toNanos(stored.u16(0)))), out);
    }

    static void date(Span stored, Bytes out) {
        out.putInt((int) (day(YEAR_1, stored.unsigned(0, DATE_BYTES)).toEpochDay() - DateFields.EPOCH_DAY));
    }

    static ColumnType time(int scale) {
        return type(ColumnType.TIME, "time", scale, size(scale), stored -> clock(stored, scale));
    }

    static ColumnType dateTime2(int scale) {
        return type(
                ColumnType.DATETIME2, "datetime2", scale, size(scale) + DATE_BYTES, stored -> moment(stored, scale));
    }

    /** It is stored in UTC, with the offset's minutes after it. */
    static ColumnType dateTimeOffset(int scale) {
        int size = size(scale) + DATE_BYTES + Short.BYTES;
        return type(ColumnType.DATETIMEOFFSET, "datetimeoffset", scale, size, stored -> {
            int minutes = (short) stored.u16(size - Short.BYTES);
            require(Math.abs(minutes) <= MOST_OFFSET_MINUTES);
            return moment(stored, scale)
                    .atOffset(ZoneOffset.UTC)
                    .withOffsetSameInstant(ZoneOffset.ofTotalSeconds(minutes * 60));
        });
    }

    /** Appends a value of a type in its logical type's encoding. */
    public static void write(ColumnType type, TemporalAccessor value, Bytes out) {
        write(type.id(), type.logical(), type.extent().scale(), value, out);
    }

    /** As the server writes a {@code datetimeoffset}. */
    public static OffsetDateTime parseWithOffset(String text) {
        return OffsetDateTime.parse(text.replaceFirst(" ", "T").replace(" ", ""));
    }

    private static ColumnType type(int id, String name, int scale, int size, Function<Span, TemporalAccessor> reading) {
        LogicalType logical = scale > MOST_LOGICAL_SCALE || id == ColumnType.DATETIMEOFFSET
                ? LogicalType.TEXT
                : id == ColumnType.TIME ? LogicalType.TIME : LogicalType.TIMESTAMP;
        Extent extent = logical == LogicalType.TEXT
                ? new Extent(format(id, scale).format(ANY_TIME).length(), scale)
                : Extent.ofScale(scale);
        return new ColumnType(
                id,
                name + "(" + scale + ")",
                logical,
                extent,
                size,
                (in, out) -> write(id, logical, scale, reading.apply(in), out));
    }

    private static void write(int id, LogicalType logical, int scale, TemporalAccessor value, Bytes out) {
        switch (logical) {
            case DATE -> out.putInt((int) (LocalDate.from(value).toEpochDay() - DateFields.EPOCH_DAY));
            case TIME -> out.putLong(micros(LocalTime.from(value)));
            case TIMESTAMP -> write(LocalDateTime.from(value), out);
            default -> CodePages.write(format(id, scale).format(value), out);
        }
    }

    private static DateTimeFormatter format(int id, int scale) {
        return FORMATS.computeIfAbsent(
                List.of(id, scale),
                any -> DateTimeFormatter.ofPattern(
                        (id == ColumnType.TIME ? "" : "uuuu-MM-dd ")
                                + pattern(scale)
                                + (id == ColumnType.DATETIMEOFFSET ? " xxx" : ""),
                        Locale.ROOT));
    }

    private static String pattern(int scale) {
        return "HH:mm:ss" + (scale == 0 ? "" : "." + "S".repeat(scale));
    }

    private static int size(int scale) {
        require(scale <= MOST_SCALE);
        return scale <= 2 ? 3 : scale <= 4 ? 4 : 5;
    }

    private static LocalDateTime moment(Span stored, int scale) {
        return day(YEAR_1, stored.unsigned(size(scale), DATE_BYTES)).atTime(clock(stored, scale));
    }

    private static LocalTime clock(Span stored, int scale) {
        return clock(stored.unsigned(0, size(scale)) * (long) Math.pow(10, 9 - scale));
    }

    private static LocalTime clock(long nanos) {
        require(nanos < NANOS_PER_DAY);
        return LocalTime.ofNanoOfDay(nanos);
    }

    private static LocalDate day(LocalDate first, long days) {
        LocalDate day = first.plusDays(days);
        require(day.getYear() >= 1 && day.getYear() <= 9999);
        return day;
    }

    private static long micros(LocalTime time) {
        return ChronoUnit.MICROS.between(LocalTime.MIDNIGHT, time);
    }

    private static void write(LocalDateTime value, Bytes out) {
        new DateFields(value.getYear(), value.getMonthValue(), value.getDayOfMonth(), micros(value.toLocalTime()))
                .writeTimestamp(out);
    }

    private static void require(boolean inRange) {
        if (!inRange) {
            throw new MalformedException("a date or a time is out of range");
        }
    }
}
