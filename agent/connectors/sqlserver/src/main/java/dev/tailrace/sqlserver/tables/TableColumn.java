package dev.tailrace.sqlserver.tables;

import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.sqlserver.rows.ColumnType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column as {@code sys.columns} has it.
 *
 * @param id stays through a rename, and is not used again once the column is dropped
 * @param codePage of a type that has one, or else 0
 * @param expression of a computed column, whose values do not travel
 * @param key the name of its column encryption key
 */
public record TableColumn(
        int id,
        String name,
        ColumnType type,
        int codePage,
        Set<Trait> traits,
        @Nullable String collation,
        @Nullable String expression,
        @Nullable String key) {
    public enum Trait {
        NULLABLE,
        IDENTITY,
        PERSISTED,
        SPARSE,
        COLUMN_SET,
        FILESTREAM,
        TYPED_XML,
        MASKED,
        DEFAULTED
    }

    /** One that is known only from the log or a change table. */
    public static TableColumn former(int id, String name, ColumnType type, int codePage) {
        return new TableColumn(id, name, type, codePage, Set.of(Trait.NULLABLE), null, null, null);
    }

    /** The reverse of the id in {@link #logical}. */
    public static int idOf(Column column) {
        return Integer.parseInt(column.typeId().split("/", -1)[0]);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public TableColumn as(ColumnType other) {
        return new TableColumn(id, name, other, codePage, traits, collation, expression, key);
    }

    /** A layout's {@code typeId} is the column's id and its code page, so a column that is dropped and added again is another. */
    public Column logical() {
        return new Column(name, type.logical(), type.declaration(), id + "/" + codePage);
    }

    TableDefinition.Attribute attribute() {
        return new TableDefinition.Attribute(
                name,
                type.declaration(),
                type.extent(),
                is(Trait.NULLABLE),
                collation,
                expression,
                expression != null && !is(Trait.PERSISTED),
                is(Trait.IDENTITY));
    }
}
