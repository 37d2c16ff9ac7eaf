package dev.tailrace.sqlserver.standin;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.standin.tds.ServerException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the catalog's views in step with H2's tables. They are tables, so a test can give them any trait; DDL on a table takes its traits away. */
public final class SystemViews {
    private static final List<String> VIEWS = List.of(
            """
            databases (name VARCHAR, group_database_id UUID, create_date TIMESTAMP DEFAULT LOCALTIMESTAMP, recovery_model_desc VARCHAR DEFAULT 'FULL',
                snapshot_isolation_state INT DEFAULT 1, is_cdc_enabled INT DEFAULT 0, is_published INT DEFAULT 0, is_encrypted INT DEFAULT 0,
                delayed_durability INT DEFAULT 0, is_accelerated_database_recovery_on INT DEFAULT 0, log_reuse_wait_desc VARCHAR DEFAULT 'NOTHING',
              is_read_committed_snapshot_on INT DEFAULT 1)""",
            "schemas (schema_id INT, name VARCHAR)",
            """
            tables (object_id INT, schema_id INT, name VARCHAR, modify_date TIMESTAMP(9), is_ms_shipped INT, is_memory_optimized INT DEFAULT 0,
                is_filetable INT DEFAULT 0, temporal_type INT DEFAULT 0, is_tracked_by_cdc INT DEFAULT 0, is_replicated INT DEFAULT 0)""",
            """
            columns (object_id INT, column_id INT, name VARCHAR, system_type_id INT, user_type_id INT, max_length INT, precision INT, scale INT,
                collation_name VARCHAR, is_nullable INT, default_object_id INT, is_identity INT, is_sparse INT DEFAULT 0, is_column_set INT DEFAULT 0,
                is_filestream INT DEFAULT 0, xml_collection_id INT DEFAULT 0, is_masked INT DEFAULT 0, column_encryption_key_id INT,
                encryption_type_desc VARCHAR, encryption_algorithm_name VARCHAR, encryption_type INT, is_computed INT DEFAULT 0)""",
            "types (user_type_id INT, name VARCHAR)",
            "computed_columns (object_id INT, column_id INT, definition VARCHAR, is_persisted INT)",
            "column_encryption_keys (column_encryption_key_id INT, name VARCHAR)",
            "column_encryption_key_values (column_encryption_key_id INT, encrypted_value VARBINARY)",
            "security_policies (object_id INT, is_enabled INT, schema_id INT DEFAULT 1, name VARCHAR DEFAULT 'policy')",
            "triggers (parent_id INT, name VARCHAR, is_disabled INT DEFAULT 0)",
            "foreign_keys (name VARCHAR, parent_object_id INT, referenced_object_id INT, is_disabled INT DEFAULT 0)",
            "default_constraints (name VARCHAR, parent_object_id INT, parent_column_id INT)",
            "database_principals (name VARCHAR, allow_encrypted_value_modifications INT DEFAULT 0)",
            "contexts (session_id INT PRIMARY KEY, context_info VARBINARY)",
            "security_predicates (object_id INT, target_object_id INT, predicate_type INT)",
            "indexes (object_id INT, index_id INT, name VARCHAR, is_primary_key INT, is_unique INT DEFAULT 1, has_filter INT DEFAULT 0, is_disabled INT DEFAULT 0,"
                    + " is_unique_constraint INT DEFAULT 1, ignore_dup_key INT DEFAULT 0)",
            "index_columns (object_id INT, index_id INT, column_id INT, key_ordinal INT)",
            "partitions (object_id INT, partition_id BIGINT, index_id INT, rows BIGINT, data_compression INT DEFAULT 0)");

    private static final String COLUMNS = """
            SELECT table_schema, table_name, column_name, data_type, character_maximum_length, numeric_precision, numeric_scale, datetime_precision,
                is_nullable = 'YES', column_default
            FROM INFORMATION_SCHEMA.columns WHERE LOWER(table_schema) NOT IN ('information_schema', 'sys') AND table_name NOT LIKE '#%'
            ORDER BY 1, 2, ordinal_position""";

