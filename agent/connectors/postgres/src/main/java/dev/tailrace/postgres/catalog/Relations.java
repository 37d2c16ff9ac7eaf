package dev.tailrace.postgres.catalog;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads relations with their columns, keys and partitions, in three queries however many there are. */
public final class Relations {
    /** Tables given by OID, with their partitions at every level. */
    public static final String MEMBERS = """
            WITH RECURSIVE member(root, oid, parent, link) AS (
                SELECT t, t, 0::oid, '0'::xid FROM unnest(?::int8[]::oid[]) t
              UNION ALL
                SELECT m.root, c.oid, m.oid, i.xmin FROM member m JOIN pg_inherits i ON i.inhparent = m.oid
                JOIN pg_class c ON c.oid = i.inhrelid AND c.relispartition)
            """;

    private static final String OFFERED = """
            c.relkind IN ('r', 'p', 'f') AND NOT c.relispartition
            AND n.nspname NOT IN ('information_schema', 'tailrace') AND n.nspname !~ '^pg_'
            AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
            """;

    /** Walks pg_inherits itself, because pg_partition_tree locks every partition. */
    private static final String RELATIONS = """
            WITH RECURSIVE member(root, oid) AS (
                SELECT c.oid, c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE %s
              UNION ALL
                SELECT m.root, c.oid FROM member m JOIN pg_inherits i ON i.inhparent = m.oid
                JOIN pg_class c ON c.oid = i.inhrelid AND c.relispartition)
            SELECT m.root::int8, c.oid::int8 AS oid, n.nspname, c.relname, c.relkind, c.relpersistence = 'u' AS unlogged,
                   c.relreplident, %s AS offered, o.rolname, o.rolsuper, pg_has_role(c.relowner, 'USAGE') AS owned,
                   has_schema_privilege(n.oid, 'USAGE') AS schema_usable,
                   ARRAY(SELECT p FROM unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) p
                         WHERE NOT has_table_privilege(c.oid, p)) AS lacking,
                   c.relrowsecurity AND row_security_active(c.oid) AS row_security,
                   CASE WHEN c.reltuples >= 0 THEN c.reltuples::int8 ELSE pg_stat_get_live_tuples(c.oid) END AS estimate,
                   ARRAY(SELECT unnest(ARRAY[pn.nspname, p.relname]::text[])
                         FROM pg_inherits i JOIN pg_class p ON p.oid = i.inhparent
                         JOIN pg_namespace pn ON pn.oid = p.relnamespace
                         WHERE i.inhrelid = c.oid AND NOT c.relispartition ORDER BY i.inhseqno) AS parents
            FROM member m JOIN pg_class c ON c.oid = m.oid JOIN pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_roles o ON o.oid = c.relowner ORDER BY n.nspname, c.relname
            """;

    /** From 18 on, a NOT NULL that is not validated sets attnotnull while old rows still hold NULL. */
    private static final String ATTRIBUTES = """
            SELECT a.attrelid::int8, a.attname, a.atttypid::int8, a.atttypmod, format_type(a.atttypid, a.atttypmod) AS declaration,
                   a.attnotnull AND (a.attrelid, a.attnum) NOT IN
                       (SELECT conrelid, conkey[1] FROM pg_constraint WHERE contype = 'n' AND NOT convalidated) AS not_null,
                   a.attcollation::int8, a.attcollation <> t.typcollation AS own_collation, a.attgenerated::text,
                   CASE WHEN ? AND a.atthasdef THEN (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
                                                     WHERE adrelid = a.attrelid AND adnum = a.attnum) END AS expression,
                   a.attidentity <> '' AS identity
            FROM unnest(?::int8[]::oid[]) r(oid) JOIN pg_attribute a ON a.attrelid = r.oid JOIN pg_type t ON t.oid = a.atttypid
            WHERE a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attrelid, a.attnum
            """;

    private static final String INDEXES = """
            SELECT i.indrelid::int8, c.relname, k.columns, i.indisprimary, i.indisreplident, i.indisvalid, i.indimmediate,
                   %s AS nulls_distinct, i.indisunique, i.indisexclusion, i.indpred IS NOT NULL AS partial,
                   i.indexprs IS NOT NULL OR k.looser AS computed
            FROM unnest(?::int8[]::oid[]) r(oid) JOIN pg_index i ON i.indrelid = r.oid JOIN pg_class c ON c.oid = i.indexrelid,
            LATERAL (SELECT array_agg(a.attname::text ORDER BY p) AS columns,
                            bool_or(i.indcollation[p] <> a.attcollation AND EXISTS (
                                SELECT FROM pg_collation WHERE oid = i.indcollation[p] AND NOT collisdeterministic)) AS looser
                     FROM generate_series(0, i.indnkeyatts - 1) p
                     JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[p]) k
            WHERE (i.indisunique OR i.indisexclusion) AND i.indislive ORDER BY NOT i.indisprimary, c.relname
            """;

