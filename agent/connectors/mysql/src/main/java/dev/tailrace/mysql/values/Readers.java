package dev.tailrace.mysql.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.values.Decimals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Picks the reader for a column, as the binlog writes it and as a result set does. The two give the same bytes for a value. */
public final class Readers {
    private Readers() {}

    /** For the binlog, which spells out the labels of an ENUM or a SET only under {@code binlog_row_metadata=FULL}. */
    public static ValueReader ofLog(MysqlType type, @Nullable List<String> labels, Charsets charsets) {
        return switch (type.kind()) {
            case DECIMAL -> Numbers.storedDecimal(type.length(), Math.max(0, type.scale()));
            case YEAR -> Times.STORED_YEAR;
            case DATE -> Times.STORED_DATE;
            case TIME -> Times.STORED_TIME;
            case DATETIME -> Times.STORED_DATETIME;
            case TIMESTAMP -> Times.STORED_TIMESTAMP;
            case BINARY -> padded(type.length(), ValueReader.AS_IT_IS);
            case UUID -> padded(16, ValueReader.AS_IT_IS);
            case INET4, INET6 ->
                padded(type.kind() == Kind.INET4 ? 4 : 16, (bytes, offset, length, out) -> {
                    byte[] text = Addresses.format(Arrays.copyOfRange(bytes, offset, offset + length))
                            .getBytes(UTF_8);
                    out.put(text, 0, text.length);
                });
            case ENUM, SET -> Labels.of(type.kind(), labels == null ? sureLabels(type) : new ArrayList<>(labels));
            case JSON -> BinaryJson::read;
            default -> ofEither(type, charsets);
        };
    }

    /** For a result set in binary, with text in each column's own character set. */
    public static ValueReader ofResult(MysqlType type, Charsets charsets) {
        return switch (type.kind()) {
            case DECIMAL -> Decimals::fromText;
            case DATE -> Times.RESULT_DATE;
            case TIME -> Times.RESULT_TIME;
            case DATETIME, TIMESTAMP -> Times.RESULT_DATETIME;
            case UUID ->
                (bytes, offset, length, out) -> {
                    UUID id;
                    try {
                        id = UUID.fromString(new String(bytes, offset, length, UTF_8));
                    } catch (IllegalArgumentException e) {
                        throw new MalformedException();
                    }
                    out.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
                };
            default -> isReadByNumber(type) ? Labels.of(type.kind(), sureLabels(type)) : ofEither(type, charsets);
        };
    }

    /** The text of an ENUM or a SET with an empty label can mean two values, so a query asks for its number. */
    public static boolean isReadByNumber(MysqlType type) {
        return type.labels().contains("");
    }

    private static ValueReader ofEither(MysqlType type, Charsets charsets) {
        String charset = type.charset();
        ValueReader text = charset == null ? ValueReader.AS_IT_IS : charsets.reader(charset);
        return switch (type.kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, YEAR -> Numbers.integer(type);
            case FLOAT -> Numbers.FLOAT;
            case DOUBLE -> Numbers.DOUBLE;
            case BIT -> Numbers.bits(type.length());
            case CHAR -> unpadded(text);
            default -> text;
        };
    }

    /** The catalog shows a character of four bytes as a question mark. */
    private static List<@Nullable String> sureLabels(MysqlType type) {
        boolean lossy = type.charset() != null && Collations.width(type.charset()) == 4;
        List<@Nullable String> labels = new ArrayList<>();
        type.labels().forEach(label -> labels.add(lossy && label.contains("?") ? null : label));
        return labels;
    }

    /** The log leaves out the zeros at the end. */
    private static ValueReader padded(int size, ValueReader reader) {
        return (bytes, offset, length, out) -> {
            byte[] whole = new byte[size];
            System.arraycopy(bytes, offset, whole, 0, Math.min(size, length));
            reader.read(whole, 0, size, out);
        };
    }

    /** The spaces that fill a CHAR are no part of its value, and whether they are written depends on the session. */
    private static ValueReader unpadded(ValueReader reader) {
        return (bytes, offset, length, out) -> {
            int start = out.size();
            reader.read(bytes, offset, length, out);
            while (out.size() > start && out.array()[out.size() - 1] == ' ') {
                out.cut(out.size() - 1);
            }
        };
    }
}
