package dev.tailrace.mysql.statements;

import java.util.List;

/**
 * What one clause of an {@code ALTER TABLE} does to the columns or the key. A column goes by the name that it had before the
 * statement. A conditional clause is passed over where it does not apply, and MariaDB logs it all the same.
 */
public sealed interface Edit {
    record Add(ColumnDefinition definition, boolean conditional) implements Edit {}

    record Drop(String column, boolean conditional) implements Edit {}

    record Redefine(String column, ColumnDefinition definition, boolean conditional) implements Edit {}

    record Rename(String column, String to, boolean conditional) implements Edit {}

    /** It matters only for a column that the same statement adds. */
    record SetDefault(String column) implements Edit {}

    /** Its columns go by their new names. */
    record AddKey(List<String> columns, boolean conditional) implements Edit {}

    record DropKey() implements Edit {}

    /** Sets the table's default, and may convert its columns to that. */
    record Recode(Coding coding, boolean converts) implements Edit {}

    /** MariaDB keeps the table's history in it from now on. */
    record Version() implements Edit {}

    /** It may do anything. */
    record Unread() implements Edit {}
}
