package dev.tailrace.sqlserver.standin;

import java.util.ArrayList;
import java.util.stream.Collectors;
import dev.tailrace.sqlserver.rows.ColumnType;
import java.util.List;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.Map;
import dev.tailrace.sqlserver.standin.tds.ServerException;
import java.util.stream.Stream;
import dev.tailrace.api.tables.TableName;
import java.util.TreeMap;
import java.time.ZoneOffset;
import static java.util.Objects.requireNonNull;

/** Keeps the catalog's views in step with H2's tables. They are tables, so a test can give them any trait; DDL on a table takes its traits away. */
public final class SystemViews {
    private static final List<String> VIEWS = List.of(
            """
            databases (name VARCHAR, group_database_id UUID, create_date TIMESTAMP DEFAULT LOCALTIMESTAMP, recovery_model_desc VARCHAR DEFAULT 'FULL',
                snapshot_isolation_state INT DEFAULT 1, is_cdc_enabled INT DEFAULT 0, is_published INT DEFAULT 0, is_encrypted INT DEFAULT 0,
                delayed_durability INT DEFAULT 0, is_accelerated_database_recovery_on INT DEFAULT 0, log_reuse_wait_desc VARCHAR DEFAULT 'NOTHING')""",
            "schemas (schema_id INT, name VARCHAR)",
            """
            tables (object_id INT, schema_id INT, name VARCHAR, modify_date TIMESTAMP(9), is_ms_shipped INT, is_memory_optimized INT DEFAULT 0,
                is_filetable INT DEFAULT 0, temporal_type INT DEFAULT 0, is_tracked_by_cdc INT DEFAULT 0, is_replicated INT DEFAULT 0)""",
            """
            columns (object_id INT, column_id INT, name VARCHAR, system_type_id INT, user_type_id INT, max_length INT, precision INT, scale INT,
                collation_name VARCHAR, is_nullable INT, default_object_id INT, is_identity INT, is_sparse INT DEFAULT 0, is_column_set INT DEFAULT 0,
                is_filestream INT DEFAULT 0, xml_collection_id INT DEFAULT 0, is_masked INT DEFAULT 0, column_encryption_key_id INT,
                encryption_type_desc VARCHAR, encryption_algorithm_name VARCHAR)""",
            "types (user_type_id INT, name VARCHAR)",
            "computed_columns (object_id INT, column_id INT, definition VARCHAR, is_persisted INT)",
            "column_encryption_keys (column_encryption_key_id INT, name VARCHAR)",
            "column_encryption_key_values (column_encryption_key_id INT, encrypted_value VARBINARY)",
            "security_policies (object_id INT, is_enabled INT)",
            "security_predicates (object_id INT, target_object_id INT, predicate_type INT)",
            "indexes (object_id INT, index_id INT, name VARCHAR, is_primary_key INT, is_unique INT DEFAULT 1, has_filter INT DEFAULT 0, is_disabled INT DEFAULT 0)",
            "index_columns (object_id INT, index_id INT, column_id INT, key_ordinal INT)",
            "partitions (object_id INT, partition_id BIGINT, index_id INT, rows BIGINT, data_compression INT DEFAULT 0)");

    private static final String COLUMNS = """
            SELECT table_schema, table_name, column_name, data_type, character_maximum_length, numeric_precision, numeric_scale, datetime_precision,
                is_nullable = 'YES', column_default
            FROM information_schema.columns WHERE LOWER(table_schema) NOT IN ('information_schema', 'sys') ORDER BY 1, 2, ordinal_position""";

    private static final String KEYS = """
            SELECT c.constraint_name, c.constraint_type = 'PRIMARY KEY', k.column_name, k.ordinal_position
            FROM information_schema.table_constraints c JOIN information_schema.key_column_usage k
                ON k.constraint_schema = c.constraint_schema AND k.constraint_name = c.constraint_name
            WHERE c.table_schema = ? AND c.table_name = ? AND c.constraint_type IN ('PRIMARY KEY', 'UNIQUE') ORDER BY 2 DESC, 1""";

