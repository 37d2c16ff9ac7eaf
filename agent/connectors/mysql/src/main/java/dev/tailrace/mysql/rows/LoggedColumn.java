package dev.tailrace.mysql.rows;

import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.mysql.values.Numbers;
import dev.tailrace.mysql.values.TypeCodes;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column as a table map has it. All after {@code scale} is there only as far as {@code binlog_row_metadata} asks for it.
 *
 * @param code one of {@link TypeCodes}
 * @param size the most bytes of a string, the width of a BLOB's length or of an ENUM, bits, or digits
 * @param scale of a decimal
 */
public record LoggedColumn(
        int code,
        int size,
        int scale,
        @Nullable Boolean unsigned,
        @Nullable String charset,
        @Nullable List<String> labels,
        @Nullable String name) {

    /** Reads the length that stands before a value, where there is one, and returns how long the value is. */
    int valueLength(Fields in) {
        return switch (code) {
            case TypeCodes.TINYINT, TypeCodes.YEAR -> 1;
            case TypeCodes.SMALLINT -> 2;
            case TypeCodes.MEDIUMINT, TypeCodes.DATE -> 3;
            case TypeCodes.INT, TypeCodes.FLOAT -> 4;
            case TypeCodes.BIGINT, TypeCodes.DOUBLE -> 8;
            case TypeCodes.DECIMAL -> Numbers.storedBytes(size, scale);
            case TypeCodes.BIT -> (size + Byte.SIZE - 1) / Byte.SIZE;
            case TypeCodes.TIME -> 3 + (size + 1) / 2;
            case TypeCodes.TIMESTAMP -> 4 + (size + 1) / 2;
            case TypeCodes.DATETIME -> 5 + (size + 1) / 2;
            case TypeCodes.ENUM, TypeCodes.SET -> size;
            case TypeCodes.CHAR, TypeCodes.VARCHAR -> (int) in.number(size < 256 ? 1 : 2);
            default -> (int) in.number(size);
        };
    }

    /** Whether all that the log says of it agrees with a type. */
    public boolean fits(MysqlType type) {
        String known = type.storedCharset();
        boolean sized = switch (type.kind()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> size == type.length() * Collations.width(known);
            case UUID, INET6 -> size == 16;
            case INET4 -> size == 4;
            case DECIMAL -> size == type.length() && scale == Math.max(0, type.scale());
            case BIT, TIME, DATETIME, TIMESTAMP -> size == type.length();
            default -> code != TypeCodes.BLOB || size == type.kind().width();
        };
        return code == TypeCodes.of(type.kind())
                && sized
                && (unsigned == null || code == TypeCodes.YEAR || unsigned == type.unsigned())
                && (charset == null || charset.equals(known))
                && (labels == null
                        || labels.stream().map(MysqlType::asInCatalog).toList().equals(type.labels())
                        || labels.equals(type.labels()));
    }

    /** Its type, as near as the log can say it. An ENUM or a SET with no labels is its number, and a string with no character set is text. */
    public String declaration() {
        String sign = Boolean.TRUE.equals(unsigned) ? " unsigned" : "";
        boolean text = !Collations.BINARY.equals(charset);
        String length = "(" + size / (charset == null ? 1 : Collations.width(charset)) + ")";
        String type = switch (code) {
            case TypeCodes.DECIMAL -> "decimal(" + size + "," + scale + ")" + sign;
            case TypeCodes.BIT, TypeCodes.TIME, TypeCodes.DATETIME, TypeCodes.TIMESTAMP ->
                kindName() + "(" + size + ")";
            case TypeCodes.CHAR -> (text ? "char" : "binary") + length;
            case TypeCodes.VARCHAR -> (text ? "varchar" : "varbinary") + length;
            case TypeCodes.BLOB -> List.of("tiny", "", "medium", "long").get(size - 1) + (text ? "text" : "blob");
            case TypeCodes.ENUM, TypeCodes.SET ->
                labels == null ? "bigint unsigned" : MysqlType.labelled(kindName(), labels);
            default -> kindName() + sign;
        };
        return MysqlType.declaration(type, text && code != TypeCodes.GEOMETRY ? charset : null);
    }

    private String kindName() {
        return Stream.of(Kind.values())
                .filter(kind -> TypeCodes.of(kind) == code)
                .findFirst()
                .orElseThrow()
                .name()
                .toLowerCase(Locale.ROOT);
    }
}
