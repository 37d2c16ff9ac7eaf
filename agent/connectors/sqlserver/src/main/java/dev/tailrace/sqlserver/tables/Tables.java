package dev.tailrace.sqlserver.tables;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.rows.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads tables from the catalog's views. */
public final class Tables {
    private static final String TABLES = """
            SELECT t.object_id, s.name, t.name, t.is_memory_optimized, t.is_filetable, t.temporal_type, t.is_tracked_by_cdc, t.is_replicated,
                HAS_PERMS_BY_NAME(CONCAT(QUOTENAME(s.name), N'.', QUOTENAME(t.name)), 'OBJECT', 'SELECT'),
                (SELECT COUNT(*) FROM sys.security_predicates p JOIN sys.security_policies o ON o.object_id = p.object_id
                    WHERE p.target_object_id = t.object_id AND p.predicate_type = 0 AND o.is_enabled = 1)
            FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id
            WHERE t.is_ms_shipped = 0 AND s.name NOT IN (N'cdc', N'tailrace')""";

    private static final String COLUMNS = """
            SELECT c.object_id, c.column_id, c.name, c.system_type_id, c.max_length, c.precision, c.scale, y.name, c.collation_name,
                CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int), f.definition, k.name, c.encryption_type_desc, c.encryption_algorithm_name,
                c.is_nullable, c.is_identity, f.is_persisted, c.is_sparse, c.is_column_set, c.is_filestream, c.xml_collection_id, c.is_masked,
                c.default_object_id
            FROM sys.columns c
                LEFT JOIN sys.types y ON y.user_type_id = c.user_type_id
                LEFT JOIN sys.computed_columns f ON f.object_id = c.object_id AND f.column_id = c.column_id
                LEFT JOIN sys.column_encryption_keys k ON k.column_encryption_key_id = c.column_encryption_key_id
            WHERE c.object_id IN (%s) ORDER BY c.object_id, c.column_id""";

    /** Where the query has the first of a column's traits. The rest follow in their order. */
    private static final int FIRST_TRAIT = 15;

    private static final String INDEXES = """
            SELECT i.object_id, i.name, i.is_primary_key, c.column_id
            FROM sys.indexes i JOIN sys.index_columns c ON c.object_id = i.object_id AND c.index_id = i.index_id
            WHERE i.object_id IN (%s) AND i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0 AND c.key_ordinal > 0
            ORDER BY i.object_id, i.is_primary_key DESC, i.index_id, c.key_ordinal""";

    private static final String PARTITIONS = """
            SELECT p.object_id, p.partition_id, p.rows, p.data_compression FROM sys.partitions p
            WHERE p.object_id IN (%s) AND p.index_id <= 1 ORDER BY p.partition_id""";

    private static final String ENCRYPTION_KEY = """
            SELECT v.encrypted_value FROM sys.column_encryption_key_values v
                JOIN sys.column_encryption_keys k ON k.column_encryption_key_id = v.column_encryption_key_id
            WHERE k.name = ? ORDER BY v.encrypted_value""";

    private static final String STAMP =
            "SELECT COUNT(*), CHECKSUM_AGG(CHECKSUM(object_id, modify_date)) FROM sys.tables";

    private static final int IDS_IN_QUERY = 1000;
    private static final int HISTORY_TABLE = 1;
    private static final int FIRST_COLUMNSTORE = 3;

    private record Listed(int id, TableName name, Set<Table.Trait> traits) {}

    private record KeyPart(String index, boolean primary, int column) {}

    private record Part(long id, long rows, int compression) {}

    private Tables() {}

    /** The users' tables, by name. */
    public static List<Table> all(Session session) throws SQLException {
        return read(session, listed -> true);
    }

    /** Those that exist. */
    public static Map<TableName, Table> named(Session session, Collection<TableName> names) throws SQLException {
        Set<TableName> wanted = Set.copyOf(names);
        return read(session, listed -> wanted.contains(listed.name())).stream()
                .collect(Collectors.toMap(Table::name, table -> table));
    }

    /** In the order given. */
    public static List<Table> require(Session session, List<TableName> names) throws SQLException {
        Map<TableName, Table> found = named(session, names);
        return names.stream()
                .map(name -> Optional.ofNullable(found.get(name))
                        .orElseThrow(
                                () -> TableFault.TABLE_NOT_FOUND.exception("The source has no table " + name + ".")))
                .toList();
    }

    /** By id, those that these layouts are of and that still exist, under whatever names. */
    public static Map<String, Table> of(Session session, List<TableLayout> layouts) throws SQLException {
        Set<String> wanted = layouts.stream().map(TableLayout::id).collect(Collectors.toSet());
        return read(session, listed -> wanted.contains(Integer.toString(listed.id()))).stream()
                .collect(Collectors.toMap(table -> Integer.toString(table.id()), table -> table));
    }

    /** By the ids of any objects. */
    public static Map<Integer, List<TableColumn>> columns(Session session, List<Integer> objects) throws SQLException {
        return byObject(session, COLUMNS, objects, Tables::column);
    }

    /** It changes whenever a table is created, altered, rebuilt, renamed or dropped. */
    public static String stamp(Session session) throws SQLException {
        return Sql.one(session, STAMP, row -> row.getLong(1) + " " + row.getLong(2));
    }

    /** With the column encryption keys that its ciphertext needs. */
    public static TableDefinition definition(Session session, Table table, TableLayout layout) throws SQLException {
        List<TableDefinition.Prerequisite> keys = new ArrayList<>();
        for (String key : table.columns().stream()
                .map(TableColumn::key)
                .filter(Objects::nonNull)
                .distinct()
                .toList()) {
            List<String> values =
                    Sql.list(session, ENCRYPTION_KEY, row -> HexFormat.of().formatHex(row.getBytes(1)), key);
            keys.add(new TableDefinition.Prerequisite(
                    "column encryption key", "", key, String.join(" ", values), List.of()));
        }
        return table.definition(layout, keys);
    }

