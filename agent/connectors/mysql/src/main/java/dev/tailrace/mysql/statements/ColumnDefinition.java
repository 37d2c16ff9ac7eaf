package dev.tailrace.mysql.statements;

import dev.tailrace.mysql.types.Supply;
import org.jspecify.annotations.Nullable;

/**
 * A column as a statement defines it.
 *
 * @param nullable whether it takes NULL, unless it is in the primary key
 * @param initial its default, if it states one
 * @param after the column that it is put after: empty for the first place, and null where it says nothing
 */
public record ColumnDefinition(
        String name,
        DeclaredType type,
        Coding coding,
        boolean nullable,
        @Nullable Literal initial,
        Supply supply,
        boolean primary,
        @Nullable String after) {}