    private static final String NAMED =
            "(n.nspname, c.relname) IN (SELECT * FROM unnest(?::text[]::name[], ?::text[]::name[]))";

    private final CatalogView view;
    private final boolean expressions;

    private Relations(CatalogView view, boolean expressions) {
        this.view = view;
        this.expressions = expressions;
    }

    /** A reader that locks no table. */
    public static Relations in(CatalogView view) {
        return new Relations(view, false);
    }

    public Relations withExpressions() {
        return new Relations(view, true);
    }

    public List<Relation> offered() throws SQLException {
        return read(OFFERED);
    }

    /** Those that exist, of whatever kind. */
    public Map<TableName, Relation> named(Collection<TableName> names) throws SQLException {
        String[] schemas = names.stream().map(TableName::schema).toArray(String[]::new);
        String[] tables = names.stream().map(TableName::name).toArray(String[]::new);
        return read(NAMED, schemas, tables).stream().collect(Collectors.toMap(Relation::name, relation -> relation));
    }

    public List<Relation> byOid(Collection<Long> oids) throws SQLException {
        return read("c.oid IN (SELECT unnest(?::int8[]::oid[]))", CatalogView.oids(oids));
    }

    Map<Long, List<Relation.Attribute>> attributes(long[] relations) throws SQLException {
        return view.grouped(ATTRIBUTES, Relations::attribute, expressions, relations);
    }

    private List<Relation> read(String condition, Object... parameters) throws SQLException {
        Map<Long, List<Relation>> trees =
                view.grouped(RELATIONS.formatted(condition, OFFERED), Relations::relation, parameters);
        long[] members = trees.values().stream()
                .flatMap(List::stream)
                .mapToLong(Relation::oid)
                .distinct()
                .toArray();
        Map<Long, List<Relation.Attribute>> attributes = attributes(members);
        Map<Long, List<Relation.Index>> indexes = view.grouped(
                INDEXES.formatted(view.version() >= 15 ? "NOT i.indnullsnotdistinct" : "true"),
                Relations::index,
                members);
        BiFunction<Relation, List<Relation>, Relation> complete = (relation, partitions) -> relation.with(
                attributes.getOrDefault(relation.oid(), List.of()),
                indexes.getOrDefault(relation.oid(), List.of()),
                partitions);

        List<Relation> roots = new ArrayList<>();
        trees.forEach((root, tree) -> {
            List<Relation> partitions = tree.stream()
                    .filter(member -> member.oid() != root)
                    .map(member -> complete.apply(member, List.of()))
                    .toList();
            tree.stream()
                    .filter(member -> member.oid() == root)
                    .forEach(member -> roots.add(complete.apply(member, partitions)));
        });
        roots.sort(Comparator.comparing(Relation::name));
        return roots;
    }

    private static Relation relation(ResultSet row) throws SQLException {
        List<String> parts = Sql.strings(row, "parents");
        List<TableName> parents = IntStream.range(0, parts.size() / 2)
                .mapToObj(i -> new TableName(parts.get(2 * i), parts.get(2 * i + 1)))
                .toList();
        Relation.Access access = new Relation.Access(
                row.getString("rolname"),
                row.getBoolean("rolsuper"),
                row.getBoolean("owned"),
                row.getBoolean("schema_usable"),
                Sql.strings(row, "lacking"));
        return new Relation(
                row.getLong("oid"),
                new TableName(row.getString("nspname"), row.getString("relname")),
                row.getString("relkind").charAt(0),
                row.getBoolean("unlogged"),
                row.getString("relreplident").charAt(0),
                row.getBoolean("offered"),
                access,
                row.getBoolean("row_security"),
                row.getLong("estimate"),
                List.of(),
                List.of(),
                parents,
                List.of());
    }

    private static Relation.Attribute attribute(ResultSet row) throws SQLException {
        return new Relation.Attribute(
                row.getString("attname"),
                row.getLong("atttypid"),
                row.getInt("atttypmod"),
                row.getString("declaration"),
                row.getBoolean("not_null"),
                row.getLong("attcollation"),
                row.getBoolean("own_collation"),
                row.getString("attgenerated"),
                row.getString("expression"),
                row.getBoolean("identity"));
    }

    private static Relation.Index index(ResultSet row) throws SQLException {
        return new Relation.Index(
                row.getString("relname"),
                Sql.strings(row, "columns"),
                row.getBoolean("indisprimary"),
                row.getBoolean("indisreplident"),
                row.getBoolean("indisvalid"),
                !row.getBoolean("indimmediate"),
                row.getBoolean("nulls_distinct"),
                row.getBoolean("indisunique"),
                row.getBoolean("indisexclusion"),
                row.getBoolean("partial"),
                row.getBoolean("computed"));
    }
}