    private static final String KEYS = """
            SELECT c.constraint_name, c.constraint_type = 'PRIMARY KEY', k.column_name, k.ordinal_position
            FROM INFORMATION_SCHEMA.table_constraints c JOIN INFORMATION_SCHEMA.key_column_usage k
                ON k.constraint_schema = c.constraint_schema AND k.constraint_name = c.constraint_name
            WHERE c.table_schema = ? AND c.table_name = ? AND c.constraint_type IN ('PRIMARY KEY', 'UNIQUE') ORDER BY 2 DESC, 1""";

    private static final List<String> OF_SESSIONS = List.of(
            """
            CREATE VIEW sys.dm_exec_sessions AS SELECT s.session_id, 5 AS database_id, 'replicator' AS login_name, 'localhost' AS host_name,
              CASE WHEN c.session_id IS NULL THEN 'another' ELSE 'tailrace' END AS program_name, c.context_info
            FROM INFORMATION_SCHEMA.sessions s LEFT JOIN sys.contexts c ON c.session_id = s.session_id""",
            "CREATE VIEW sys.dm_exec_requests AS SELECT session_id, blocker_id AS blocking_session_id FROM INFORMATION_SCHEMA.sessions");

    private static final String FOREIGN_KEYS = """
            SELECT r.constraint_name, c.table_schema, c.table_name, p.table_schema, p.table_name FROM INFORMATION_SCHEMA.referential_constraints r
            JOIN INFORMATION_SCHEMA.table_constraints c ON c.constraint_schema = r.constraint_schema AND c.constraint_name = r.constraint_name
            JOIN INFORMATION_SCHEMA.table_constraints p ON p.constraint_schema = r.unique_constraint_schema AND p.constraint_name = r.unique_constraint_name""";

    private static final String IDENTITIES = """
            UPDATE sys.columns SET is_identity = 1 WHERE object_id = ?
            AND name IN (SELECT column_name FROM INFORMATION_SCHEMA.columns WHERE table_schema = ? AND table_name = ? AND is_identity = 'YES')""";

    private static final long LONGEST_BOUNDED = 4000;

    private final List<String> schemas = new CopyOnWriteArrayList<>(List.of("dbo"));
    private volatile Map<TableName, StandInTable> tables = Map.of();
    private int lastId = 1000;

    static Stream<String> definitions(String database) {
        return Stream.of(
                        Stream.of("CREATE SCHEMA sys"),
                        VIEWS.stream().map("CREATE TABLE sys."::concat),
                        OF_SESSIONS.stream(),
                        Stream.of(
                                "INSERT INTO sys.databases (name) VALUES ('" + database + "')",
                                "INSERT INTO sys.schemas VALUES (1, 'dbo')",
                                "INSERT INTO sys.database_principals (name) VALUES ('" + StandInDatabase.USER + "')"))
                .flatMap(statements -> statements);
    }

    public List<StandInTable> tables() {
        return List.copyOf(tables.values());
    }

    public StandInTable table(int id) {
        return tables.values().stream()
                .filter(table -> table.id() == id)
                .findFirst()
                .orElseThrow();
    }

    /** In {@code dbo}. */
    public StandInTable table(String name) {
        return table(new TableName("dbo", name));
    }

    public StandInTable table(TableName name) {
        return requireNonNull(tables.get(name), name::toString);
    }

    /** Null for one that has never had a table. */
    Integer schemaId(String name) {
        return schemas.stream()
                .filter(name::equalsIgnoreCase)
                .map(schema -> schemas.indexOf(schema) + 1)
                .findFirst()
                .orElse(null);
    }

