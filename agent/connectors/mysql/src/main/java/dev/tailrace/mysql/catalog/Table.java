package dev.tailrace.mysql.catalog;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.types.Supply;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table as {@code information_schema} shows it to this login, which leaves out columns that it has no privilege on.
 *
 * @param engine empty when the server cannot open the table
 * @param versioned whether it is one of MariaDB's system-versioned tables
 */
public record Table(
        TableName name,
        String engine,
        String collation,
        boolean versioned,
        long estimatedRows,
        List<Field> fields,
        List<UniqueIndex> indexes) {
    /**
     * A column.
     *
     * @param position from 0, among all the table's columns
     * @param declaration as {@link MysqlType#parse} takes it
     * @param extra the catalog's remarks, such as {@code auto_increment} or {@code STORED GENERATED}
     */
    public record Field(
            String name,
            int position,
            String declaration,
            @Nullable String collation,
            boolean nullable,
            String extra,
            boolean readable) {
        public Optional<MysqlType> type() {
            return MysqlType.parse(declaration);
        }

        public boolean isVirtual() {
            return extra.contains("VIRTUAL GENERATED");
        }

        public boolean isGenerated() {
            return isVirtual() || extra.contains("STORED GENERATED");
        }

        Supply supply() {
            return isVirtual()
                    ? Supply.VIRTUAL
                    : isGenerated() ? Supply.STORED : isAutoIncrement() ? Supply.NUMBERED : Supply.WRITTEN;
        }

        public boolean isAutoIncrement() {
            return extra.contains("auto_increment");
        }
    }

    /**
     * A primary key or a unique index.
     *
     * @param columns without the parts that are expressions
     * @param whole whether every part is a column, and none a prefix of one
     */
    public record UniqueIndex(String name, List<String> columns, boolean whole) {
        public boolean isPrimary() {
            return name.equals("PRIMARY");
        }
    }

    public Optional<UniqueIndex> primaryKey() {
        return indexes.stream().filter(UniqueIndex::isPrimary).findFirst();
    }
}
