package dev.tailrace.sqlserver.standin;

import dev.tailrace.api.tables.TableName;
import java.util.List;

/**
 * A table, with the ids that the server would have given.
 *
 * @param lastColumn the highest id that a column of it has had
 */
public record StandInTable(int id, TableName name, long partition, List<Field> columns, int lastColumn) {
    /** {@code type} is as in {@code sys.types.system_type_id}, and {@code length} is in bytes, with -1 for {@code max}. */
    public record Field(
            int id,
            String name,
            int type,
            int length,
            int precision,
            int scale,
            boolean nullable,
            String defaultValue) {}

    /** Whether it is a change table or one of Tailrace's own. */
    public boolean isServers() {
        return name.schema().equals("cdc") || name.schema().equals("tailrace");
    }

    public String inH2() {
        return Dialect.toH2(Functions.quoteName(name.schema()) + "." + Functions.quoteName(name.name()));
    }
}
