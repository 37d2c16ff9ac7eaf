package dev.tailrace.mysql.schemas;

import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.Set;

/** Tells the changes of type that keep every value. */
final class Widening {
    private static final Set<Kind> INTEGERS = EnumSet.range(Kind.TINYINT, Kind.BIGINT);
    private static final Set<Kind> TEXTS = EnumSet.range(Kind.CHAR, Kind.LONGTEXT);
    private static final Set<Kind> BYTES = EnumSet.range(Kind.BINARY, Kind.LONGBLOB);

    private Widening() {}

    /** Whether they hold the same values. A declaration says more than its type of some kinds. */
    static boolean isSame(Slot was, Slot now) {
        MysqlType type = was.type();
        return type.isAlike(now.type())
                && (!EnumSet.of(Kind.FLOAT, Kind.DOUBLE, Kind.GEOMETRY, Kind.VECTOR, Kind.YEAR)
                                .contains(type.kind())
                        || was.declaration().equals(now.declaration()));
    }

    /**
     * Whether every value of one type is a value of the other.
     *
     * @param strict whether the server would have refused the change sooner than cut a text that takes more bytes now
     */
    static boolean keeps(MysqlType was, MysqlType now, boolean strict) {
        Kind kind = was.kind();
        if (INTEGERS.contains(kind) || kind == Kind.DECIMAL) {
            return holdsNumbers(was, now);
        }
        if (TEXTS.contains(kind)) {
            return TEXTS.contains(now.kind()) && holdsCharacters(was, now) && holdsText(was, now, strict);
        }
        if (BYTES.contains(kind)) {
            return BYTES.contains(now.kind())
                    && now.kind() != Kind.BINARY
                    && now.extent().size() >= was.extent().size();
        }
        return switch (kind) {
            case TIME, DATETIME, TIMESTAMP -> now.kind() == kind && now.length() >= was.length();
            case FLOAT, DOUBLE ->
                (now.kind() == kind || now.kind() == Kind.DOUBLE)
                        && now.scale() < 0
                        && (was.unsigned() || !now.unsigned());
            case ENUM, SET ->
                now.kind() == kind
                        && holdsCharacters(was, now)
                        && now.labels().size() >= was.labels().size()
                        && now.shownLabels().subList(0, was.labels().size()).equals(was.shownLabels());
            default -> false;
        };
    }

    /** The greatest value of an integer or a decimal, without its fraction. */
    static BigInteger greatest(MysqlType type) {
        BigInteger beyond = type.kind() == Kind.DECIMAL
                ? BigInteger.TEN.pow(Math.max(0, Math.min(99, type.length() - scale(type))))
                : BigInteger.TWO.pow(type.kind().width() * Byte.SIZE - (type.unsigned() ? 0 : 1));
        return beyond.subtract(BigInteger.ONE);
    }

    private static boolean holdsNumbers(MysqlType was, MysqlType now) {
        return (now.kind() == Kind.DECIMAL || (INTEGERS.contains(now.kind()) && was.kind() != Kind.DECIMAL))
                && (was.unsigned() || !now.unsigned())
                && scale(now) >= scale(was)
                && greatest(now).compareTo(greatest(was)) >= 0;
    }

    private static int scale(MysqlType type) {
        return Math.max(0, type.scale());
    }

    /** The size of a TEXT is in bytes, and that of the others in characters. A CHAR drops trailing spaces. */
    private static boolean holdsText(MysqlType was, MysqlType now, boolean strict) {
        long from = was.extent().size();
        long to = now.extent().size();
        if (now.kind().width() == 0) {
            return to >= from && (now.kind() != Kind.CHAR || was.kind() == Kind.CHAR);
        }
        boolean sameBytes = was.kind().width() > 0 && was.storedCharset().equals(now.storedCharset());
        long bytes = sameBytes ? from : from * Collations.width(now.storedCharset());
        return to >= bytes || (strict && was.kind().width() > 0 && to >= from);
    }

    private static boolean holdsCharacters(MysqlType was, MysqlType now) {
        String from = was.storedCharset();
        String to = now.storedCharset();
        return from.equals(to)
                || (!from.equals(Collations.BINARY) && to.matches("utf8mb4|utf16|utf16le|utf32"))
                || (to.equals("utf8mb3") && from.matches("ascii|latin\\d|ucs2"));
    }
}
