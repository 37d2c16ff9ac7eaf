package dev.tailrace.sqlserver.conversions;

import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.sqlserver.rows.ColumnType;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The type that a source's column is created with, or why there is none. */
public sealed interface TypeChoice {
    /** It tells apart all text that differs, but for spaces at the end. */
    String EXACT_COLLATION = "Latin1_General_100_BIN2";

    record Declared(ColumnType type, @Nullable String collation) implements TypeChoice {
        public String written() {
            return Declarations.written(type, collation);
        }
    }

    /** {@code reason} is a clause, and {@code wayOut} a sentence. */
    record None(String reason, String wayOut) implements TypeChoice {}

    static TypeChoice of(Column column, TableDefinition.Attribute attribute) {
        return Declarations.isOwn(column)
                ? own(column, attribute.collation())
                : foreign(column.type(), attribute.extent());
    }

    private static TypeChoice own(Column column, @Nullable String collation) {
        if (collation != null && !collation.matches("\\w+")) {
            return unreadable("its collation is unknown");
        }
        Optional<ColumnType> type = Declarations.encrypted(column.declaration())
                .map(encrypted -> encrypted.plain().encrypted(encrypted.clause()))
                .or(() -> Declarations.parse(column.declaration()));
        if (type.isEmpty()) {
            return column.type() == LogicalType.BYTES
                    ? plain("varbinary(max)")
                    : unreadable("its values cannot be written as they were read");
        }
        // The server would fill a rowversion with its own numbers.
        return type.get().id() == ColumnType.ROWVERSION ? plain("binary(8)") : new Declared(type.get(), collation);
    }

    private static TypeChoice foreign(LogicalType type, Extent extent) {
        long size = extent.size();
        int fraction = extent.scale() == Extent.UNBOUNDED ? 6 : extent.scale();
        return switch (type) {
            case BOOLEAN -> plain("bit");
            case INT16 -> plain("smallint");
            case INT32 -> plain("int");
            case INT64 -> plain("bigint");
            case FLOAT32 -> plain("real");
            case FLOAT64 -> plain("float");
            case DECIMAL ->
                size < 1 || extent.scale() < 0 || Math.max(size, extent.scale()) > 38
                        ? narrower("a decimal has at most 38 digits", "decimal(38,10)")
                        : plain("decimal(" + Math.max(size, extent.scale()) + "," + extent.scale() + ")");
            // Lengths count UTF-16's units, of which a character may take two.
            case TEXT -> text("nvarchar", 2 * size, 4000);
            case JSON -> text("nvarchar", 0, 0);
            case BITS -> text("varchar", size, 8000);
            case BYTES -> plain(sized("varbinary", size, 8000));
            case DATE -> plain("date");
            case TIME -> plain("time(" + fraction + ")");
            case TIMESTAMP -> plain("datetime2(" + fraction + ")");
            case INSTANT -> plain("datetimeoffset(" + fraction + ")");
            case UUID -> plain("uniqueidentifier");
            case INTERVAL -> narrower("a time is less than a day, and has no sign", "time(6)");
            case TIME_WITH_ZONE -> unreadable("no type keeps a time's zone without a date");
            case NATIVE, NATIVE_TEXT -> unreadable("only the source's engine can read its values");
        };
    }

    private static Declared plain(String declaration) {
        return new Declared(Declarations.of(declaration), null);
    }

    private static Declared text(String name, long size, int most) {
        return new Declared(Declarations.of(sized(name, size, most)), EXACT_COLLATION);
    }

    private static String sized(String name, long size, int most) {
        return name + "(" + (size >= 1 && size <= most ? Long.toString(size) : "max") + ")";
    }

    private static None narrower(String reason, String example) {
        return new None(
                reason,
                "Create the table on the target yourself, with a column such as " + example
                        + ", whose values are then checked one by one.");
    }

    private static None unreadable(String reason) {
        return new None(reason, "Change the column's type on the source, or leave the table out of the pipeline.");
    }
}
