package dev.tailrace.postgres.catalog;

import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Maps PostgreSQL's columns to those that travel. */
public final class ColumnTypes {
    /** By the OIDs of built-in types, which are the same on every server. */
    private static final Map<Long, LogicalType> BUILT_IN = Map.ofEntries(
            Map.entry(16L, LogicalType.BOOLEAN),
            Map.entry(17L, LogicalType.BYTES),
            Map.entry(19L, LogicalType.TEXT), // name
            Map.entry(20L, LogicalType.INT64),
            Map.entry(21L, LogicalType.INT16),
            Map.entry(23L, LogicalType.INT32),
            Map.entry(25L, LogicalType.TEXT),
            Map.entry(114L, LogicalType.JSON),
            Map.entry(700L, LogicalType.FLOAT32),
            Map.entry(701L, LogicalType.FLOAT64),
            Map.entry(1042L, LogicalType.TEXT), // character
            Map.entry(1043L, LogicalType.TEXT), // character varying
            Map.entry(1082L, LogicalType.DATE),
            Map.entry(1083L, LogicalType.TIME),
            Map.entry(1114L, LogicalType.TIMESTAMP),
            Map.entry(1184L, LogicalType.INSTANT),
            Map.entry(1186L, LogicalType.INTERVAL),
            Map.entry(1266L, LogicalType.TIME_WITH_ZONE),
            Map.entry(1560L, LogicalType.BITS),
            Map.entry(1562L, LogicalType.BITS), // bit varying
            Map.entry(1700L, LogicalType.DECIMAL),
            Map.entry(2950L, LogicalType.UUID),
            Map.entry(3802L, LogicalType.JSON)); // jsonb

    private static final Set<LogicalType> EXACT =
            Set.of(LogicalType.INT16, LogicalType.INT32, LogicalType.INT64, LogicalType.DECIMAL);

    /** No JSON text begins with this byte. */
    private static final byte JSONB_VERSION = 1;

    private static final String UNKNOWN = "an unknown type";

    /** Looks through the domains of the columns that a query gives, as a number, a name, a type and its modifier. */
    private static final String COLUMNS = """
            WITH RECURSIVE layer AS (
                SELECT *, atttypid AS type FROM (%s) given(attnum, attname, atttypid, atttypmod)
              UNION ALL
                SELECT attnum, attname, atttypid, atttypmod, t.typbasetype
                FROM layer JOIN pg_type t ON t.oid = layer.type AND t.typtype = 'd')
            SELECT attname, atttypid::int8, atttypmod, format_type(atttypid, atttypmod) AS declaration,
                   t.oid::int8 AS base, t.typtype = 'e' AS is_enum, t.typsend <> 0 AS has_binary
            FROM layer LEFT JOIN pg_type t ON t.oid = layer.type WHERE t.typtype IS DISTINCT FROM 'd' ORDER BY attnum
            """;

    private static final String OF_TABLE = COLUMNS.formatted("""
            SELECT attnum, attname, atttypid, atttypmod FROM pg_attribute
            WHERE attrelid = ?::int8::oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
            """);

    private static final String OF_LOG = COLUMNS.formatted("""
            SELECT number, name, split_part(id, ':', 1)::oid, split_part(id, ':', 2)::int
            FROM unnest(?::text[], ?::text[]) WITH ORDINALITY shown(name, id, number)
            WHERE name NOT IN (SELECT attname FROM pg_attribute WHERE attrelid = ?::int8::oid AND attgenerated <> '')
            """);

    private ColumnTypes() {}

    /** A table's columns that are neither dropped nor generated, in order. A table that does not exist has none. */
    public static List<Column> read(PostgresConnection connection, long tableOid) throws SQLException {
        return Sql.list(connection, OF_TABLE, ColumnTypes::column, tableOid);
    }

    /** Looks up the types of columns that the log has shown, and leaves out those that the table generates today. */
    public static List<Column> resolve(PostgresConnection connection, long tableOid, List<Column> columns)
            throws SQLException {
        String[] names = columns.stream().map(Column::name).toArray(String[]::new);
        String[] types = columns.stream().map(Column::typeId).toArray(String[]::new);
        return Sql.list(connection, OF_LOG, ColumnTypes::column, names, types, tableOid);
    }

    /** A column whose type has not been looked up, or has been dropped. */
    public static Column unknown(String name, String typeId) {
        return new Column(name, LogicalType.NATIVE, UNKNOWN, typeId);
    }

    public static boolean isKnown(Column column) {
        return !column.declaration().equals(UNKNOWN);
    }

    public static long typeOid(Column column) {
        return Long.parseLong(column.typeId().substring(0, column.typeId().indexOf(':')));
    }

    /** How many bytes at the start of a value in the server's binary form are not part of its logical type's encoding. */
    public static int prefixBytes(LogicalType type, byte[] bytes, int from, int length) {
        return type == LogicalType.JSON && length > 0 && bytes[from] == JSONB_VERSION ? 1 : 0;
    }

    /** As {@link Column#typeId} has it, and as a Relation message of the stream gives its two parts. */
    public static String typeId(long typeOid, int modifier) {
        return typeOid + ":" + modifier;
    }

    /** Whether a column takes values of another logical type, or of its own. Exact numbers go into each other as far as they fit. */
    public static boolean takes(LogicalType own, LogicalType sent) {
        return own == sent
                || (EXACT.contains(sent) && EXACT.contains(own))
                || (sent == LogicalType.INT16 && own == LogicalType.BOOLEAN)
                || Respelling.of(own, sent).isPresent();
    }

    /** The logical type of a type that is not a domain. */
    public static LogicalType logical(long oid, boolean isEnum, boolean hasBinaryForm) {
        if (isEnum) {
            return LogicalType.TEXT;
        }
        return BUILT_IN.getOrDefault(oid, hasBinaryForm ? LogicalType.NATIVE : LogicalType.NATIVE_TEXT);
    }

    private static Column column(ResultSet row) throws SQLException {
        String name = row.getString("attname");
        String typeId = typeId(row.getLong("atttypid"), row.getInt("atttypmod"));
        long base = row.getLong("base");
        return base == 0
                ? unknown(name, typeId)
                : new Column(
                        name,
                        logical(base, row.getBoolean("is_enum"), row.getBoolean("has_binary")),
                        row.getString("declaration"),
                        typeId);
    }
}
