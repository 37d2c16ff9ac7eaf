package dev.tailrace.engine.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.values.DateFields;
import dev.tailrace.spi.values.Decimals;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;

/** Values as JSON: numbers in full, dates and times as SQL writes them, and bytes in hex after {@code 0x}. */
public final class JsonValues {
    private JsonValues() {}

    public static void write(LogicalType type, byte[] bytes, int offset, int length, JsonGenerator json)
            throws IOException {
        ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
        switch (type) {
            case BOOLEAN -> json.writeBoolean(in.get() != 0);
            case INT16 -> json.writeNumber(in.getShort());
            case INT32 -> json.writeNumber(in.getInt());
            case INT64 -> json.writeNumber(in.getLong());
            case FLOAT32 -> json.writeNumber(in.getFloat());
            case FLOAT64 -> json.writeNumber(in.getDouble());
            case DECIMAL -> decimal(bytes, offset, json);
            case TEXT, JSON, NATIVE_TEXT -> json.writeString(text(bytes, offset, length));
            case BYTES, NATIVE -> json.writeString(hex(bytes, offset, length));
            case BITS -> json.writeString(bits(in.getInt(), bytes, offset + Integer.BYTES));
            case DATE, TIMESTAMP, INSTANT -> json.writeString(date(type, bytes, offset, length));
            case TIME -> json.writeString(clock(in.getLong()));
            case TIME_WITH_ZONE -> json.writeString(clock(in.getLong()) + ZoneOffset.ofTotalSeconds(-in.getInt()));
            case INTERVAL -> json.writeString(interval(in.getLong(), in.getInt(), in.getInt()));
            case UUID -> json.writeString(new UUID(in.getLong(), in.getLong()).toString());
        }
    }

    private static void decimal(byte[] bytes, int offset, JsonGenerator json) throws IOException {
        if (!Decimals.isFinite(bytes, offset)) {
            json.writeString(
                    Decimals.isNaN(bytes, offset)
                            ? "NaN"
                            : Decimals.isNegative(bytes, offset) ? "-Infinity" : "Infinity");
            return;
        }
        Bytes digits = new Bytes(0);
        Decimals.toText(bytes, offset, digits);
        json.writeNumber(new String(digits.array(), 0, digits.size(), UTF_8));
    }

    /** A log that does not name a column's character set may have anything in it. */
    private static String text(byte[] bytes, int offset, int length) {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes, offset, length))
                    .toString();
        } catch (CharacterCodingException e) {
            return hex(bytes, offset, length);
        }
    }

    private static String hex(byte[] bytes, int offset, int length) {
        return "0x" + HexFormat.of().formatHex(bytes, offset, offset + length);
    }

    private static String bits(int count, byte[] bytes, int offset) {
        return IntStream.range(0, count)
                .mapToObj(bit -> (bytes[offset + bit / Byte.SIZE] & (0x80 >> (bit % Byte.SIZE))) == 0 ? "0" : "1")
                .collect(joining());
    }

    private static String date(LogicalType type, byte[] bytes, int offset, int length) {
        if (DateFields.isInfinite(bytes, offset, length)) {
            return bytes[offset] < 0 ? "-infinity" : "infinity";
        }
        DateFields date = DateFields.read(bytes, offset, length);
        // The year 0 of a date that no calendar has is not the year before 1.
        boolean early = date.year() < 1 && length != DateFields.OFF_CALENDAR_BYTES;
        String day = String.format(
                Locale.ROOT, "%04d-%02d-%02d", early ? 1 - date.year() : date.year(), date.month(), date.day());
        String time =
                type == LogicalType.DATE ? "" : " " + clock(date.micros()) + (type == LogicalType.INSTANT ? "Z" : "");
        return day + time + (early ? " BC" : "");
    }

    private static String interval(long micros, int days, int months) {
        return (months == 0 ? "" : months + " months ") + (days == 0 ? "" : days + " days ") + clock(micros);
    }

    private static String clock(long micros) {
        Duration time = Duration.of(micros, ChronoUnit.MICROS).abs();
        String fraction =
                String.format(Locale.ROOT, ".%06d", time.toNanosPart() / 1000).replaceFirst("\\.?0*$", "");
        return String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d%s",
                micros < 0 ? "-" : "",
                time.toHours(),
                time.toMinutesPart(),
                time.toSecondsPart(),
                fraction);
    }
}
