package dev.tailrace.mysql.schemas;

import dev.tailrace.mysql.statements.ColumnDefinition;
import org.jspecify.annotations.Nullable;

/**
 * A column of a changed table, and where it comes from.
 *
 * @param was null for a new one
 * @param definition null unless a statement defined it
 */
record Descent(@Nullable Slot was, Slot now, @Nullable ColumnDefinition definition) {
    Descent as(Slot other) {
        return new Descent(was, other, definition);
    }
}
