package dev.tailrace.engine.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.values.DateFields;
import dev.tailrace.spi.values.Decimals;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what {@link JsonValues} writes. Nothing is rounded but a float, and a number may also be given in quotes. */
public final class JsonScalars {
    /** Of the largest decimal that any engine has. */
    private static final int MAX_INTEGER_DIGITS = 131_072;

    private static final int MAX_SCALE = 16_383;
    private static final int MICROSECONDS = 6;

    private static final String CLOCK = "(?<hours>\\d{2,10}):(?<minutes>[0-5]\\d):(?<seconds>[0-5]\\d(?:\\.\\d{1,6})?)";
    private static final String ZONE = "(?<zone>Z|[-+]\\d\\d(?::\\d\\d){0,2})";
    private static final String DAY = "(?<year>\\d{4,7})-(?<month>0\\d|1[0-2])-(?<day>[0-2]\\d|3[01])";
    private static final String ERA = "(?<early> BC)?";

    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern TIME_WITH_ZONE = Pattern.compile(CLOCK + ZONE);
    private static final Pattern DATE = Pattern.compile(DAY + ERA);
    private static final Pattern TIMESTAMP = Pattern.compile(DAY + "[ T]" + CLOCK + ERA);
    private static final Pattern INSTANT = Pattern.compile(DAY + "[ T]" + CLOCK + ZONE + ERA);
    private static final Pattern INTERVAL =
            Pattern.compile("(?:(?<months>-?\\d+) months )?(?:(?<days>-?\\d+) days )?(?<minus>-)?" + CLOCK);
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d{1,9})?");
    private static final Set<String> SPECIAL = Set.of("NaN", "Infinity", "-Infinity");

    private JsonScalars() {}

    /** Appends a token's value in the type's encoding, and returns whether it is one. If not, part of it may have been appended. */
    public static boolean read(LogicalType type, JsonToken token, String text, Bytes out) {
        boolean fitting = switch (type) {
            case BOOLEAN -> token.isBoolean();
            case INT16, INT32, INT64, FLOAT32, FLOAT64, DECIMAL -> token.isNumeric() || token == JsonToken.VALUE_STRING;
            default -> token == JsonToken.VALUE_STRING;
        };
        try {
            require(fitting);
            encode(type, text, out);
            return true;
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            return false;
        }
    }

    /** How a value is written, as a noun. */
    public static String form(LogicalType type) {
        return switch (type) {
            case BOOLEAN -> "true or false";
            case INT16 -> "an integer of 16 bits";
            case INT32 -> "an integer of 32 bits";
            case INT64 -> "an integer of 64 bits";
            case FLOAT32, FLOAT64, DECIMAL -> "a number";
            case TEXT, JSON, NATIVE_TEXT -> "a string";
            case BYTES -> "a string of 0x and hexadecimal digits";
            case NATIVE -> "a string of 0x and its binary form in hexadecimal digits";
            case BITS -> "a string of 0s and 1s";
            case DATE -> "a string like YYYY-MM-DD";
            case TIME -> "a string like hh:mm:ss";
            case TIME_WITH_ZONE -> "a string like hh:mm:ss+hh:mm";
            case TIMESTAMP -> "a string like YYYY-MM-DD hh:mm:ss";
            case INSTANT -> "a string like YYYY-MM-DD hh:mm:ssZ";
            case INTERVAL -> "a string like M months D days hh:mm:ss";
            case UUID -> "a string with a UUID";
        };
    }

    private static void encode(LogicalType type, String text, Bytes out) {
        switch (type) {
            case BOOLEAN -> out.putByte(Boolean.parseBoolean(text) ? 1 : 0);
            case INT16 -> out.putShort(number(text).shortValueExact());
            case INT32 -> out.putInt(number(text).intValueExact());
            case INT64 -> out.putLong(number(text).longValueExact());
            case FLOAT32 -> {
                float number = Float.parseFloat(text);
                requireFloat(text, number);
                out.putInt(Float.floatToIntBits(number));
            }
            case FLOAT64 -> {
                double number = Double.parseDouble(text);
                requireFloat(text, number);
                out.putLong(Double.doubleToLongBits(number));
            }
            case DECIMAL -> decimal(text, out);
            case TEXT, JSON, NATIVE_TEXT -> {
                require(UTF_8.newEncoder().canEncode(text));
                put(text.getBytes(UTF_8), out);
            }
            case BYTES, NATIVE -> {
                require(text.startsWith("0x"));
                put(HexFormat.of().parseHex(text, 2, text.length()), out);
            }
            case BITS -> bits(text, out);
            case DATE, TIMESTAMP, INSTANT -> date(type, text, out);
            case TIME -> out.putLong(timeOfDay(match(TIME, text)));
            case TIME_WITH_ZONE -> {
                Matcher parts = match(TIME_WITH_ZONE, text);
                out.putLong(timeOfDay(parts)).putInt(-secondsEast(parts));
            }
            case INTERVAL -> {
                Matcher parts = match(INTERVAL, text);
                out.putLong((parts.group("minus") == null
                                        ? micros(parts)
                                        : micros(parts).negate())
                                .longValueExact())
                        .putInt(count(parts, "days"))
                        .putInt(count(parts, "months"));
            }
            case UUID -> put(HexFormat.of().parseHex(match(UUID, text).group().replace("-", "")), out);
        }
    }

    private static BigDecimal number(String text) {
        BigDecimal number = new BigDecimal(match(NUMBER, text).group());
        require(number.scale() <= MAX_SCALE && (long) number.precision() - number.scale() <= MAX_INTEGER_DIGITS);
        return number;
    }

    private static void requireFloat(String text, double number) {
        require(Double.isFinite(number) ? NUMBER.matcher(text).matches() : SPECIAL.contains(text));
    }

    private static void decimal(String text, Bytes out) {
        if (SPECIAL.contains(text)) {
            Decimals.fromSpecial(Double.parseDouble(text), out);
        } else {
            byte[] digits = number(text).toPlainString().getBytes(UTF_8);
            Decimals.fromText(digits, 0, digits.length, out);
        }
    }

    private static void bits(String text, Bytes out) {
        byte[] bytes = new byte[(text.length() + Byte.SIZE - 1) / Byte.SIZE];
        for (int bit = 0; bit < text.length(); bit++) {
            require(text.charAt(bit) == '0' || text.charAt(bit) == '1');
            bytes[bit / Byte.SIZE] |= (byte) (text.charAt(bit) == '1' ? 0x80 >> (bit % Byte.SIZE) : 0);
        }
        put(bytes, out.putInt(text.length()));
    }

    private static void date(LogicalType type, String text, Bytes out) {
        boolean timed = type != LogicalType.DATE;
        if (text.equals("infinity") || text.equals("-infinity")) {
            if (timed) {
                out.putLong(text.startsWith("-") ? Long.MIN_VALUE : Long.MAX_VALUE);
            } else {
                out.putInt(text.startsWith("-") ? Integer.MIN_VALUE : Integer.MAX_VALUE);
            }
            return;
        }
        Matcher parts = match(type == LogicalType.INSTANT ? INSTANT : timed ? TIMESTAMP : DATE, text);
        int year = count(parts, "year");
        int month = count(parts, "month");
        int day = count(parts, "day");
        long micros = timed ? timeOfDay(parts) : 0;
        long east = type == LogicalType.INSTANT ? TimeUnit.SECONDS.toMicros(secondsEast(parts)) : 0;
        boolean early = parts.group("early") != null;
        DateFields fields = new DateFields(year, month, day, micros);
        if (!early && !fields.isOnCalendar()) {
            require(east == 0 && year <= 0xffff);
            fields.writeTimestamp(out);
            return;
        }
        require(year > 0);
        long days = LocalDate.of(early ? 1 - year : year, month, day).toEpochDay() - DateFields.EPOCH_DAY;
        if (timed) {
            out.putLong(Math.addExact(Math.multiplyExact(days, DateFields.MICROS_PER_DAY), micros - east));
        } else {
            out.putInt(Math.toIntExact(days));
        }
    }

    private static long timeOfDay(Matcher parts) {
        long micros = micros(parts).longValueExact();
        require(micros <= DateFields.MICROS_PER_DAY);
        return micros;
    }

    private static BigDecimal micros(Matcher parts) {
        long minutes = Long.parseLong(parts.group("hours")) * 60 + count(parts, "minutes");
        return BigDecimal.valueOf(minutes * 60)
                .add(new BigDecimal(parts.group("seconds")))
                .movePointRight(MICROSECONDS);
    }

    private static int secondsEast(Matcher parts) {
        return ZoneOffset.of(parts.group("zone")).getTotalSeconds();
    }

    private static int count(Matcher parts, String name) {
        return parts.group(name) == null ? 0 : Integer.parseInt(parts.group(name));
    }

    private static Matcher match(Pattern pattern, String text) {
        Matcher parts = pattern.matcher(text);
        require(parts.matches());
        return parts;
    }

    private static void put(byte[] bytes, Bytes out) {
        out.put(bytes, 0, bytes.length);
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new IllegalArgumentException("Not a value of its type");
        }
    }
}
