package dev.tailrace.mysql.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.mysql.events.Event;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.mysql.values.MalformedException;
import dev.tailrace.mysql.values.TypeCodes;
import dev.tailrace.mysql.values.ValueReader;
import dev.tailrace.spi.changes.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The event that says what the next row events hold.
 *
 * <pre>
 * id: u48 | flags: u16 | database | table | count | a type code for each column | their sizes | which may be NULL | optional fields
 * </pre>
 *
 * @param key the primary key, when the log names it
 */
public record TableMap(TableName name, List<LoggedColumn> columns, List<Integer> key, boolean mariaDb) {
    private static final int ID_BYTES = 6;

    private static final int SIGNS = 1;
    private static final int COMMON_CHARSET = 2;
    private static final int CHARSETS = 3;
    private static final int NAMES = 4;
    private static final int SET_LABELS = 5;
    private static final int ENUM_LABELS = 6;
    private static final int KEY = 8;
    private static final int KEY_WITH_PREFIXES = 9;
    private static final int COMMON_LABEL_CHARSET = 10;
    private static final int LABEL_CHARSETS = 11;

    private static final Set<Integer> NUMBERS = Set.of(
            TypeCodes.TINYINT,
            TypeCodes.SMALLINT,
            TypeCodes.MEDIUMINT,
            TypeCodes.INT,
            TypeCodes.BIGINT,
            TypeCodes.DECIMAL,
            TypeCodes.FLOAT,
            TypeCodes.DOUBLE,
            TypeCodes.YEAR);

    /** The number by which a table map, and the row events after it, name the table. */
    public static long id(Event event) {
        return event.body().number(ID_BYTES);
    }

    public static TableName name(Event event) {
        return name(event.body());
    }

    /**
     * Reads all of it.
     *
     * @throws FaultException when a column's type is unknown
     */
    public static TableMap of(Event event, Charsets charsets) {
        Fields in = event.body();
        TableName name = name(in);
        Fields codes = in.slice(in.packed());
        Fields sizes = in.slice(in.packed());
        in.take((codes.remaining() + Byte.SIZE - 1) / Byte.SIZE);
        Map<Integer, Fields> optional = new HashMap<>();
        while (in.remaining() > 0) {
            optional.put(in.u8(), in.slice(in.packed()));
        }

        Fields names = optional.get(NAMES);
        Fields signs = optional.get(SIGNS);
        ColumnCharsets ofText = new ColumnCharsets(optional.get(COMMON_CHARSET), optional.get(CHARSETS));
        ColumnCharsets ofLabels = new ColumnCharsets(optional.get(COMMON_LABEL_CHARSET), optional.get(LABEL_CHARSETS));
        List<LoggedColumn> columns = new ArrayList<>();
        for (int numbers = 0, signBits = 0; codes.remaining() > 0; ) {
            String columnName = names == null ? null : names.text(names.packed());
            int written = codes.u8();
            Shape shape = Shape.read(written, sizes);
            if (shape == null) {
                throw TableFault.COLUMN_TYPE_UNSUPPORTED.exception(
                        "Column " + (columnName == null ? columns.size() + 1 : columnName) + " of " + name
                                + " is of type " + written + " in the binlog, which Tailrace cannot read.");
            }
            int code = shape.code();
            Boolean unsigned = null;
            if (signs != null && NUMBERS.contains(code)) {
                signBits = numbers++ % Byte.SIZE == 0 ? signs.u8() : signBits << 1;
                unsigned = (signBits & 0x80) != 0;
            }
            boolean labelled = code == TypeCodes.ENUM || code == TypeCodes.SET;
            String charset = labelled ? ofLabels.next() : hasCharset(code, event.mariaDb()) ? ofText.next() : null;
            Fields labels = labelled ? optional.get(code == TypeCodes.ENUM ? ENUM_LABELS : SET_LABELS) : null;
            columns.add(new LoggedColumn(
                    code,
                    shape.size(),
                    shape.scale(),
                    unsigned,
                    charset,
                    labels == null
                            ? null
                            : labels(labels, charsets.reader(charset == null ? Collations.BINARY : charset)),
                    columnName));
        }
        return new TableMap(name, columns, key(optional), event.mariaDb());
    }

