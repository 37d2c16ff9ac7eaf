package dev.tailrace.postgres.cutover;

import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.cutover.Fixture;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One privilege of a role on an object.
 *
 * @param subject of a schema, its name and nothing
 * @param member a column, or a routine's arguments; otherwise empty
 */
record Grant(On on, TableName subject, String member, String role, String privilege) {
    enum On {
        SCHEMA,
        TABLE,
        COLUMN,
        SEQUENCE,
        ROUTINE
    }

    /**
     * An owner counts as a grantee, since the target's tables are Tailrace's and an application often logs in as the owner of its
     * own. The login and superusers do not. What every role has on a new routine is left out, and so is an identity's sequence,
     * which needs no grant.
     */
    private static final String ALL =
            """
            WITH wanted AS (SELECT unnest(?::int8[]::oid[]) AS oid),
            relation AS (
                SELECT n.nspname, c.* FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE c.oid IN (SELECT oid FROM wanted) OR (c.relkind IN ('v', 'm', 'S') AND %s
                    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'i'))),
            listed(kind, nspname, relname, member, acl, owner) AS (
                SELECT 'TABLE', nspname, relname::text, '', coalesce(relacl, acldefault('r', relowner)), relowner FROM relation WHERE relkind <> 'S'
                UNION ALL SELECT 'SEQUENCE', nspname, relname, '', coalesce(relacl, acldefault('s', relowner)), relowner FROM relation WHERE relkind = 'S'
                UNION ALL SELECT 'COLUMN', nspname, relname, attname::text, attacl, relowner FROM relation r JOIN pg_attribute ON attrelid = r.oid
                          WHERE attacl IS NOT NULL AND NOT attisdropped
                UNION ALL SELECT 'ROUTINE', n.nspname, p.proname, '(' || oidvectortypes(p.proargtypes) || ')', p.proacl, p.proowner
                          FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace WHERE p.proacl IS NOT NULL AND %s
                UNION ALL SELECT 'SCHEMA', nspname, '', '', coalesce(nspacl, acldefault('n', nspowner)), nspowner FROM pg_namespace
                          WHERE oid IN (SELECT relnamespace FROM pg_class JOIN wanted USING (oid)))
            SELECT DISTINCT kind, nspname, relname, member, coalesce(r.rolname, 'public') AS role, a.privilege_type
            FROM listed, aclexplode(acl) a LEFT JOIN pg_roles r ON r.oid = a.grantee
            WHERE (a.grantee = 0 OR NOT (r.rolsuper OR r.rolname IN (current_user, 'pg_database_owner')))
              AND (a.grantee <> owner OR a.privilege_type IN ('SELECT', 'INSERT', 'UPDATE', 'DELETE', 'USAGE', 'EXECUTE'))
              AND (kind <> 'SCHEMA' OR (a.privilege_type = 'USAGE' AND NOT (a.grantee = 0 AND nspname = 'public')))
            ORDER BY 2, 3, 4, 5, 6
            """.formatted(PostgresSurvey.ofUsers("pg_class", "c.oid"), PostgresSurvey.ofUsers("pg_proc", "p.oid"));

    /** By whatever way the role has it. No role has a privilege that this version does not know. */
    private static final String HELD = """
            SELECT CASE WHEN role <> 'public' AND NOT EXISTS (SELECT FROM pg_roles WHERE rolname = role) THEN false
                        WHEN privilege = 'MAINTAIN' AND current_setting('server_version_num')::int < 170000 THEN true
                        WHEN kind = 'SCHEMA' THEN has_schema_privilege(role, oid, privilege)
                        WHEN kind = 'TABLE' THEN has_table_privilege(role, oid, privilege)
                        WHEN kind = 'SEQUENCE' THEN has_sequence_privilege(role, oid, privilege)
                        WHEN kind = 'ROUTINE' THEN has_function_privilege(role, oid, privilege)
                        ELSE (SELECT has_column_privilege(role, g.oid, attnum, privilege) FROM pg_attribute WHERE attrelid = g.oid AND attname = member) END
            FROM unnest(?::text[], ?::int8[]::oid[], ?::text[], ?::text[]::name[], ?::text[]) WITH ORDINALITY g(kind, oid, member, role, privilege, place)
            ORDER BY place
            """;

    static List<Grant> all(PostgresConnection connection, long[] tables) throws SQLException {
        return Sql.list(
                connection,
                ALL,
                row -> new Grant(
                        On.valueOf(row.getString("kind")),
                        Parts.owner(row),
                        row.getString("member"),
                        row.getString("role"),
                        row.getString("privilege_type")),
                tables);
    }

    /** Those that do not hold here, each given with the OID of its object here. */
    static List<Grant> withheld(PostgresConnection connection, Map<Grant, Long> objects) throws SQLException {
        List<Grant> grants = List.copyOf(objects.keySet());
        List<Boolean> held = Sql.list(
                connection,
                HELD,
                row -> row.getBoolean(1),
                each(grants, grant -> grant.on.name()),
                CatalogView.oids(objects.values()),
                each(grants, Grant::member),
                each(grants, Grant::role),
                each(grants, Grant::privilege));
        return IntStream.range(0, grants.size())
                .filter(place -> !held.get(place))
                .mapToObj(grants::get)
                .toList();
    }

    private static String[] each(List<Grant> grants, Function<Grant, String> field) {
        return grants.stream().map(field).toArray(String[]::new);
    }

    /** The same for all of a role's privileges on one object. */
    Fixture fixture() {
        String object = switch (on) {
            case SCHEMA -> subject.schema();
            case COLUMN -> subject + "." + member;
            default -> subject + member;
        };
        return new Fixture(Gap.Kind.GRANT, subject, object + " to " + role, null);
    }
}
