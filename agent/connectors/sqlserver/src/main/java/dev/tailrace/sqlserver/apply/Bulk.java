package dev.tailrace.sqlserver.apply;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.conversions.Conversion;
import dev.tailrace.sqlserver.conversions.Declarations;
import dev.tailrace.sqlserver.prepare.Pairing;
import dev.tailrace.sqlserver.rows.ColumnType;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some rows on their way into a table by the driver's bulk copy, in the session's transaction. */
@SuppressWarnings("serial") // The driver's interface is Serializable, and nothing serialises it.
final class Bulk implements ISQLServerBulkData {
    private static final int LONGEST_TEXT = 4000;
    private static final int LONGEST_BYTES = 8000;

    /** A column, and what its values are sent as. A {@code size} beyond a page's stands for {@code max}. */
    record Lane(String name, Conversion.Form form, int size) {
        /** The longest text of a number, a time or a UUID. */
        private static final int SPELLED = 48;

        static Lane of(String name, Pairing column) {
            ColumnType type = column.type();
            boolean string = Declarations.isText(type) || column.conversion().form() == Conversion.Form.BYTES;
            return new Lane(
                    name,
                    column.conversion().form(),
                    type.isLarge()
                            ? Integer.MAX_VALUE
                            : string ? (int) type.extent().size() : SPELLED);
        }

        String declaration() {
            return switch (form) {
                case INTEGER -> "bigint";
                case FLOAT -> "float";
                case TEXT -> "nvarchar(" + (size > LONGEST_TEXT ? "max" : Integer.toString(size)) + ")";
                case BYTES -> "varbinary(" + (size > LONGEST_BYTES ? "max" : Integer.toString(size)) + ")";
            };
        }
    }

    private final List<Lane> lanes;
    private final List<List<@Nullable Object>> rows;
    private int at = -1;

    Bulk(List<Lane> lanes, List<List<@Nullable Object>> rows) {
        this.lanes = lanes;
        this.rows = rows;
    }

    /** Constraints are checked, since the server would otherwise mark them as not trusted, and lock the whole table to do so. */
    void copy(Session session, String table, boolean ciphertext) throws SQLException {
        SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
        options.setBulkCopyTimeout(0);
        options.setKeepIdentity(true);
        options.setKeepNulls(true);
        options.setCheckConstraints(true);
        options.setAllowEncryptedValueModifications(ciphertext);
        try (SQLServerBulkCopy copy = new SQLServerBulkCopy(session.jdbc())) {
            copy.setBulkCopyOptions(options);
            copy.setDestinationTableName(table);
            for (int index = 0; index < lanes.size(); index++) {
                copy.addColumnMapping(index + 1, lanes.get(index).name());
            }
            session.countStatement();
            copy.writeToServer(this);
        }
    }

    @Override
    public Set<Integer> getColumnOrdinals() {
        return IntStream.rangeClosed(1, lanes.size()).boxed().collect(Collectors.toCollection(TreeSet::new));
    }

    @Override
    public String getColumnName(int column) {
        return lanes.get(column - 1).name();
    }

    @Override
    public int getColumnType(int column) {
        return Command.jdbcType(lanes.get(column - 1).form());
    }

    @Override
    public int getPrecision(int column) {
        return lanes.get(column - 1).size();
    }

    @Override
    public int getScale(int column) {
        return 0;
    }

    @Override
    public @Nullable Object[] getRowData() {
        return rows.get(at).toArray();
    }

    @Override
    public boolean next() {
        return ++at < rows.size();
    }
}