    /** Runs a query whose first column is an object's id, and which has {@code %s} for a list of those. */
    public static <T> Map<Integer, List<T>> byObject(
            Session session, String query, List<Integer> objects, SqlFunction<ResultSet, T> reader)
            throws SQLException {
        Map<Integer, List<T>> found = new HashMap<>();
        for (int from = 0; from < objects.size(); from += IDS_IN_QUERY) {
            String ids = objects.stream()
                    .skip(from)
                    .limit(IDS_IN_QUERY)
                    .map(String::valueOf)
                    .collect(joining(", "));
            Sql.each(
                    session,
                    query.formatted(ids),
                    List.of(),
                    row -> found.computeIfAbsent(row.getInt(1), any -> new ArrayList<>())
                            .add(reader.apply(row)));
        }
        return found;
    }

    private static List<Table> read(Session session, Predicate<Listed> wanted) throws SQLException {
        List<Listed> tables = Sql.list(session, TABLES, Tables::listed).stream()
                .filter(wanted)
                .sorted(Comparator.comparing(Listed::name))
                .toList();
        List<Integer> ids = tables.stream().map(Listed::id).toList();
        Map<Integer, List<TableColumn>> columns = columns(session, ids);
        Map<Integer, List<KeyPart>> keys =
                byObject(session, INDEXES, ids, row -> new KeyPart(row.getString(2), row.getBoolean(3), row.getInt(4)));
        Map<Integer, List<Part>> parts =
                byObject(session, PARTITIONS, ids, row -> new Part(row.getLong(2), row.getLong(3), row.getInt(4)));
        return tables.stream()
                .filter(table -> columns.containsKey(table.id()))
                .map(table -> table(
                        table,
                        requireNonNull(columns.get(table.id())),
                        keys.getOrDefault(table.id(), List.of()),
                        parts.getOrDefault(table.id(), List.of())))
                .toList();
    }

    private static Table table(Listed listed, List<TableColumn> columns, List<KeyPart> keys, List<Part> parts) {
        Set<Table.Trait> traits = new HashSet<>(listed.traits());
        parts.stream()
                .filter(part -> part.compression() > 0)
                .forEach(part -> traits.add(
                        part.compression() < FIRST_COLUMNSTORE ? Table.Trait.COMPRESSED : Table.Trait.COLUMNSTORE));
        List<Table.Index> indexes = keys.stream()
                .collect(Collectors.groupingBy(KeyPart::index, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(index -> new Table.Index(
                        index.get(0).index(),
                        index.get(0).primary(),
                        index.stream().map(KeyPart::column).toList()))
                .toList();
        return new Table(
                listed.id(),
                listed.name(),
                traits,
                columns,
                indexes,
                parts.stream().map(Part::id).toList(),
                parts.stream().mapToLong(Part::rows).sum());
    }

    private static Listed listed(ResultSet row) throws SQLException {
        Set<Table.Trait> traits = EnumSet.noneOf(Table.Trait.class);
        Map.of(
                        Table.Trait.IN_MEMORY, row.getBoolean(4),
                        Table.Trait.FILE_TABLE, row.getBoolean(5),
                        Table.Trait.HISTORY, row.getInt(6) == HISTORY_TABLE,
                        Table.Trait.TRACKED, row.getBoolean(7),
                        Table.Trait.PUBLISHED, row.getBoolean(8),
                        Table.Trait.UNREADABLE, !row.getBoolean(9),
                        Table.Trait.FILTERED, row.getBoolean(10))
                .forEach((trait, has) -> {
                    if (has) {
                        traits.add(trait);
                    }
                });
        return new Listed(row.getInt(1), new TableName(row.getString(2), row.getString(3)), traits);
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        int typeId = row.getInt(4);
        int codePage = typeId == ColumnType.CHAR || typeId == ColumnType.VARCHAR || typeId == ColumnType.TEXT
                ? row.getInt(10)
                : 0;
        ColumnType type = typeId == ColumnType.CLR
                ? ColumnType.serialised(String.valueOf(row.getString(8)))
                : type(typeId, row.getInt(5), row.getInt(6), row.getInt(7), codePage);
        String key = row.getString(12);
        String encryption = row.getString(13);
        if (encryption != null) {
            type = type.encrypted("ENCRYPTED WITH (COLUMN_ENCRYPTION_KEY = %s, ENCRYPTION_TYPE = %s, ALGORITHM = '%s')"
                    .formatted(Sql.quote(String.valueOf(key)), encryption, row.getString(14)));
        }
        Set<TableColumn.Trait> traits = EnumSet.noneOf(TableColumn.Trait.class);
        int at = FIRST_TRAIT;
        for (TableColumn.Trait trait : TableColumn.Trait.values()) {
            if (row.getLong(at++) != 0) {
                traits.add(trait);
            }
        }
        return new TableColumn(
                row.getInt(2), row.getString(3), type, codePage, traits, row.getString(9), row.getString(11), key);
    }

    /** From the figures as {@code sys.columns} gives them. */
    public static ColumnType type(int id, int length, int precision, int scale, int codePage) {
        return switch (id) {
            case ColumnType.XML -> ColumnType.XML_TEXT;
            case ColumnType.DECIMAL, ColumnType.NUMERIC -> ColumnType.of(id, precision, scale, codePage);
            case ColumnType.TIME, ColumnType.DATETIME2, ColumnType.DATETIMEOFFSET ->
                ColumnType.of(id, scale, 0, codePage);
            default -> ColumnType.of(id, Math.max(0, length), 0, codePage);
        };
    }
}
