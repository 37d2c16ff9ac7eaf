package dev.tailrace.postgres.hold;

import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.ColumnTypes;
import dev.tailrace.postgres.catalog.Relations;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where a table's rows and columns are stored. It is part of the baseline, so its members are a stored format. Each
 * {@code version} is the id of the transaction that last wrote a catalog row.
 *
 * @param membership the OID of its row in the publication, which is new each time that it is added; 0 without one
 * @param parts the table itself and its partitions at every level, by OID
 * @param columns those that travel, by attnum
 */
record TableState(long membership, Map<Long, Part> parts, Map<Integer, Attribute> columns) {
    private static final String PARTS = """
            %s
            SELECT m.root::int8, c.oid::int8, n.nspname || '.' || c.relname AS name, m.parent::int8, m.link::text::int8,
                   c.relfilenode::int8, c.reltoastrelid::int8, c.xmin::text::int8 AS version, c.cmin::text::int8 AS command,
                   c.reltuples < 0 AS uncounted
            FROM member m JOIN pg_class c ON c.oid = m.oid JOIN pg_namespace n ON n.oid = c.relnamespace ORDER BY 3
            """.formatted(Relations.MEMBERS);

    private static final String COLUMNS = """
            SELECT a.attrelid::int8, a.attname, a.attnum, a.atttypid::int8, a.atttypmod, a.xmin::text::int8 AS version,
                   a.cmin::text::int8 AS command, a.atthasmissing, d.oid::int8 AS default_oid,
                   hashtext(ROW(a.attnotnull, a.atthasdef, regexp_replace(d.adbin::text, ':location -?[0-9]+', '', 'g'), a.attidentity,
                                a.attstattarget, a.attstorage, a.attcompression, a.attacl, a.attoptions, a.attinhcount)::text) AS settings
            FROM unnest(?::int8[]::oid[]) r(oid) JOIN pg_attribute a ON a.attrelid = r.oid
            LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
            WHERE a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = '' ORDER BY a.attnum
            """;

    private static final String MEMBERSHIPS = """
            SELECT r.prrelid::int8, r.oid::int8 FROM pg_publication p JOIN pg_publication_rel r ON r.prpubid = p.oid
            WHERE p.pubname = ?::name
            """;

    /**
     * A table or a partition.
     *
     * @param link the version of its row in pg_inherits, which is new each time that it is attached
     * @param file its relfilenode, or 0 when it holds no rows itself
     * @param command which command of its transaction wrote its version
     * @param uncounted whether the server has not counted its rows since it was created or truncated
     */
    record Part(
            String name,
            long parent,
            long link,
            long file,
            long toast,
            long version,
            long command,
            boolean uncounted) {}

    /**
     * A column.
     *
     * @param hasMissing whether old rows take their value from the catalog, which any rewrite ends
     * @param settings a hash of what may be altered without touching a value
     * @param left the types that it has been rewritten out of
     */
    record Attribute(
            String name,
            String typeId,
            long version,
            long command,
            boolean hasMissing,
            long defaultOid,
            int settings,
            Set<String> left) {
        Attribute having(Set<String> left) {
            return new Attribute(name, typeId, version, command, hasMissing, defaultOid, settings, left);
        }
    }

    /** Those of these tables that exist. */
    static Map<Long, TableState> read(CatalogView view, String publication, Collection<Long> tables)
            throws SQLException {
        long[] oids = CatalogView.oids(tables);
        Map<Long, Long> memberships = view.keyed(MEMBERSHIPS, row -> row.getLong(2), publication);
        Map<Long, List<Map.Entry<Integer, Attribute>>> columns =
                view.grouped(COLUMNS, row -> Map.entry(row.getInt("attnum"), attribute(row)), oids);
        Map<Long, TableState> states = new HashMap<>();
        view.grouped(PARTS, row -> Map.entry(row.getLong(2), part(row)), oids)
                .forEach((oid, parts) -> states.put(
                        oid,
                        new TableState(
                                memberships.getOrDefault(oid, 0L),
                                inOrder(parts),
                                inOrder(columns.getOrDefault(oid, List.of())))));
        return states;
    }

    private static Part part(ResultSet row) throws SQLException {
        return new Part(
                row.getString("name"),
                row.getLong("parent"),
                row.getLong("link"),
                row.getLong("relfilenode"),
                row.getLong("reltoastrelid"),
                row.getLong("version"),
                row.getLong("command"),
                row.getBoolean("uncounted"));
    }

    private static Attribute attribute(ResultSet row) throws SQLException {
        return new Attribute(
                row.getString("attname"),
                ColumnTypes.typeId(row.getLong("atttypid"), row.getInt("atttypmod")),
                row.getLong("version"),
                row.getLong("command"),
                row.getBoolean("atthasmissing"),
                row.getLong("default_oid"),
                row.getInt("settings"),
                Set.of());
    }

    private static <K, V> Map<K, V> inOrder(List<Map.Entry<K, V>> entries) {
        Map<K, V> map = new LinkedHashMap<>();
        entries.forEach(entry -> map.put(entry.getKey(), entry.getValue()));
        return map;
    }
}
