package dev.tailrace.spi.cutover;

import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.tables.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index, a view, a grant or the like, in terms that mean the same on every engine.
 *
 * @param subject its table, or itself when it has none
 * @param name for people to read
 * @param likeness what it shares with its counterpart on another engine, beside kind and subject; absent when nothing shows that
 */
public record Fixture(
        Gap.Kind kind,
        TableName subject,
        String name,
        @Nullable String likeness) {
    /** One that is known by its name alone, such as a view. */
    public static Fixture named(Gap.Kind kind, TableName name) {
        return new Fixture(kind, name, name.toString(), "");
    }

    /** A part of a table. */
    public static Fixture of(Gap.Kind kind, TableName table, String name, @Nullable String likeness) {
        return new Fixture(kind, table, table + "." + name, likeness);
    }

    /** The likeness of an index or a foreign key over plain columns. */
    public static String over(List<String> columns, boolean unique) {
        return (unique ? "unique " : "") + columns;
    }

    /** The likeness of a column's default. A column that is numbered differs from one that has any other. */
    public static String filling(String column, boolean numbered) {
        return (numbered ? "numbered " : "filled ") + column;
    }

    public Gap gap(@Nullable String detail) {
        return new Gap(kind, name, detail);
    }
}