    private static final long LONGEST_BOUNDED = 4000;

    private final List<String> schemas = new ArrayList<>();
    private volatile Map<TableName, StandInTable> tables = Map.of();
    private int lastId = 1000;

    static Stream<String> definitions(String database) {
        return Stream.of(
                        Stream.of("CREATE SCHEMA sys"),
                        VIEWS.stream().map("CREATE TABLE sys."::concat),
                        Stream.of("INSERT INTO sys.databases (name) VALUES ('" + database + "')"))
                .flatMap(statements -> statements);
    }

    public List<StandInTable> tables() {
        return List.copyOf(tables.values());
    }

    public StandInTable table(int id) {
        return tables.values().stream().filter(table -> table.id() == id).findFirst().orElseThrow();
    }

    /** In {@code dbo}. */
    public StandInTable table(String name) {
        return table(new TableName("dbo", name));
    }

    public StandInTable table(TableName name) {
        return requireNonNull(tables.get(name), name::toString);
    }

    /** Publishes the tables that are new or changed. */
    public void refresh(StandInSession session, String statement) {
        Map<TableName, StandInTable> now = new TreeMap<>();
        session.inH2(COLUMNS).rows().stream()
                .collect(Collectors.groupingBy(row -> new TableName((String) row.get(0), (String) row.get(1)), TreeMap::new, Collectors.<List<?>>toList()))
                .forEach((name, columns) -> now.put(name, follow(name, columns)));
        for (StandInTable table : tables.values()) {
            if (!now.containsKey(table.name())) {
                forget(session, table, "tables", "columns", "indexes", "index_columns", "partitions");
            }
        }
        for (StandInTable table : now.values()) {
            if (!table.equals(tables.get(table.name())) || (statement.contains(table.name().name()) && statement.startsWith("ALTER"))) {
                publish(session, table);
            }
        }
        tables = now;
    }

    /** Gives a table's rows another partition, as a rebuild does. */
    public StandInTable rebuild(StandInSession session, StandInTable table) {
        StandInTable rebuilt = new StandInTable(table.id(), table.name(), partition(++lastId), table.columns(), table.lastColumn());
        Map<TableName, StandInTable> now = new TreeMap<>(tables);
        now.put(table.name(), rebuilt);
        tables = now;
        publish(session, rebuilt);
        return rebuilt;
    }

    private StandInTable follow(TableName name, List<List<?>> columns) {
        StandInTable was = tables.get(name);
        if (was == null) {
            was = new StandInTable(++lastId, name, partition(lastId), List.of(), 0);
        }
        int last = was.lastColumn();
        List<StandInTable.Field> fields = new ArrayList<>();
        for (List<?> column : columns) {
            int id = was.columns().stream().filter(field -> field.name().equals(column.get(2))).mapToInt(StandInTable.Field::id).findFirst().orElse(last + 1);
            last = Math.max(last, id);
            fields.add(field(id, column));
        }
        return new StandInTable(was.id(), name, was.partition(), fields, last);
    }

