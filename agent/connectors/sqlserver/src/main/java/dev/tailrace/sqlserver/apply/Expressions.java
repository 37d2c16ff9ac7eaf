package dev.tailrace.sqlserver.apply;

import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.sqlserver.conversions.Conversion;
import dev.tailrace.sqlserver.conversions.Declarations;
import dev.tailrace.sqlserver.prepare.Pairing;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.values.Values;

/** The T-SQL that puts a sent value into a column, or compares it with one. A value is a parameter, or a column of the stage. */
final class Expressions {
    private static final String STORED = "CAST(CAST(%s AS nvarchar(max)) AS varbinary(max))";

    private Expressions() {}

    /** The server takes no expression around what goes into an encrypted column. */
    static String typed(Pairing column, String value) {
        return column.secrecy() != Pairing.Secrecy.NONE || column.conversion().form() == Conversion.Form.BYTES
                ? value
                : Values.placeholder(column.type(), column.target().collation()).replace("?", value);
    }

    /** As the column's index compares them. */
    static String equal(Pairing column, String stored, String value) {
        return stored + " = " + typed(column, value);
    }

    /**
     * Byte for byte. The server's own equality overlooks spaces and zeros at the end, a moment's offset, and whatever the collation
     * does, and some types have none. The value stands in it {@link #uses} times.
     */
    static String identical(Pairing column, String stored, String value) {
        ColumnType type = column.type();
        if (type.id() == ColumnType.DATETIMEOFFSET) {
            return "%s AND DATEPART(TZOFFSET, %s) = DATEPART(TZOFFSET, %s)"
                    .formatted(equal(column, stored, value), stored, typed(column, value));
        }
        if (uses(column) == 1) {
            return equal(column, stored, value);
        }
        String bytes = column.conversion().form() == Conversion.Form.BYTES ? "CAST(%s AS varbinary(max))" : STORED;
        return "%1$s = %2$s AND DATALENGTH(%1$s) = DATALENGTH(%2$s)"
                .formatted(bytes.formatted(stored), bytes.formatted(value));
    }

    static int uses(Pairing column) {
        ColumnType type = column.type();
        boolean loose = Declarations.isText(type)
                || type.id() == ColumnType.XML
                || type.id() == ColumnType.DATETIMEOFFSET
                || type.logical() == LogicalType.BYTES;
        return loose ? 2 : 1;
    }
}
