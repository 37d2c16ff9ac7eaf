package dev.tailrace.spi.values;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.LogicalType;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * A {@link LogicalType#DATE}, {@link LogicalType#TIMESTAMP} or {@link LogicalType#INSTANT} as a calendar shows it.
 *
 * <p>Some engines hold dates that no calendar has: a zero year, month or day, or the 31st of February. Such a value keeps its
 * fields, and is told from the rest by its length.
 *
 * <pre>
 * year: u16 | month: u8 | day: u8 | microseconds since midnight: i64
 * </pre>
 */
public record DateFields(int year, int month, int day, long micros) {
    public static final int OFF_CALENDAR_BYTES = 12;
    public static final long MICROS_PER_DAY = 86_400_000_000L;

    /** From 1970-01-01 to 2000-01-01. */
    public static final long EPOCH_DAY = 10_957;

    public static boolean isInfinite(byte[] value, int offset, int length) {
        if (length == Integer.BYTES) {
            int days = Bytes.getInt(value, offset);
            return days == Integer.MIN_VALUE || days == Integer.MAX_VALUE;
        }
        long micros = Bytes.getLong(value, offset);
        return length == Long.BYTES && (micros == Long.MIN_VALUE || micros == Long.MAX_VALUE);
    }

    /** Reads a value that is not infinite. The year before 1 is 0. */
    public static DateFields read(byte[] value, int offset, int length) {
        if (length == OFF_CALENDAR_BYTES) {
            return new DateFields(
                    Bytes.getShort(value, offset),
                    value[offset + 2],
                    value[offset + 3],
                    Bytes.getLong(value, offset + 4));
        }
        if (length == Integer.BYTES) {
            return of(Bytes.getInt(value, offset), 0);
        }
        long micros = Bytes.getLong(value, offset);
        return of(Math.floorDiv(micros, MICROS_PER_DAY), Math.floorMod(micros, MICROS_PER_DAY));
    }

    public void writeDate(Bytes out) {
        if (isOnCalendar()) {
            out.putInt((int) days());
        } else {
            writeFields(out);
        }
    }

    public void writeTimestamp(Bytes out) {
        if (isOnCalendar()) {
            out.putLong(days() * MICROS_PER_DAY + micros);
        } else {
            writeFields(out);
        }
    }

    private static DateFields of(long days, long micros) {
        LocalDate date = LocalDate.ofEpochDay(days + EPOCH_DAY);
        return new DateFields(date.getYear(), date.getMonthValue(), date.getDayOfMonth(), micros);
    }

    public boolean isOnCalendar() {
        return year > 0
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(year));
    }

    private long days() {
        return LocalDate.of(year, month, day).toEpochDay() - EPOCH_DAY;
    }

    private void writeFields(Bytes out) {
        out.putShort(year).putByte(month).putByte(day).putLong(micros);
    }
}
