package dev.tailrace.mysql.prepare;

import static java.util.Objects.requireNonNull;

import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.LogicalType;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** How well a target's column holds the values of a source's. */
enum Fit {
    WHOLE,
    /** It refuses some values for what they are, not for their size. The source may well have none. */
    CHECKED,
    /** It has fewer digits, characters or bytes. */
    NARROWER,
    /** It is for another kind of value. */
    NONE;

    private static final int UUID_CHARACTERS = 36;
    private static final int UUID_BYTES = 16;

    static Fit of(SourceColumn source, MysqlType target) {
        Family family = Family.of(target.kind());
        MysqlType own = source.own();
        if (!family.takes(source.type())) {
            return NONE;
        }
        if (target.equals(own)) {
            return WHOLE;
        }
        boolean isOfKin = own != null && Family.of(own.kind()) == family;
        return switch (family) {
            case EXACT_NUMBER -> {
                Range range = Range.of(source);
                yield wholeIf(
                        target.kind() == Kind.YEAR
                                ? source.is(Kind.YEAR)
                                : range != null && Range.of(target).contains(range));
            }
            case FLOAT ->
                target.kind() == Kind.FLOAT && source.type() == LogicalType.FLOAT64
                        ? NARROWER
                        : wholeIf(target.scale() < 0 && (!target.unsigned() || (own != null && own.unsigned())));
            case BIT ->
                source.type() == LogicalType.BOOLEAN
                        ? WHOLE
                        : source.hasFixedBits() ? exactly(target.length(), source.size()) : CHECKED;
            case DATE -> WHOLE;
            case TIME, DATE_AND_TIME -> time(source, target);
            case TEXT -> text(source, target);
            case BYTES -> bytes(source, target);
            case LABELS -> labels(source, target);
            case JSON -> source.type() == LogicalType.JSON ? WHOLE : CHECKED;
            case UUID -> CHECKED;
            case ADDRESS -> isOfKin ? NONE : CHECKED;
            case STRUCTURE ->
                source.is(target.kind())
                        ? wholeIf(target.length() >= requireNonNull(own).length())
                        : isOfKin ? NONE : CHECKED;
        };
    }

    private static Fit time(SourceColumn source, MysqlType target) {
        if (target.length() < source.fraction()) {
            return NARROWER;
        }
        boolean lesserRange = target.kind() == Kind.TIMESTAMP || source.type() == LogicalType.INTERVAL;
        return lesserRange && !source.is(target.kind()) ? CHECKED : WHOLE;
    }

    private static Fit text(SourceColumn source, MysqlType target) {
        String to = requireNonNull(target.charset());
        String from = charset(source);
        long size = source.type() == LogicalType.UUID ? UUID_CHARACTERS : source.size();
        long needed = size;
        if (target.kind().width() > 0) {
            boolean countsBytes = source.own() != null && source.own().kind().width() > 0;
            boolean sameBytes = CollationNames.modern(from).equals(CollationNames.modern(to))
                    || (CollationNames.modern(from).equals("utf8mb3") && to.equals(CollationNames.UNICODE));
            needed = countsBytes && sameBytes ? size : size * CollationNames.bytesPerCharacter(to);
        }
        if (target.kind() != Kind.LONGTEXT
                && (size == Extent.UNBOUNDED || needed > target.extent().size())) {
            return NARROWER;
        }
        boolean trims = target.kind() == Kind.CHAR
                && source.type() == LogicalType.TEXT
                && !source.is(Kind.CHAR)
                && !source.is(Kind.ENUM);
        return trims || !CollationNames.covers(to, from) ? CHECKED : WHOLE;
    }

    private static String charset(SourceColumn source) {
        if (source.type() == LogicalType.UUID
                || source.type() == LogicalType.BITS
                || source.is(Kind.INET4)
                || source.is(Kind.INET6)) {
            return "ascii";
        }
        return Objects.requireNonNullElse(
                source.own() == null ? null : source.own().charset(), CollationNames.UNICODE);
    }

    private static Fit bytes(SourceColumn source, MysqlType target) {
        boolean uuid = source.type() == LogicalType.UUID;
        long size = uuid ? UUID_BYTES : source.size();
        if (target.kind() == Kind.BINARY && (uuid || source.is(Kind.BINARY))) {
            return exactly(target.length(), size);
        }
        if (target.kind() != Kind.LONGBLOB
                && (size == Extent.UNBOUNDED || size > target.extent().size())) {
            return NARROWER;
        }
        return target.kind() == Kind.BINARY ? CHECKED : WHOLE;
    }

    /** A SET prints its labels in the order of its declaration, so they must keep theirs. */
    private static Fit labels(SourceColumn source, MysqlType target) {
        if (!source.is(target.kind())) {
            return CHECKED;
        }
        List<String> needed = requireNonNull(source.own()).labels();
        return wholeIf(
                target.kind() == Kind.ENUM
                        ? target.labels().containsAll(needed)
                        : target.labels().stream()
                                .filter(needed::contains)
                                .toList()
                                .equals(needed));
    }

    private static Fit exactly(long length, long size) {
        return size == length ? WHOLE : NONE;
    }

    private static Fit wholeIf(boolean holds) {
        return holds ? WHOLE : NARROWER;
    }
}
