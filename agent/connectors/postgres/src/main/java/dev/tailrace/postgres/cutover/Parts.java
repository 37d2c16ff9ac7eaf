package dev.tailrace.postgres.cutover;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the indexes, constraints and defaults of tables, and of their columns' domains. */
final class Parts {
    private static final String IDENTIFIER = "(?:\"(?:[^\"]|\"\")*+\"|[^ .\"(]++)";
    private static final String QUALIFIED = "(?:" + IDENTIFIER + "\\.)?" + IDENTIFIER;
    private static final Pattern INDEX = Pattern.compile(
            "CREATE (?:UNIQUE )?INDEX " + IDENTIFIER + " ON (?:ONLY )?" + QUALIFIED + " (USING .*)", Pattern.DOTALL);
    private static final Pattern FOREIGN_KEY = Pattern.compile(
            "(FOREIGN KEY \\((?:\"[^\"]*+\"|[^\")])*+\\) REFERENCES )" + QUALIFIED + "(\\(.*)", Pattern.DOTALL);

    private static final String TABLES =
            "unnest(?::int8[]::oid[]) r(oid) JOIN pg_class t ON t.oid = r.oid JOIN pg_namespace n ON n.oid = t.relnamespace";

    /** The catalog records no dependency on what comes with the server. */
    private static final String NEEDY = """
            EXISTS (SELECT FROM pg_depend WHERE classid = '%s'::regclass AND objid = %s
                    AND refclassid NOT IN ('pg_class'::regclass, 'pg_constraint'::regclass)) AS needy""";

    private static final String SEQUENCES = """
            ARRAY(SELECT refobjid::text FROM pg_depend JOIN pg_sequence ON seqrelid = refobjid
                  WHERE classid = '%s'::regclass AND objid = %s AND refclassid = 'pg_class'::regclass ORDER BY 1)""";

    private static final String INDEXES = """
            SELECT n.nspname, t.relname, c.relname AS name, i.indisunique, pg_get_indexdef(c.oid) AS definition,
                   (SELECT pg_get_constraintdef(k.oid) FROM pg_constraint k
                    WHERE k.conrelid = t.oid AND k.conindid = c.oid AND k.contype IN ('p', 'u', 'x')) AS constraint,
                   ARRAY(SELECT a.attname::text FROM generate_series(0, i.indnkeyatts - 1) p
                         JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum = i.indkey[p]
                         WHERE i.indexprs IS NULL AND i.indpred IS NULL AND NOT i.indisexclusion ORDER BY p) AS columns, %s
            FROM %s JOIN pg_index i ON i.indrelid = t.oid JOIN pg_class c ON c.oid = i.indexrelid
            WHERE i.indisvalid ORDER BY 1, 2, 3
            """.formatted(NEEDY.formatted("pg_class", "c.oid"), TABLES);

    /** A key onto a partitioned table has a copy for each partition. */
    private static final String CONSTRAINTS = """
            SELECT n.nspname, t.relname, k.conname AS name, pg_get_constraintdef(k.oid) AS definition,
                   pn.nspname AS parent_schema, p.relname AS parent,
                   ARRAY(SELECT a.attname::text FROM unnest(k.conkey) WITH ORDINALITY u(attnum, place)
                         JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum = u.attnum ORDER BY place) AS columns, %s
            FROM %s JOIN pg_constraint k ON k.conrelid = t.oid
            LEFT JOIN pg_class p ON p.oid = k.confrelid LEFT JOIN pg_namespace pn ON pn.oid = p.relnamespace
            WHERE k.contype IN ('c', 'f') AND k.conparentid = 0 ORDER BY k.contype, 1, 2, 3
            """.formatted(NEEDY.formatted("pg_constraint", "k.oid"), TABLES);

    private static final String DEFAULTS =
            """
            SELECT n.nspname, t.relname, a.attname AS name, pg_get_expr(f.adbin, f.adrelid) AS expression,
                   CASE WHEN a.attidentity = '' THEN %s
                        ELSE ARRAY(SELECT objid::text FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'i'
                                   AND refclassid = 'pg_class'::regclass AND refobjid = t.oid AND refobjsubid = a.attnum) END AS sequences, %s
            FROM %s JOIN pg_attribute a ON a.attrelid = t.oid LEFT JOIN pg_attrdef f ON f.adrelid = t.oid AND f.adnum = a.attnum
            WHERE NOT a.attisdropped AND a.attgenerated = '' AND (a.atthasdef OR a.attidentity <> '') ORDER BY 1, 2, a.attnum
            """.formatted(SEQUENCES.formatted("pg_attrdef", "f.oid"), NEEDY.formatted("pg_attrdef", "f.oid"), TABLES);

