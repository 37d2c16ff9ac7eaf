package dev.tailrace.sqlserver.rows;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.sqlserver.log.Span;

/**
 * One of the server's types: how it is declared, stored and carried.
 *
 * @param id as in {@code sys.types.system_type_id}
 * @param size of a value among a row's fixed columns, or 0
 */
public record ColumnType(int id, String declaration, LogicalType logical, int size, Reader reader) {
    /** Appends a stored value in its logical type's encoding. */
    public interface Reader {
        void read(Span stored, Bytes out);
    }

    private static final int BIT = 104;

    /**
     * Any other type is carried as the server's own bytes.
     *
     * @param first the length in bytes, with 0 for {@code max}; or the precision of a decimal; or the scale of a time
     * @param scale of a decimal
     */
    public static ColumnType of(int id, int first, int scale, int collation) {
        String bytes = first == 0 ? "(max)" : "(" + first + ")";
        String characters = first == 0 ? "(max)" : "(" + first / 2 + ")";
        return switch (id) {
            case BIT -> new ColumnType(id, "bit", LogicalType.BOOLEAN, 1, Span::appendTo);
            case 48 -> new ColumnType(id, "tinyint", LogicalType.INT16, 1, (in, out) -> out.putShort(in.u8(0)));
            case 52 -> new ColumnType(id, "smallint", LogicalType.INT16, 2, Numbers::reversed);
            case 56 -> new ColumnType(id, "int", LogicalType.INT32, 4, Numbers::reversed);
            case 127 -> new ColumnType(id, "bigint", LogicalType.INT64, 8, Numbers::reversed);
            case 59 -> new ColumnType(id, "real", LogicalType.FLOAT32, 4, Numbers::reversed);
            case 62 -> new ColumnType(id, "float", LogicalType.FLOAT64, 8, Numbers::reversed);
            case 122 -> new ColumnType(id, "smallmoney", LogicalType.DECIMAL, 4, Numbers::money);
            case 60 -> new ColumnType(id, "money", LogicalType.DECIMAL, 8, Numbers::money);
            case 106, 108 ->
                new ColumnType(
                        id,
                        (id == 106 ? "decimal(" : "numeric(") + first + "," + scale + ")",
                        LogicalType.DECIMAL,
                        Numbers.decimalSize(first),
                        (in, out) -> Numbers.decimal(in, scale, out));
            case 40 -> new ColumnType(id, "date", LogicalType.DATE, 3, Times::date);
            case 58 -> new ColumnType(id, "smalldatetime", LogicalType.TIMESTAMP, 4, Times::smallDateTime);
            case 61 -> new ColumnType(id, "datetime", LogicalType.TIMESTAMP, 8, Times::dateTime);
            case 41 -> Times.time(id, first);
            case 42 -> Times.dateTime2(id, first);
            case 43 -> Times.dateTimeOffset(id, first);
            case 36 -> new ColumnType(id, "uniqueidentifier", LogicalType.UUID, 16, Numbers::uuid);
            case 175 -> new ColumnType(id, "char" + bytes, LogicalType.TEXT, first, CodePages.reader(collation));
            case 167 -> new ColumnType(id, "varchar" + bytes, LogicalType.TEXT, 0, CodePages.reader(collation));
            case 35 -> new ColumnType(id, "text", LogicalType.TEXT, 0, CodePages.reader(collation));
            case 239 -> new ColumnType(id, "nchar" + characters, LogicalType.TEXT, first, CodePages.UNICODE);
            case 231 -> new ColumnType(id, "nvarchar" + characters, LogicalType.TEXT, 0, CodePages.UNICODE);
            case 99 -> new ColumnType(id, "ntext", LogicalType.TEXT, 0, CodePages.UNICODE);
            case 173 -> new ColumnType(id, "binary" + bytes, LogicalType.BYTES, first, Span::appendTo);
            case 165 -> new ColumnType(id, "varbinary" + bytes, LogicalType.BYTES, 0, Span::appendTo);
            case 34 -> new ColumnType(id, "image", LogicalType.BYTES, 0, Span::appendTo);
            case 189 -> new ColumnType(id, "rowversion", LogicalType.BYTES, 8, Span::appendTo);
            default -> new ColumnType(id, "type " + id, LogicalType.NATIVE, first, Span::appendTo);
        };
    }

    /** Up to eight such columns share a byte. */
    boolean isBit() {
        return id == BIT;
    }

    /** Whether it is {@code image}, {@code text} or {@code ntext}, whose pointers are unlike the others'. */
    boolean isLegacyLarge() {
        return id == 34 || id == 35 || id == 99;
    }
}
