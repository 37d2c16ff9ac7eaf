package dev.tailrace.mysql.types;

import static java.util.stream.Collectors.joining;

import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.LogicalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column's type, read from its declaration: {@code COLUMN_TYPE} of {@code information_schema}, followed for text by
 * {@code CHARACTER SET} and its name.
 *
 * @param length the first number in the brackets, or 0: characters, bytes, bits, digits, or a time's digits of a second
 * @param scale the second, or -1
 * @param labels of an ENUM or a SET, in order
 */
public record MysqlType(
        Kind kind,
        int length,
        int scale,
        boolean unsigned,
        @Nullable String charset,
        List<String> labels) {
    private static final Pattern NAME = Pattern.compile("[a-z0-9]+");
    private static final Pattern REST = Pattern.compile(
            "(?:\\((\\d{1,9})(?:,(\\d{1,2}))?\\))?( unsigned)?(?: zerofill)?(?: CHARACTER SET (\\w+))?");
    private static final Set<String> SPATIAL = Set.of(
            "point",
            "linestring",
            "polygon",
            "multipoint",
            "multilinestring",
            "multipolygon",
            "geomcollection",
            "geometrycollection");

    /** A declaration from its two parts in {@code information_schema.COLUMNS}. */
    public static String declaration(String columnType, @Nullable String charset) {
        return charset == null ? columnType : columnType + " CHARACTER SET " + charset;
    }

    /** An ENUM or a SET, as the catalog writes it. */
    public static String labelled(String name, List<String> labels) {
        return labels.stream()
                .map(label -> label.replace("\\", "\\\\")
                        .replace("'", "''")
                        .replace("\0", "\\0")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r"))
                .collect(joining("','", name + "('", "')"));
    }

    /** A label, or the value of a CHAR, as the server keeps it. */
    public static String unpadded(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    /** The catalog has three bytes for a character, and shows a longer one as a question mark. */
    public static String asInCatalog(String label) {
        return label.replaceAll("[^\\x00-\\uFFFF]", "?");
    }

    /** Empty for a type that is not known here, such as a compressed column or a time in the format of MariaDB 5.3. */
    public static Optional<MysqlType> parse(String declaration) {
        Matcher name = NAME.matcher(declaration);
        Kind kind = name.lookingAt() ? kind(name.group()) : null;
        if (kind == null) {
            return Optional.empty();
        }
        List<String> labels = new ArrayList<>();
        int at = kind == Kind.ENUM || kind == Kind.SET ? readLabels(declaration, name.end(), labels) : name.end();
        Matcher rest = REST.matcher(declaration);
        if (at < 0 || !rest.region(at, declaration.length()).matches()) {
            return Optional.empty();
        }
        return Optional.of(new MysqlType(
                kind,
                rest.group(1) == null ? 0 : Integer.parseInt(rest.group(1)),
                rest.group(2) == null ? -1 : Integer.parseInt(rest.group(2)),
                rest.group(3) != null,
                rest.group(4),
                List.copyOf(labels)));
    }

    /** The type of a column that a MySQL source has described. */
    public static MysqlType of(Column column) {
        return parse(column.declaration()).orElseThrow();
    }

    /**
     * What its values travel as. A TIME is a span of up to 838 hours either way, so it is an interval with no days or months.
     * An ENUM is its label, and a SET its labels with commas between. A spatial value is its SRID, little-endian, and its WKB.
     */
    public LogicalType logical() {
        return switch (kind) {
            case TINYINT, YEAR -> LogicalType.INT16;
            case SMALLINT -> unsigned ? LogicalType.INT32 : LogicalType.INT16;
            case MEDIUMINT -> LogicalType.INT32;
            case INT -> unsigned ? LogicalType.INT64 : LogicalType.INT32;
            case BIGINT -> unsigned ? LogicalType.DECIMAL : LogicalType.INT64;
            case DECIMAL -> LogicalType.DECIMAL;
            case FLOAT -> LogicalType.FLOAT32;
            case DOUBLE -> LogicalType.FLOAT64;
            case BIT -> LogicalType.BITS;
            case DATE -> LogicalType.DATE;
            case TIME -> LogicalType.INTERVAL;
            case DATETIME -> LogicalType.TIMESTAMP;
            case TIMESTAMP -> LogicalType.INSTANT;
            case CHAR, VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT, ENUM, SET, INET4, INET6 -> LogicalType.TEXT;
            case BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB, GEOMETRY, VECTOR -> LogicalType.BYTES;
            case JSON -> LogicalType.JSON;
            case UUID -> LogicalType.UUID;
        };
    }

    public Extent extent() {
        return switch (kind) {
            case BIGINT -> unsigned ? new Extent(20, 0) : Extent.ANY;
            case DECIMAL -> new Extent(length, Math.max(0, scale));
            case BIT -> Extent.ofFixedSize(length);
            case CHAR, VARCHAR, BINARY, VARBINARY -> Extent.ofSize(length);
            case TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB ->
                Extent.ofSize((1L << (Byte.SIZE * kind.width())) - 1);
            case TIME, DATETIME, TIMESTAMP -> Extent.ofScale(length);
            case ENUM ->
                Extent.ofSize(
                        labels.stream().mapToInt(MysqlType::characters).max().orElse(0));
            case SET -> Extent.ofSize(characters(String.join(",", labels)));
            case VECTOR -> Extent.ofSize((long) Float.BYTES * length);
            case INET4 -> Extent.ofSize(15);
            case INET6 -> Extent.ofSize(45);
            default -> Extent.ANY;
        };
    }

    /** Under its present name, and {@code binary} where there is none. */
    public String storedCharset() {
        return charset == null ? Collations.BINARY : Collations.canonical(charset);
    }

    public List<String> shownLabels() {
        return labels.stream().map(MysqlType::asInCatalog).toList();
    }

    /** Whether a table map would be the same for both, and their values are read alike. */
    public boolean isAlike(MysqlType other) {
        boolean sized = switch (kind) {
            case CHAR, VARCHAR, BINARY, VARBINARY, BIT, TIME, DATETIME, TIMESTAMP -> length == other.length;
            case DECIMAL -> extent().equals(other.extent());
            default -> true;
        };
        return kind == other.kind
                && sized
                && (kind == Kind.YEAR || unsigned == other.unsigned)
                && storedCharset().equals(other.storedCharset())
                && shownLabels().equals(other.shownLabels());
    }

    private static int characters(String text) {
        return text.codePointCount(0, text.length());
    }

    private static @Nullable Kind kind(String name) {
        return SPATIAL.contains(name)
                ? Kind.GEOMETRY
                : Stream.of(Kind.values())
                        .filter(kind -> kind.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElse(null);
    }

    /** Reads {@code ('a','b')} and returns where it ends, or -1. The server doubles a quote, and puts a backslash before some others. */
    private static int readLabels(String text, int open, List<String> labels) {
        int at = open;
        while (text.startsWith(labels.isEmpty() ? "('" : ",'", at)) {
            StringBuilder label = new StringBuilder();
            for (at += 2; at < text.length() - 1 && (text.charAt(at) != '\'' || text.charAt(at + 1) == '\''); at++) {
                char next = text.charAt(at);
                label.append(next == '\'' || next == '\\' ? unescape(text.charAt(++at)) : next);
            }
            labels.add(label.toString());
            at++;
        }
        return !labels.isEmpty() && text.startsWith(")", at) ? at + 1 : -1;
    }

    private static char unescape(char escaped) {
        return switch (escaped) {
            case '0' -> '\0';
            case 'n' -> '\n';
            case 'r' -> '\r';
            default -> escaped;
        };
    }
}