    /** The domains that the columns use, also within arrays and other domains, less those of extensions. */
    private static final String DOMAINS = """
            WITH RECURSIVE used(oid) AS (
                SELECT atttypid FROM pg_attribute WHERE attrelid = ANY (?::int8[]::oid[]) AND attnum > 0 AND NOT attisdropped
              UNION
                SELECT CASE WHEN y.typtype = 'd' THEN y.typbasetype ELSE y.typelem END FROM used JOIN pg_type y USING (oid)),
            domain AS (
                SELECT n.nspname, y.typname AS relname, y.* FROM used JOIN pg_type y USING (oid) JOIN pg_namespace n ON n.oid = y.typnamespace
                WHERE y.typtype = 'd' AND n.nspname <> 'information_schema'
                  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_type'::regclass AND objid = y.oid AND deptype = 'e'))
            """;

    private static final String DOMAIN_CHECKS = DOMAINS + """
            SELECT nspname, relname, k.conname AS name, pg_get_constraintdef(k.oid) AS definition
            FROM domain d JOIN pg_constraint k ON k.contypid = d.oid AND k.contype = 'c'
            UNION ALL SELECT nspname, relname, 'not_null', 'NOT NULL' FROM domain WHERE typnotnull ORDER BY 1, 2, 3
            """;

    private static final String DOMAIN_DEFAULTS = DOMAINS + """
            SELECT nspname, relname, 'value' AS name, pg_get_expr(typdefaultbin, 0) AS expression, %s AS sequences, false AS needy
            FROM domain d WHERE typdefaultbin IS NOT NULL ORDER BY 1, 2
            """.formatted(SEQUENCES.formatted("pg_type", "d.oid"));

    private Parts() {}

    /** Foreign keys come after the indexes that they need. */
    static List<Part> ofTables(PostgresConnection connection, long[] tables) throws SQLException {
        List<Part> parts = new ArrayList<>(Sql.list(connection, INDEXES, Parts::index, tables));
        parts.addAll(defaults(connection, tables));
        parts.addAll(Sql.list(connection, CONSTRAINTS, Parts::constraint, tables));
        return parts;
    }

    static List<Part> ofDomains(PostgresConnection connection, long[] tables) throws SQLException {
        List<Part> parts = new ArrayList<>(Sql.list(connection, DOMAIN_DEFAULTS, row -> byDefault(row, true), tables));
        parts.addAll(Sql.list(
                connection,
                DOMAIN_CHECKS,
                row -> new Part.Condition(owner(row), true, row.getString("name"), row.getString("definition"), false),
                tables));
        return parts;
    }

    static List<Part.Default> defaults(PostgresConnection connection, long[] tables) throws SQLException {
        return Sql.list(connection, DEFAULTS, row -> byDefault(row, false), tables);
    }

    static TableName owner(ResultSet row) throws SQLException {
        return new TableName(row.getString("nspname"), row.getString("relname"));
    }

    private static Part index(ResultSet row) throws SQLException {
        return new Part.Index(
                owner(row),
                row.getString("name"),
                row.getBoolean("indisunique"),
                definition(INDEX, row).group(1),
                row.getString("constraint"),
                Sql.strings(row, "columns"),
                row.getBoolean("needy"));
    }

    private static Part constraint(ResultSet row) throws SQLException {
        String parent = row.getString("parent");
        if (parent == null) {
            return new Part.Condition(
                    owner(row), false, row.getString("name"), row.getString("definition"), row.getBoolean("needy"));
        }
        Matcher definition = definition(FOREIGN_KEY, row);
        return new Part.ForeignKey(
                owner(row),
                row.getString("name"),
                Sql.strings(row, "columns"),
                definition.group(1),
                new TableName(row.getString("parent_schema"), parent),
                definition.group(2));
    }

    private static Part.Default byDefault(ResultSet row, boolean ofDomain) throws SQLException {
        return new Part.Default(
                owner(row),
                ofDomain,
                row.getString("name"),
                row.getString("expression"),
                Sql.strings(row, "sequences").stream().map(Long::valueOf).toList(),
                row.getBoolean("needy"));
    }

    /** The server prints none for what was dropped after the query began. */
    private static Matcher definition(Pattern form, ResultSet row) throws SQLException {
        Matcher definition = form.matcher(String.valueOf(row.getString("definition")));
        if (!definition.matches()) {
            throw ConnectionFault.SERVER_BUSY.exception("The definition of " + owner(row) + "." + row.getString("name")
                    + " changed while it was being read.");
        }
        return definition;
    }
}
