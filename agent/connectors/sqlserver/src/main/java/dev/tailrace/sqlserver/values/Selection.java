package dev.tailrace.sqlserver.values;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.tables.TableColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;

/** Some columns of a table in a query, and the rows that they give. It belongs to one thread. */
public final class Selection {
    private static final int KEPT_BYTES = 256 << 10;

    /** The driver's bytes, the decoded text and the row. */
    private static final int COPIES = 5;

    private final TableName table;
    private final List<TableColumn> columns;
    private final int maxRowBytes;
    private final Allowance allowance;
    private final Bytes bytes = new Bytes(KEPT_BYTES);
    private final Row row = new Row();

    public Selection(TableName table, List<TableColumn> columns, int maxRowBytes, Allowance allowance) {
        this.table = table;
        this.columns = columns;
        this.maxRowBytes = maxRowBytes;
        this.allowance = allowance;
    }

    /** What follows SELECT. It begins with the size of the row's large values, so that those are judged before they are read. */
    public String list() {
        return list(columns.stream().map(TableColumn::name).toList());
    }

    /** For a table that has the columns under other names. */
    public String list(List<String> names) {
        StringJoiner size = new StringJoiner(" + ").setEmptyValue("0");
        StringBuilder values = new StringBuilder();
        for (int index = 0; index < columns.size(); index++) {
            ColumnType type = columns.get(index).type();
            String name = Sql.quote(names.get(index));
            if (type.isLarge()) {
                size.add("CAST(ISNULL(DATALENGTH(" + name + "), 0) AS bigint)");
            }
            values.append(", ").append(Values.selecting(name, type));
        }
        return size + values.toString();
    }

    /** Reads the list, which begins at a column of the result. The row lasts until the next call. */
    public Row read(ResultSet result, int first) throws SQLException {
        long size = result.getLong(first);
        if (size > maxRowBytes) {
            throw PipelineFault.ROW_TOO_LARGE.exception("A row of table " + table + " takes " + size
                    + " bytes, and the most that one may is " + maxRowBytes + ".");
        }
        row.release();
        bytes.clear();
        allowance.hold(COPIES * size);
        bytes.putShort(columns.size());
        for (int index = 0; index < columns.size(); index++) {
            try {
                Values.read(result, first + 1 + index, columns.get(index).type(), bytes);
            } catch (MalformedException e) {
                throw TableFault.VALUE_UNREADABLE.exception(
                        "In column " + columns.get(index).name() + " of table " + table + ", " + e.getMessage() + ".");
            }
        }
        return row.wrap(bytes.array(), 0, bytes.size());
    }
}
