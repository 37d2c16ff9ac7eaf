package dev.tailrace.postgres.schemas;

import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.ColumnTypes;
import dev.tailrace.postgres.catalog.Relations;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the catalog says today of how one table's values are stored. */
final class Storage {
    /** A dropped column keeps its length, though not its type. */
    private static final String LENGTHS =
            "SELECT attlen FROM pg_attribute WHERE attrelid = ?::int8::oid AND attnum > 0 ORDER BY attnum";

    private static final String TYPE_LENGTHS =
            "SELECT oid::int8, typlen FROM pg_type WHERE oid = ANY (?::int8[]::oid[])";

    /** Each partition has a value of its own, as an array of one. In binary, that has a header of 24 bytes. */
    private static final String MISSING = Relations.MEMBERS + """
            SELECT CASE WHEN NOT atthasmissing THEN NULL
                        WHEN ? THEN convert_to(array_to_string(attmissingval, ''), 'UTF8')
                        ELSE substr(array_send(attmissingval), 25) END
            FROM member JOIN pg_class c USING (oid) JOIN pg_attribute ON attrelid = c.oid AND attname = ?::name
            WHERE relkind = 'r' ORDER BY c.oid
            """;

    /**
     * What the rows that a table had took in a new column.
     *
     * @param hex null for NULL
     */
    record Fill(@Nullable String hex) {}

    private final CatalogView view;
    private final long table;
    private final boolean rewritten;
    private final List<Integer> lengths;
    private final Map<Long, Integer> typeLengths;

    /** {@code shown} are the columns that it may be asked about. */
    Storage(CatalogView view, Era was, Era today, List<Column> shown) throws SQLException {
        this.view = view;
        table = Long.parseLong(today.layout().id());
        rewritten = was.pedigree().storage() != today.pedigree().storage();
        lengths = view.list(LENGTHS, row -> row.getInt(1), table);
        typeLengths = view.keyed(
                TYPE_LENGTHS,
                row -> row.getInt(2),
                shown.stream().mapToLong(ColumnTypes::typeOid).toArray());
    }

    /** Whether it has had new files since the earlier era. If not, no stored value has changed unlogged. */
    boolean isRewritten() {
        return rewritten;
    }

    /** It takes a rewrite to give a column a type of another length. */
    boolean mayHaveHeld(int place, Column column) {
        Integer length = typeLengths.get(ColumnTypes.typeOid(column));
        return rewritten || length == null || length.equals(lengths.get(place));
    }

    /**
     * A constant default is kept in the catalog for the rows that lack the column, until the table is rewritten. Any other default
     * rewrites the table at once.
     *
     * @param column as it is today
     * @return empty when it is not known
     */
    Optional<Fill> fill(Column column) throws SQLException {
        Fill none = new Fill(null);
        List<Fill> fills = view.list(
                MISSING,
                row -> row.getBytes(1) == null ? none : new Fill(hex(column, row.getBytes(1))),
                new long[] {table},
                column.type() == LogicalType.NATIVE_TEXT,
                column.name());
        Fill oldest = fills.isEmpty() ? none : fills.get(0);
        // A partition with no value was made after the column, unless it has been rewritten.
        boolean agreed = fills.stream().allMatch(fill -> fill.equals(none) ? !rewritten : fill.equals(oldest));
        return agreed ? Optional.of(oldest) : Optional.empty();
    }

    private static String hex(Column column, byte[] value) {
        return HexFormat.of()
                .formatHex(value, ColumnTypes.prefixBytes(column.type(), value, 0, value.length), value.length);
    }
}
