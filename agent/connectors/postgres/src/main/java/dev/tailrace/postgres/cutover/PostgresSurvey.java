package dev.tailrace.postgres.cutover;

import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.cutover.Fixture;
import dev.tailrace.spi.cutover.Survey;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a PostgreSQL database has besides rows.
 *
 * @param tables those that were asked for and exist
 * @param objects views, routines, and the tables' triggers, rules and policies
 */
record PostgresSurvey(
        Map<TableName, Table> tables,
        List<Part> parts,
        Map<Long, Sequence> sequences,
        List<Named> objects,
        List<Grant> grants)
        implements Survey {
    private static final String TABLES = """
            SELECT n.nspname, c.relname, c.oid::int8 AS oid, c.relkind = 'p' AS partitioned, nullif(pg_get_userbyid(c.relowner), current_user) AS owner,
                   EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attidentity = 'a' AND NOT attisdropped) AS always
            FROM unnest(?::text[], ?::text[]) w(schema, name) JOIN pg_namespace n ON n.nspname = w.schema::name
            JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = w.name::name AND c.relkind IN ('r', 'p')
            """;

    /** A routine that comes with a type, as a range's constructor does, is not the user's. */
    private static final String OBJECTS = """
            WITH t AS (SELECT n.nspname, c.* FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = ANY (?::int8[]::oid[]))
            SELECT 'VIEW' AS kind, n.nspname, c.relname, '' AS member, c.oid::int8 AS oid
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relkind IN ('v', 'm') AND %s
            UNION ALL SELECT 'ROUTINE', n.nspname, p.proname, '(' || oidvectortypes(p.proargtypes) || ')', p.oid::int8
            FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
            WHERE %s AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'i')
            UNION ALL SELECT 'TRIGGER', nspname, relname, tgname, 0 FROM t JOIN pg_trigger ON tgrelid = t.oid WHERE NOT tgisinternal AND tgenabled <> 'D'
            UNION ALL SELECT 'TRIGGER', nspname, relname, rulename, 0 FROM t JOIN pg_rewrite ON ev_class = t.oid WHERE ev_enabled <> 'D'
            UNION ALL SELECT 'POLICY', nspname, relname, polname, 0 FROM t JOIN pg_policy ON polrelid = t.oid
            UNION ALL SELECT 'POLICY', nspname, relname, 'row security', 0 FROM t WHERE relrowsecurity
            ORDER BY 1, 2, 3, 4
            """.formatted(ofUsers("pg_class", "c.oid"), ofUsers("pg_proc", "p.oid"));

    /**
     * One of the tables.
     *
     * @param owner absent when it is the login
     * @param always whether it has a column that is GENERATED ALWAYS AS IDENTITY
     */
    record Table(long oid, boolean partitioned, @Nullable String owner, boolean always) {}

    /**
     * An object that is judged by its name.
     *
     * @param member a routine's arguments, or the name of something on a table
     */
    record Named(Gap.Kind kind, TableName subject, String member, long oid) {
        Fixture fixture() {
            return switch (kind) {
                case VIEW -> Fixture.named(kind, subject);
                case ROUTINE -> new Fixture(kind, subject, subject + member, "");
                default -> Fixture.of(kind, subject, member, member);
            };
        }
    }

    /** A condition on an object in the schema {@code n}: that it is neither the server's, nor Tailrace's, nor an extension's. */
    static String ofUsers(String catalog, String oid) {
        return "n.nspname NOT IN ('information_schema', 'tailrace') AND n.nspname !~ '^pg_' AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = '"
                + catalog + "'::regclass AND objid = " + oid + " AND deptype = 'e')";
    }

    static PostgresSurvey read(PostgresConnection connection, List<TableName> names) throws SQLException {
        try (CatalogView view = CatalogView.open(connection)) {
            Map<TableName, Table> tables = tables(connection, names);
            long[] oids = oids(tables);
            List<Part> parts = new ArrayList<>(Parts.ofDomains(connection, oids));
            parts.addAll(Parts.ofTables(connection, oids));
            List<Named> objects = view.list(
                    OBJECTS,
                    row -> new Named(
                            Gap.Kind.valueOf(row.getString("kind")),
                            Parts.owner(row),
                            row.getString("member"),
                            row.getLong("oid")),
                    oids);
            return new PostgresSurvey(tables, parts, Sequence.all(connection), objects, Grant.all(connection, oids));
        }
    }

    static Map<TableName, Table> tables(PostgresConnection connection, List<TableName> names) throws SQLException {
        Map<TableName, Table> tables = new HashMap<>();
        Sql.list(
                        connection,
                        TABLES,
                        row -> Map.entry(
                                Parts.owner(row),
                                new Table(
                                        row.getLong("oid"),
                                        row.getBoolean("partitioned"),
                                        row.getString("owner"),
                                        row.getBoolean("always"))),
                        names.stream().map(TableName::schema).toArray(String[]::new),
                        names.stream().map(TableName::name).toArray(String[]::new))
                .forEach(table -> tables.put(table.getKey(), table.getValue()));
        return tables;
    }

    static long[] oids(Map<TableName, Table> tables) {
        return tables.values().stream().mapToLong(Table::oid).toArray();
    }

    /** The sequences that no default draws from, and that an application may call by name. */
    List<Sequence> freeSequences() {
        Set<Long> drawn = new HashSet<>();
        for (Part part : parts) {
            if (part instanceof Part.Default byDefault) {
                drawn.addAll(byDefault.sequences());
            }
        }
        return sequences.values().stream()
                .filter(sequence -> sequence.concerns(tables.keySet()) && !drawn.contains(sequence.oid()))
                .toList();
    }

    @Override
    public List<Fixture> fixtures() {
        return Stream.of(
                        parts.stream().map(Part::fixture),
                        freeSequences().stream().map(sequence -> Fixture.named(Gap.Kind.SEQUENCE, sequence.name())),
                        objects.stream().map(Named::fixture),
                        grants.stream().map(Grant::fixture))
                .flatMap(Function.identity())
                .distinct()
                .toList();
    }

    @Override
    public List<String> caveats() {
        List<String> caveats = new ArrayList<>();
        if (tables.values().stream().anyMatch(Table::partitioned)) {
            caveats.add("A partitioned table is judged by its root. Its partitions, and what only they have, are not.");
        }
        if (tables.values().stream().anyMatch(Table::always)) {
            caveats.add(
                    "Whether an identity column is GENERATED ALWAYS is not judged. Prepare makes it BY DEFAULT, so that the stream can write it.");
        }
        return caveats;
    }
}