    /** Publishes the tables that are new or changed. */
    public void refresh(StandInSession session, String statement) {
        Map<TableName, StandInTable> now = new TreeMap<>();
        session.inH2(COLUMNS).rows().stream()
                .collect(Collectors.groupingBy(
                        row -> new TableName((String) row.get(0), (String) row.get(1)),
                        TreeMap::new,
                        Collectors.<List<?>>toList()))
                .forEach((name, columns) -> now.put(name, follow(name, columns)));
        for (StandInTable table : tables.values()) {
            if (!now.containsKey(table.name())) {
                forget(session, table, "tables", "columns", "indexes", "index_columns", "partitions");
            }
        }
        for (StandInTable table : now.values()) {
            if (!table.equals(tables.get(table.name()))
                    || (statement.contains(table.name().name()) && statement.startsWith("ALTER"))) {
                publish(session, table);
            }
        }
        tables = now;
        if (statement.contains("REFERENCES")) {
            for (List<?> key : session.inH2(FOREIGN_KEYS).rows()) {
                session.inH2(
                        "MERGE INTO sys.foreign_keys (name, parent_object_id, referenced_object_id) KEY (name) VALUES (?, ?, ?)",
                        key.get(0),
                        table(new TableName((String) key.get(1), (String) key.get(2)))
                                .id(),
                        table(new TableName((String) key.get(3), (String) key.get(4)))
                                .id());
            }
        }
    }

    /** Gives a table's rows another partition, as a rebuild does. */
    public StandInTable rebuild(StandInSession session, StandInTable table) {
        StandInTable rebuilt =
                new StandInTable(table.id(), table.name(), partition(++lastId), table.columns(), table.lastColumn());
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
            int id = was.columns().stream()
                    .filter(field -> field.name().equals(column.get(2)))
                    .mapToInt(StandInTable.Field::id)
                    .findFirst()
                    .orElse(last + 1);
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
            case "CHARACTER VARYING", "VARCHAR_IGNORECASE" ->
                new int[] {ColumnType.NVARCHAR, length < 0 ? -1 : 2 * length};
            default -> throw new ServerException(2715, "The stand-in has no type " + column.get(3));
        };
        int scale = type[0] == ColumnType.DECIMAL ? number(column.get(6)) : number(column.get(7));
        return new StandInTable.Field(
                id,
                (String) column.get(2),
                type[0],
                type[1],
                number(column.get(5)),
                scale,
                (Boolean) column.get(8),
                (String) column.get(9));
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
                table.id(),
                schemas.indexOf(schema) + 1,
                table.name().name(),
                LocalDateTime.now(ZoneOffset.UTC),
                schema.equals("cdc") ? 1 : 0);
        for (StandInTable.Field field : table.columns()) {
            session.inH2(
                    """
                    INSERT INTO sys.columns (object_id, column_id, name, system_type_id, user_type_id, max_length, precision, scale, collation_name,
                        is_nullable, default_object_id, is_identity) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)""",
                    table.id(),
                    field.id(),
                    field.name(),
                    field.type(),
                    field.type(),
                    field.length(),
                    field.precision(),
                    field.scale(),
                    field.type() == ColumnType.NVARCHAR || field.type() == ColumnType.NCHAR
                            ? "Latin1_General_BIN2"
                            : null,
                    field.nullable() ? 1 : 0,
                    field.defaultValue() == null ? 0 : 1);
        }
        session.inH2(IDENTITIES, table.id(), schema, table.name().name());
        List<Object> indexes = new ArrayList<>();
        for (List<?> part : session.inH2(KEYS, schema, table.name().name()).rows()) {
            if (!indexes.contains(part.get(0))) {
                indexes.add(part.get(0));
                session.inH2(
                        "INSERT INTO sys.indexes (object_id, index_id, name, is_primary_key) VALUES (?, ?, ?, ?)",
                        table.id(),
                        indexes.size(),
                        part.get(0),
                        (Boolean) part.get(1) ? 1 : 0);
            }
            session.inH2(
                    "INSERT INTO sys.index_columns SELECT object_id, ?, column_id, ? FROM sys.columns WHERE object_id = ? AND name = ?",
                    indexes.size(),
                    part.get(3),
                    table.id(),
                    part.get(2));
        }
        session.inH2(
                "INSERT INTO sys.partitions (object_id, partition_id, index_id, rows) VALUES (?, ?, 1, 0)",
                table.id(),
                table.partition());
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