    /** H2 has one type for text, which passes for {@code nvarchar}. */
    private static StandInTable.Field field(int id, List<?> column) {
        long size = column.get(4) == null ? 0 : ((Number) column.get(4)).longValue();
        int length = size > LONGEST_BOUNDED ? -1 : (int) size;
        int[] type = switch (((String) column.get(3)).toUpperCase(Locale.ROOT)) {
            case "BOOLEAN" -> new int[] {ColumnType.BIT, 1};
            case "TINYINT" -> new int[] {ColumnType.TINYINT, 1};
            case "SMALLINT" -> new int[] {ColumnType.SMALLINT, 2};
            case "INTEGER" -> new int[] {ColumnType.INT, 4};
            case "BIGINT" -> new int[] {ColumnType.BIGINT, 8};
            case "REAL" -> new int[] {ColumnType.REAL, 4};
            case "DOUBLE PRECISION" -> new int[] {ColumnType.FLOAT, 8};
            case "NUMERIC" -> new int[] {ColumnType.DECIMAL, 17};
            case "DATE" -> new int[] {ColumnType.DATE, 3};
            case "TIME" -> new int[] {ColumnType.TIME, 5};
            case "TIMESTAMP" -> new int[] {ColumnType.DATETIME2, 8};
            case "TIMESTAMP WITH TIME ZONE" -> new int[] {ColumnType.DATETIMEOFFSET, 10};
            case "UUID" -> new int[] {ColumnType.UNIQUEIDENTIFIER, 16};
            case "BINARY" -> new int[] {ColumnType.BINARY, length};
            case "BINARY VARYING" -> new int[] {ColumnType.VARBINARY, length};
            case "CHARACTER" -> new int[] {ColumnType.NCHAR, 2 * length};
            case "CHARACTER VARYING" -> new int[] {ColumnType.NVARCHAR, length < 0 ? -1 : 2 * length};
            default -> throw new ServerException(2715, "The stand-in has no type " + column.get(3));
        };
        int scale = type[0] == ColumnType.DECIMAL ? number(column.get(6)) : number(column.get(7));
        return new StandInTable.Field(id, (String) column.get(2), type[0], type[1], number(column.get(5)), scale, (Boolean) column.get(8), (String) column.get(9));
    }

    private void publish(StandInSession session, StandInTable table) {
        String schema = table.name().schema();
        if (!schemas.contains(schema)) {
            schemas.add(schema);
            session.inH2("INSERT INTO sys.schemas VALUES (?, ?)", schemas.size(), schema);
        }
        forget(session, table, "columns", "indexes", "index_columns", "partitions");
        session.inH2(
                "MERGE INTO sys.tables (object_id, schema_id, name, modify_date, is_ms_shipped) KEY (object_id) VALUES (?, ?, ?, ?, ?)",
                table.id(), schemas.indexOf(schema) + 1, table.name().name(), LocalDateTime.now(ZoneOffset.UTC), schema.equals("cdc") ? 1 : 0);
        for (StandInTable.Field field : table.columns()) {
            session.inH2(
                    """
                    INSERT INTO sys.columns (object_id, column_id, name, system_type_id, user_type_id, max_length, precision, scale, collation_name,
                        is_nullable, default_object_id, is_identity) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)""",
                    table.id(), field.id(), field.name(), field.type(), field.type(), field.length(), field.precision(), field.scale(),
                    field.type() == ColumnType.NVARCHAR || field.type() == ColumnType.NCHAR ? "Latin1_General_BIN2" : null,
                    field.nullable() ? 1 : 0, field.defaultValue() == null ? 0 : 1);
        }
        List<Object> indexes = new ArrayList<>();
        for (List<?> part : session.inH2(KEYS, schema, table.name().name()).rows()) {
            if (!indexes.contains(part.get(0))) {
                indexes.add(part.get(0));
                session.inH2("INSERT INTO sys.indexes (object_id, index_id, name, is_primary_key) VALUES (?, ?, ?, ?)", table.id(), indexes.size(), part.get(0), (Boolean) part.get(1) ? 1 : 0);
            }
            session.inH2(
                    "INSERT INTO sys.index_columns SELECT object_id, ?, column_id, ? FROM sys.columns WHERE object_id = ? AND name = ?",
                    indexes.size(), part.get(3), table.id(), part.get(2));
        }
        session.inH2("INSERT INTO sys.partitions (object_id, partition_id, index_id, rows) VALUES (?, ?, 1, 0)", table.id(), table.partition());
    }

    private static void forget(StandInSession session, StandInTable table, String... views) {
        Stream.of(views).forEach(view -> session.inH2("DELETE FROM sys." + view + " WHERE object_id = ?", table.id()));
    }

    private static long partition(int number) {
        return 1L << 56 | (long) number << 16;
    }

    private static int number(Object value) {
        return value == null ? 0 : ((Number) value).intValue();
    }
}
