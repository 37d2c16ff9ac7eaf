package dev.tailrace.mysql.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.mysql.statements.Literal;
import dev.tailrace.mysql.statements.SessionState;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.types.Supply;
import dev.tailrace.mysql.values.Numbers;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.values.DateFields;
import dev.tailrace.spi.values.Decimals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Works out what the rows that are there take in a new column. It knows the plain ways to write a value of each type. What the
 * server would have to round, cut or guess at is not proven.
 */
final class Fills {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,70}(\\.\\d{0,70})?|\\.\\d{1,70})([eE][-+]?\\d{1,3})?");
    private static final String CLOCK = "(\\d{1,3}):([0-5]\\d):([0-5]\\d)(?:\\.(\\d{1,6}))?";
    private static final Pattern TIME = Pattern.compile("(-?)" + CLOCK);
    private static final Pattern DATE = Pattern.compile("(\\d{4})-(0\\d|1[0-2])-([0-2]\\d|3[01])(?:[ T](\\d\\d:.*))?");
    private static final String ZERO_DATE = "0000-00-00";

    private final MysqlType type;
    private final SessionState session;
    private final Bytes out = new Bytes(0);

    private Fills(MysqlType type, SessionState session) {
        this.type = type;
        this.session = session;
    }

    /** Empty when it is not proven. */
    static Optional<TableChange.Added> of(Slot column, @Nullable Literal initial, SessionState session) {
        if (column.supply() != Supply.WRITTEN) {
            return Optional.empty();
        }
        if (column.nullable() && (initial == null || initial instanceof Literal.Null)) {
            return Optional.of(new TableChange.Added(column.name(), null));
        }
        Fills fill = new Fills(column.type(), session);
        return fill.write(initial == null ? fill.implicit() : initial)
                ? Optional.of(new TableChange.Added(
                        column.name(), HexFormat.of().formatHex(fill.out.array(), 0, fill.out.size())))
                : Optional.empty();
    }

    /** What a column that takes no NULL has for want of a default. */
    private Literal implicit() {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL, FLOAT, DOUBLE, BIT, YEAR ->
                new Literal.Numeral("0");
            case DATE, DATETIME, TIMESTAMP -> new Literal.Text(ZERO_DATE);
            case TIME -> new Literal.Text("00:00:00");
            case ENUM -> new Literal.Text(type.labels().get(0));
            case UUID -> new Literal.Text("00000000-0000-0000-0000-000000000000");
            case INET4 -> new Literal.Text("0.0.0.0");
            case INET6 -> new Literal.Text("::");
            default -> new Literal.Text("");
        };
    }

    private boolean write(Literal literal) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL -> exact(digits(literal));
            case FLOAT, DOUBLE -> approximate(digits(literal));
            case BIT -> bits(literal);
            case YEAR -> year(literal);
            case BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB -> bytes(literal);
            case CHAR, VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT ->
                literal instanceof Literal.Numeral number
                        ? number.digits().matches("0|-?[1-9]\\d{0,17}") && text(number.digits())
                        : literal instanceof Literal.Text text && text(text.text());
            case JSON, GEOMETRY, VECTOR -> false;
            default -> literal instanceof Literal.Text text && spelled(text.text());
        };
    }

    private boolean spelled(String text) {
        return switch (type.kind()) {
            case TIME -> time(text);
            case DATE, DATETIME, TIMESTAMP -> date(text);
            case ENUM -> type.labels().contains(text) && !text.isEmpty() && holds(text) && put(text);
            case SET -> members(text);
            case UUID ->
                text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")
                        && put(HexFormat.of().parseHex(text.replace("-", "")));
            case INET4 -> text.matches("((0|[1-9]\\d{0,2})\\.){3}(0|[1-9]\\d{0,2})") && put(text);
            default -> text.matches("::1?") && put(text);
        };
    }

    /** Empty for what is no number. */
    private static String digits(Literal literal) {
        String digits = literal instanceof Literal.Numeral number
                ? number.digits()
                : literal instanceof Literal.Text text ? text.text() : "";
        return NUMBER.matcher(digits).matches() ? digits : "";
    }

    /** With an exponent it passes through a double. */
    private boolean exact(String digits) {
        if (digits.isEmpty() || digits.toLowerCase(Locale.ROOT).contains("e")) {
            return false;
        }
        BigDecimal value = new BigDecimal(digits);
        int scale = Math.max(0, type.scale());
        BigInteger greatest = Widening.greatest(type);
        BigInteger least = type.kind() == Kind.DECIMAL ? greatest.negate() : greatest.not();
        if (value.stripTrailingZeros().scale() > scale
                || value.toBigInteger().compareTo(greatest) > 0
                || (type.unsigned() ? value.signum() < 0 : value.toBigInteger().compareTo(least) < 0)) {
            return false;
        }
        switch (type.logical()) {
            case INT16 -> out.putShort(value.intValue());
            case INT32 -> out.putInt(value.intValue());
            case INT64 -> out.putLong(value.longValue());
            default -> {
                byte[] text = value.setScale(scale, RoundingMode.UNNECESSARY)
                        .toPlainString()
                        .getBytes(UTF_8);
                Decimals.fromText(text, 0, text.length, out);
            }
        }
        return true;
    }

    /** Under a stated scale the server rounds by arithmetic of its own, which leaves only whole numbers as they are. */
    private boolean approximate(String digits) {
        double value = digits.isEmpty() ? Double.NaN : Double.parseDouble(digits);
        if (!Double.isFinite(type.kind() == Kind.FLOAT ? (float) value : value)
                || (digits.startsWith("-") && (value == 0 || type.unsigned()))
                || (type.scale() >= 0
                        && (value != Math.rint(value)
                                || Math.abs(value) >= Math.pow(10, type.length() - type.scale())))) {
            return false;
        }
        if (type.kind() == Kind.FLOAT) {
            out.putInt(Float.floatToIntBits((float) value));
        } else {
            out.putLong(Double.doubleToLongBits(value));
        }
        return true;
    }

    private boolean bits(Literal literal) {
        BigInteger value = literal instanceof Literal.Binary binary
                        && binary.hex().length() <= 2 * Long.BYTES
                ? new BigInteger("0" + binary.hex(), 16)
                : literal instanceof Literal.Numeral number && number.digits().matches("\\d{1,18}")
                        ? new BigInteger(number.digits())
                        : null;
        if (value == null || value.bitLength() > type.length() || type.length() > Long.SIZE) {
            return false;
        }
        Numbers.bits(type.length()).read(new Bytes(0).putLong(value.longValue()).array(), 0, Long.BYTES, out);
        return true;
    }

    /** The string '0' means 2000. */
    private boolean year(Literal literal) {
        String digits = digits(literal);
        if (!digits.matches("\\d{4}") && !literal.equals(new Literal.Numeral("0"))) {
            return false;
        }
        int year = Integer.parseInt(digits);
        out.putShort(year);
        return type.length() != 2 && (year == 0 || (year > 1900 && year <= 2155));
    }

    private boolean bytes(Literal literal) {
        byte[] value;
        if (literal instanceof Literal.Binary binary) {
            value = HexFormat.of().parseHex(binary.hex());
        } else if (literal instanceof Literal.Text text
                && (isAscii(text.text()) || session.clientCharset().startsWith("utf8"))) {
            value = text.text().getBytes(UTF_8);
        } else {
            return false;
        }
        return value.length <= type.extent().size()
                && put(type.kind() == Kind.BINARY ? Arrays.copyOf(value, Math.min(0xFF, type.length())) : value);
    }

    private boolean text(String text) {
        long size = text.codePointCount(0, text.length());
        return (type.kind().width() == 0 ? size : size * Collations.width(type.storedCharset()))
                        <= type.extent().size()
                && holds(text)
                && put(type.kind() == Kind.CHAR ? MysqlType.unpadded(text) : text);
    }

    private boolean members(String text) {
        List<String> members = text.isEmpty() ? List.of() : List.of(text.split(",", -1));
        return type.labels().containsAll(members)
                && !members.contains("")
                && holds(text)
                && put(type.labels().stream().filter(members::contains).collect(joining(",")));
    }

    /** Whether the column's character set is sure to have these characters. */
    private boolean holds(String text) {
        return switch (type.storedCharset()) {
            case "utf8mb4", "utf16", "utf16le", "utf32" -> true;
            case "utf8mb3", "ucs2" -> text.codePoints().allMatch(Character::isBmpCodePoint);
            case "latin1" -> text.chars().allMatch(unit -> unit < 0x80 || (unit >= 0xA0 && unit <= 0xFF));
            case "swe7", "sjis" -> text.matches("[ -9A-Za-z]*");
            default -> isAscii(text);
        };
    }

    private boolean time(String text) {
        long micros = clock(text, 838);
        out.putLong(text.startsWith("-") ? -micros : micros).putInt(0).putInt(0);
        return micros >= 0;
    }

    private boolean date(String text) {
        Matcher date = DATE.matcher(text);
        long micros = !date.matches() ? -1 : date.group(4) == null ? 0 : clock(date.group(4), 23);
        if (micros < 0 || (type.kind() == Kind.DATE && micros > 0)) {
            return false;
        }
        DateFields fields = new DateFields(number(date, 1), number(date, 2), number(date, 3), micros);
        if (type.kind() == Kind.DATE) {
            fields.writeDate(out);
        } else if (type.kind() == Kind.DATETIME || (text.startsWith(ZERO_DATE) && micros == 0)) {
            fields.writeTimestamp(out);
        } else {
            return instant(fields);
        }
        return true;
    }

    /** The rules of a named zone are the server's own. */
    private boolean instant(DateFields fields) {
        try {
            long midnight = LocalDateTime.of(fields.year(), fields.month(), fields.day(), 0, 0)
                    .toEpochSecond(ZoneOffset.of(session.timeZone().equals("UTC") ? "Z" : session.timeZone()));
            long micros = TimeUnit.SECONDS.toMicros(midnight) + fields.micros();
            out.putLong(micros - DateFields.EPOCH_DAY * DateFields.MICROS_PER_DAY);
            long seconds = TimeUnit.MICROSECONDS.toSeconds(micros);
            return seconds > 0 && seconds <= Integer.MAX_VALUE;
        } catch (DateTimeException e) {
            return false;
        }
    }

    /** Microseconds without their sign, or -1 for what is no time or would be rounded. */
    private long clock(String text, int maxHours) {
        Matcher time = TIME.matcher(text);
        if (!time.matches() || number(time, 2) > maxHours) {
            return -1;
        }
        String fraction = (Objects.requireNonNullElse(time.group(5), "") + "000000").substring(0, 6);
        return fraction.substring(Math.min(6, type.length())).matches("0*")
                ? TimeUnit.SECONDS.toMicros((number(time, 2) * 60L + number(time, 3)) * 60 + number(time, 4))
                        + Long.parseLong(fraction)
                : -1;
    }

    private boolean put(String text) {
        return put(text.getBytes(UTF_8));
    }

    private boolean put(byte[] value) {
        out.put(value, 0, value.length);
        return true;
    }

    private static int number(Matcher matcher, int group) {
        return Integer.parseInt(matcher.group(group));
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(unit -> unit < 0x80);
    }
}
