package dev.tailrace.sqlserver.rows;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.sqlserver.log.Span;

/**
 * One of the server's types: how it is declared, stored and carried.
 *
 * @param id as in {@code sys.types.system_type_id}
 * @param size of a value among a row's fixed columns, or 0
 */
public record ColumnType(int id, String declaration, LogicalType logical, Extent extent, int size, Reader reader) {
    /** Appends a stored value in its logical type's encoding. */
    public interface Reader {
        void read(Span stored, Bytes out);
    }

    public static final int IMAGE = 34;
    public static final int TEXT = 35;
    public static final int UNIQUEIDENTIFIER = 36;
    public static final int DATE = 40;
    public static final int TIME = 41;
    public static final int DATETIME2 = 42;
    public static final int DATETIMEOFFSET = 43;
    public static final int TINYINT = 48;
    public static final int SMALLINT = 52;
    public static final int INT = 56;
    public static final int SMALLDATETIME = 58;
    public static final int REAL = 59;
    public static final int MONEY = 60;
    public static final int DATETIME = 61;
    public static final int FLOAT = 62;
    public static final int SQL_VARIANT = 98;
    public static final int NTEXT = 99;
    public static final int BIT = 104;
    public static final int DECIMAL = 106;
    public static final int NUMERIC = 108;
    public static final int SMALLMONEY = 122;
    public static final int BIGINT = 127;
    public static final int VARBINARY = 165;
    public static final int VARCHAR = 167;
    public static final int BINARY = 173;
    public static final int CHAR = 175;
    public static final int ROWVERSION = 189;
    public static final int NVARCHAR = 231;
    public static final int NCHAR = 239;
    public static final int CLR = 240;
    public static final int XML = 241;

    /** As a query gives it. A row has it in a binary form of the server's own, which is not decoded. */
    public static final ColumnType XML_TEXT =
            new ColumnType(XML, "xml", LogicalType.TEXT, Extent.ANY, 0, CodePages.UNICODE);

    /**
     * Any other type is carried as the server's own bytes.
     *
     * @param first the length in bytes, with 0 for {@code max}; or the precision of a decimal; or the scale of a time
     * @param scale of a decimal
     */
    public static ColumnType of(int id, int first, int scale, int codePage) {
        return switch (id) {
            case BIT -> plain(id, "bit", LogicalType.BOOLEAN, 1, Span::appendTo);
            case TINYINT -> plain(id, "tinyint", LogicalType.INT16, 1, (in, out) -> out.putShort(in.u8(0)));
            case SMALLINT -> plain(id, "smallint", LogicalType.INT16, 2, Numbers::reversed);
            case INT -> plain(id, "int", LogicalType.INT32, 4, Numbers::reversed);
            case BIGINT -> plain(id, "bigint", LogicalType.INT64, 8, Numbers::reversed);
            case REAL -> plain(id, "real", LogicalType.FLOAT32, 4, Numbers::reversed);
            case FLOAT -> plain(id, "float", LogicalType.FLOAT64, 8, Numbers::reversed);
            case SMALLMONEY ->
                new ColumnType(id, "smallmoney", LogicalType.DECIMAL, new Extent(10, 4), 4, Numbers::money);
            case MONEY -> new ColumnType(id, "money", LogicalType.DECIMAL, new Extent(19, 4), 8, Numbers::money);
            case DECIMAL, NUMERIC ->
                new ColumnType(
                        id,
                        (id == DECIMAL ? "decimal(" : "numeric(") + first + "," + scale + ")",
                        LogicalType.DECIMAL,
                        new Extent(first, scale),
                        Numbers.decimalSize(first),
                        (in, out) -> Numbers.decimal(in, scale, out));
            case DATE -> plain(id, "date", LogicalType.DATE, 3, Times::date);
            case SMALLDATETIME ->
                new ColumnType(id, "smalldatetime", LogicalType.TIMESTAMP, Extent.ofScale(0), 4, Times::smallDateTime);
            case DATETIME ->
                new ColumnType(id, "datetime", LogicalType.TIMESTAMP, Extent.ofScale(3), 8, Times::dateTime);
            case TIME -> Times.time(first);
            case DATETIME2 -> Times.dateTime2(first);
            case DATETIMEOFFSET -> Times.dateTimeOffset(first);
            case UNIQUEIDENTIFIER -> plain(id, "uniqueidentifier", LogicalType.UUID, 16, Numbers::uuid);
            case CHAR -> sized(id, "char", LogicalType.TEXT, first, first, CodePages.reader(codePage));
            case VARCHAR -> sized(id, "varchar", LogicalType.TEXT, first, 0, CodePages.reader(codePage));
            case TEXT -> plain(id, "text", LogicalType.TEXT, 0, CodePages.reader(codePage));
            case NCHAR -> sized(id, "nchar", LogicalType.TEXT, first / 2, first, CodePages.UNICODE);
            case NVARCHAR -> sized(id, "nvarchar", LogicalType.TEXT, first / 2, 0, CodePages.UNICODE);
            case NTEXT -> plain(id, "ntext", LogicalType.TEXT, 0, CodePages.UNICODE);
            case BINARY -> sized(id, "binary", LogicalType.BYTES, first, first, Span::appendTo);
            case VARBINARY -> sized(id, "varbinary", LogicalType.BYTES, first, 0, Span::appendTo);
            case IMAGE -> plain(id, "image", LogicalType.BYTES, 0, Span::appendTo);
            case ROWVERSION -> new ColumnType(id, "rowversion", LogicalType.BYTES, Extent.ofSize(8), 8, Span::appendTo);
            default -> plain(id, "type " + id, LogicalType.NATIVE, first, Span::appendTo);
        };
    }

    /** A CLR type, such as {@code hierarchyid}, in its serialised form. */
    public static ColumnType serialised(String name) {
        return plain(CLR, name, LogicalType.BYTES, 0, Span::appendTo);
    }

    /** The ciphertext of this type under Always Encrypted, which only a server with the same key can take. */
    public ColumnType encrypted(String clause) {
        return plain(VARBINARY, declaration + " " + clause, LogicalType.NATIVE, 0, Span::appendTo);
    }

    /** Whether a value may be larger than a page. */
    public boolean isLarge() {
        return size == 0 && extent.size() == Extent.UNBOUNDED;
    }

    /** Whether it is {@code image}, {@code text} or {@code ntext}, whose pointers are unlike the others'. */
    public boolean isLegacyLarge() {
        return id == IMAGE || id == TEXT || id == NTEXT;
    }

    /** Up to eight such columns share a byte. */
    boolean isBit() {
        return id == BIT;
    }

    private static ColumnType plain(int id, String declaration, LogicalType logical, int size, Reader reader) {
        return new ColumnType(id, declaration, logical, Extent.ANY, size, reader);
    }

    private static ColumnType sized(int id, String name, LogicalType logical, int length, int size, Reader reader) {
        return length == 0
                ? plain(id, name + "(max)", logical, size, reader)
                : new ColumnType(id, name + "(" + length + ")", logical, Extent.ofSize(length), size, reader);
    }
}