    private static TableName name(Fields in) {
        in.take(ID_BYTES + Short.BYTES);
        String database = in.text(in.packed());
        in.take(1);
        String table = in.text(in.packed());
        in.take(1);
        return new TableName(database, table);
    }

    private static boolean hasCharset(int code, boolean mariaDb) {
        return code == TypeCodes.CHAR
                || code == TypeCodes.VARCHAR
                || code == TypeCodes.BLOB
                || code == TypeCodes.VECTOR
                || (mariaDb && code == TypeCodes.GEOMETRY);
    }

    private static List<String> labels(Fields in, ValueReader charset) {
        List<String> labels = new ArrayList<>();
        for (long count = in.packed(); count > 0; count--) {
            int length = (int) in.packed();
            Bytes text = new Bytes(0);
            charset.read(in.bytes(), in.take(length), length, text);
            labels.add(new String(text.array(), 0, text.size(), UTF_8));
        }
        return labels;
    }

    private static List<Integer> key(Map<Integer, Fields> optional) {
        Fields in = optional.getOrDefault(KEY, optional.getOrDefault(KEY_WITH_PREFIXES, new Fields()));
        List<Integer> key = new ArrayList<>();
        while (in.remaining() > 0) {
            key.add((int) in.packed());
            if (!optional.containsKey(KEY)) {
                in.packed();
            }
        }
        return key;
    }

    /** What every table map says of a column. */
    private record Shape(int code, int size, int scale) {
        static @Nullable Shape read(int code, Fields in) {
            return switch (code) {
                case TypeCodes.TINYINT,
                        TypeCodes.SMALLINT,
                        TypeCodes.MEDIUMINT,
                        TypeCodes.INT,
                        TypeCodes.BIGINT,
                        TypeCodes.DATE,
                        TypeCodes.YEAR -> new Shape(code, 0, 0);
                case TypeCodes.FLOAT, TypeCodes.DOUBLE -> new Shape(code, in.u8(), 0);
                case TypeCodes.TIME, TypeCodes.DATETIME, TypeCodes.TIMESTAMP ->
                    new Shape(code, within(in.u8(), 0, 6), 0);
                case TypeCodes.BLOB, TypeCodes.JSON, TypeCodes.GEOMETRY, TypeCodes.VECTOR ->
                    new Shape(code, within(in.u8(), 1, 4), 0);
                case TypeCodes.VARCHAR -> new Shape(code, in.u16(), 0);
                case TypeCodes.DECIMAL -> new Shape(code, in.u8(), within(in.u8(), 0, 99));
                case TypeCodes.BIT -> new Shape(code, within(in.u8() + in.u8() * Byte.SIZE, 1, Long.SIZE), 0);
                case TypeCodes.CHAR -> fixed(in.u8(), in.u8());
                default -> null;
            };
        }

        /** ENUM and SET go as CHAR, with their own code in the first byte. Two inverted bits of it are the top of the size. */
        private static Shape fixed(int first, int second) {
            int code = first | 0x30;
            if (code != TypeCodes.CHAR && code != TypeCodes.ENUM && code != TypeCodes.SET) {
                throw new MalformedException();
            }
            return new Shape(code, second | ((~first & 0x30) << 4), 0);
        }

        private static int within(int value, int least, int most) {
            if (value < least || value > most) {
                throw new MalformedException();
            }
            return value;
        }
    }

    /** The character sets of some of the columns, in turn: either one for each, or a common one and the exceptions to it. */
    private static final class ColumnCharsets {
        private final @Nullable Fields each;
        private final Map<Long, Long> exceptions = new HashMap<>();
        private final long common;
        private long index;

        ColumnCharsets(@Nullable Fields withCommon, @Nullable Fields each) {
            this.each = each;
            common = withCommon == null ? 0 : withCommon.packed();
            while (withCommon != null && withCommon.remaining() > 0) {
                exceptions.put(withCommon.packed(), withCommon.packed());
            }
        }

        @Nullable
        String next() {
            return Collations.charset(each == null ? exceptions.getOrDefault(index++, common) : each.packed());
        }
    }
}
