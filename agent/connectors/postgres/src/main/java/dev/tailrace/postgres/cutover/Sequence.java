package dev.tailrace.postgres.cutover;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A sequence's definition.
 *
 * @param spelling its name as expressions have it
 * @param table the one that it belongs to, by the column
 */
record Sequence(
        long oid,
        TableName name,
        String spelling,
        String type,
        long start,
        long step,
        long min,
        long max,
        long cache,
        boolean cycles,
        boolean readable,
        @Nullable TableName table,
        @Nullable String column) {
    private static final String ALL = """
            SELECT c.oid::int8 AS oid, n.nspname, c.relname, c.oid::regclass::text AS spelling, format_type(s.seqtypid, NULL) AS type, s.*,
                   has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AS readable,
                   tn.nspname AS table_schema, t.relname AS table_name, a.attname
            FROM pg_sequence s JOIN pg_class c ON c.oid = s.seqrelid JOIN pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN pg_depend d ON d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.refclassid = 'pg_class'::regclass AND d.deptype IN ('a', 'i')
            LEFT JOIN pg_class t ON t.oid = d.refobjid LEFT JOIN pg_namespace tn ON tn.oid = t.relnamespace
            LEFT JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum = d.refobjsubid
            WHERE %s ORDER BY n.nspname, c.relname
            """.formatted(PostgresSurvey.ofUsers("pg_class", "c.oid"));

    /** The users' own, by OID. */
    static Map<Long, Sequence> all(PostgresConnection connection) throws SQLException {
        Map<Long, Sequence> all = new LinkedHashMap<>();
        Sql.list(connection, ALL, Sequence::read).forEach(sequence -> all.put(sequence.oid, sequence));
        return all;
    }

    private static Sequence read(ResultSet row) throws SQLException {
        String table = row.getString("table_name");
        return new Sequence(
                row.getLong("oid"),
                Parts.owner(row),
                row.getString("spelling"),
                row.getString("type"),
                row.getLong("seqstart"),
                row.getLong("seqincrement"),
                row.getLong("seqmin"),
                row.getLong("seqmax"),
                row.getLong("seqcache"),
                row.getBoolean("seqcycle"),
                row.getBoolean("readable"),
                table == null ? null : new TableName(row.getString("table_schema"), table),
                row.getString("attname"));
    }

    /** Whether it is of no table, or of one of these. */
    boolean concerns(Set<TableName> tables) {
        return table == null || tables.contains(table);
    }

    /** As an expression names it. */
    String literal() {
        return "'" + spelling.replace("'", "''") + "'::regclass";
    }

    /** The options that decide which numbers it gives, where they are not the defaults. */
    List<String> peculiarities() {
        long largest = switch (type) {
            case "smallint" -> Short.MAX_VALUE;
            case "integer" -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
        List<String> options = new ArrayList<>();
        if (step != 1) {
            options.add("INCREMENT BY " + step);
        }
        if (min != (step > 0 ? 1 : -largest - 1)) {
            options.add("MINVALUE " + min);
        }
        if (max != (step > 0 ? largest : -1)) {
            options.add("MAXVALUE " + max);
        }
        if (cycles) {
            options.add("CYCLE");
        }
        return options;
    }

    List<String> options() {
        return List.of(
                "INCREMENT BY " + step,
                "MINVALUE " + min,
                "MAXVALUE " + max,
                "START WITH " + start,
                "CACHE " + cache,
                cycles ? "CYCLE" : "NO CYCLE");
    }
}
