package dev.tailrace.postgres.hold;

import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.Relations;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * The two queries of an inspection that finds nothing new. Neither locks a user's table.
 *
 * @param fingerprints of each table that exists, a hash of the versions of all catalog rows that describe it
 */
record Glance(Hold hold, Map<Long, String> fingerprints) {
    private static final String HOLD = """
            SELECT p.xmin::text::int8 AS version,
                   p.pubinsert AND p.pubupdate AND p.pubdelete AND p.pubtruncate AND p.pubviaroot AS whole,
                   p.pubupdate OR p.pubdelete AS needs_identity
            FROM (SELECT ?::name AS name) ours
            LEFT JOIN pg_publication p ON p.pubname = ours.name
            """;

    private static final String FINGERPRINTS = Relations.MEMBERS + """
            SELECT m.root::int8, sum(hashtextextended(concat_ws(' ', c.oid, c.xmin, c.relfilenode, m.link, n.nspname,
                (SELECT string_agg(xmin::text, ',' ORDER BY indexrelid) FROM pg_index WHERE indrelid = c.oid),
                (SELECT sum(xmin::text::int8) FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND c.oid = m.root),
                (SELECT oid FROM pg_publication_rel WHERE prrelid = c.oid
                 AND prpubid = (SELECT oid FROM pg_publication WHERE pubname = ?::name))), 0))::text
            FROM member m JOIN pg_class c ON c.oid = m.oid JOIN pg_namespace n ON n.oid = c.relnamespace GROUP BY m.root
            """;

    /**
     * The publication.
     *
     * @param publicationVersion 0 when there is no publication
     * @param whole whether it publishes every kind of change, and partitions as their root
     * @param needsIdentity whether it makes the server refuse updates of a table without an identity
     */
    record Hold(long publicationVersion, boolean whole, boolean needsIdentity) {}

    static Glance at(PostgresConnection connection, String name, Collection<Long> tables) throws SQLException {
        Hold hold = Sql.one(
                connection,
                HOLD,
                row -> new Hold(row.getLong("version"), row.getBoolean("whole"), row.getBoolean("needs_identity")),
                name);
        Map<Long, String> fingerprints = new HashMap<>();
        Sql.list(
                        connection,
                        FINGERPRINTS,
                        row -> Map.entry(row.getLong(1), row.getString(2)),
                        CatalogView.oids(tables),
                        name)
                .forEach(entry -> fingerprints.put(entry.getKey(), entry.getValue()));
        return new Glance(hold, fingerprints);
    }
}
