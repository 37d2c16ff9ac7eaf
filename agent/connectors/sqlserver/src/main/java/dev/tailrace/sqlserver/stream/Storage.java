package dev.tailrace.sqlserver.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.sqlserver.catalog.Catalog;
import dev.tailrace.sqlserver.catalog.SystemTable;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.rows.CodePages;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.rows.StoredColumn;
import dev.tailrace.sqlserver.rows.StoredTable;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.tables.TableColumn;
import dev.tailrace.sqlserver.tables.Tables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How one table's rows are stored at one point of the log. Today's is read from the server, and earlier ones are made by undoing DDL. */
final class Storage {
    private static final String PLACES = """
            SELECT p.object_id, p.partition_id, c.partition_column_id, c.leaf_offset, c.leaf_null_bit, c.leaf_bit_position, c.has_default, c.is_dropped
            FROM sys.partitions p JOIN sys.system_internals_partition_columns c ON c.partition_id = p.partition_id
            WHERE p.object_id IN (%s) AND p.index_id <= 1""";

    private static final String UNITS = """
            SELECT p.object_id, u.allocation_unit_id, p.partition_id
            FROM sys.partitions p JOIN sys.allocation_units u ON u.container_id = p.hobt_id AND u.type = 1
            WHERE p.object_id IN (%s) AND p.index_id <= 1""";

    /**
     * Where a partition has a column.
     *
     * @param row of {@link SystemTable#SYSRSCOLS}, for a place that is gone, whose column may have had another type
     */
    private record Place(
            long partition,
            int column,
            int offset,
            int nullBit,
            int bit,
            boolean startsNull,
            boolean dropped,
            @Nullable Span row) {}

    private final Table table;
    private final SortedMap<Integer, TableColumn> columns;
    private final Set<Long> partitions;
    private final List<Place> places;
    private final Map<Long, Optional<StoredTable>> readers = new HashMap<>();

    private Storage(Table table, Map<Integer, TableColumn> columns, Collection<Long> partitions, List<Place> places) {
        this.table = table;
        this.columns = new TreeMap<>(columns);
        this.partitions = new TreeSet<>(partitions);
        this.places = new ArrayList<>(places);
    }

    static List<Storage> today(Session session, List<Table> tables) throws SQLException {
        Map<Integer, List<Place>> places = Tables.byObject(
                session,
                PLACES,
                tables.stream().map(Table::id).toList(),
                row -> new Place(
                        row.getLong(2),
                        row.getInt(3),
                        row.getInt(4),
                        row.getInt(5),
                        row.getInt(6),
                        !row.getBoolean(7),
                        row.getBoolean(8),
                        null));
        return tables.stream()
                .map(table -> new Storage(
                        table,
                        table.stored().stream().collect(Collectors.toMap(TableColumn::id, column -> column)),
                        table.partitions(),
                        places.getOrDefault(table.id(), List.of())))
                .toList();
    }

    /** The partition of each allocation unit that has rows of these tables. */
    static Map<Long, Long> units(Session session, List<Table> tables) throws SQLException {
        return Tables.byObject(
                        session,
                        UNITS,
                        tables.stream().map(Table::id).toList(),
                        row -> Map.entry(row.getLong(2), row.getLong(3)))
                .values()
                .stream()
                .flatMap(List::stream)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** It does not depend on their order. */
    static long hash(List<Storage> tables) {
        return tables.stream().mapToLong(Storage::hash).sum();
    }

    /** As it is today. */
    Table table() {
        return table;
    }

    Set<Long> partitions() {
        return partitions;
    }

    List<TableColumn> columns() {
        return List.copyOf(columns.values());
    }

    /** Empty when the partition lacks one of the columns. */
    Optional<StoredTable> reader(long partition) {
        return readers.computeIfAbsent(partition, any -> {
            List<Place> own = places.stream()
                    .filter(place -> place.partition() == partition)
                    .toList();
            List<TableColumn> then = new ArrayList<>();
            List<StoredColumn> stored = new ArrayList<>();
            for (TableColumn declared : columns.values()) {
                Place place = own.stream()
                        .filter(found -> found.column() == declared.id() && !found.dropped())
                        .findFirst()
                        .orElse(null);
                if (place == null) {
                    return Optional.empty();
                }
                Span row = place.row();
                TableColumn column =
                        row == null || declared.key() != null || declared.type().id() == ColumnType.XML
                                ? declared
                                : declared.as(Catalog.type(row, declared.codePage()));
                then.add(column);
                stored.add(new StoredColumn(
                        column.name(),
                        column.type(),
                        place.offset(),
                        place.nullBit(),
                        place.bit(),
                        false,
                        place.startsNull()));
            }
            return Optional.of(new StoredTable(
                    table.layout(then),
                    stored,
                    own.stream().mapToInt(Place::nullBit).max().orElse(0)));
        });
    }

    /** As it was before a transaction that left these traces on its rows of the catalog. Undoing what it does not show changes nothing. */
    Storage before(List<Trace> traces) {
        Storage earlier = new Storage(table, columns, partitions, places);
        for (int index = traces.size() - 1; index >= 0; index--) {
            if (traces.get(index).kind() == Trace.Kind.CATALOG_ROW) {
                earlier.undo(traces.get(index));
            }
        }
        return earlier;
    }

    private void undo(Trace trace) {
        Span row = trace.row();
        boolean wasThere = trace.before().length() > 0;
        if (trace.isOn(SystemTable.SYSCOLPARS)) {
            int id = (int) row.u32(10);
            if (!wasThere) {
                columns.remove(id);
            } else if (!Catalog.isComputed(row)) {
                columns.put(id, declared(id, row));
            }
        } else if (trace.isOn(SystemTable.SYSROWSETS)) {
            if (!wasThere) {
                partitions.remove(row.i64(4));
            } else if (Catalog.holdsRows(row)) {
                partitions.add(row.i64(4));
            }
        } else {
            Place place = new Place(
                    row.i64(4),
                    (int) row.u32(12),
                    (short) row.u16(44),
                    row.u16(48),
                    row.u8(52),
                    Catalog.startsNull(row),
                    Catalog.isDropped(row),
                    row.detached());
            places.removeIf(found -> found.partition() == place.partition() && found.column() == place.column());
            if (wasThere) {
                places.add(place);
            }
        }
    }

    /** The row has only the id of a collation, so text that is not Western takes the code page that the table's other columns agree on. */
    private TableColumn declared(int id, Span row) {
        int typeId = row.u8(14);
        int codePage = 0;
        if (typeId == ColumnType.CHAR || typeId == ColumnType.VARCHAR) {
            List<Integer> others = table.stored().stream()
                    .map(TableColumn::codePage)
                    .filter(other -> other != 0)
                    .distinct()
                    .toList();
            codePage = CodePages.ofCollation((int) row.u32(23));
            codePage = codePage == CodePages.UNKNOWN && others.size() == 1 ? others.get(0) : codePage;
        }
        return TableColumn.former(
                id,
                Catalog.name(row),
                Tables.type(typeId, (short) row.u16(19), row.u8(21), row.u8(22), codePage),
                codePage);
    }

    private long hash() {
        List<String> parts = new ArrayList<>();
        for (long partition : partitions) {
            reader(partition)
                    .ifPresent(reader ->
                            parts.add(partition + " " + reader.layout().columns()
                                    + reader.columns().stream()
                                            .map(column -> column.offset() + " " + column.nullBit())
                                            .toList()));
        }
        return UUID.nameUUIDFromBytes(parts.toString().getBytes(UTF_8)).getLeastSignificantBits();
    }
}
