package dev.tailrace.mysql.cutover;

import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.catalog.Login;
import dev.tailrace.mysql.connection.Flavor;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.prepare.Grants;
import dev.tailrace.spi.cutover.Fixture;
import dev.tailrace.spi.cutover.Survey;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a MySQL or MariaDB database has besides rows.
 *
 * @param sequences MariaDB's, each with the options that create it
 * @param objects views, routines, events, and the tables' triggers
 */
record MysqlSurvey(
        Flavor flavor,
        Map<TableName, Structure> tables,
        Map<TableName, String> sequences,
        List<Fixture> objects,
        List<Grant> grants,
        Map<Gap.Kind, String> hidden)
        implements Survey {
    private static final String OBJECTS = """
            SELECT 'VIEW', TABLE_NAME, '' FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_TYPE = 'VIEW'
            UNION SELECT 'ROUTINE', ROUTINE_NAME, '' FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = ?
            UNION SELECT 'ROUTINE', EVENT_NAME, '' FROM information_schema.EVENTS WHERE EVENT_SCHEMA = ?
            UNION SELECT 'TRIGGER', EVENT_OBJECT_TABLE, TRIGGER_NAME FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ?
            ORDER BY 1, 2, 3""";

    static MysqlSurvey read(MysqlConnection connection, List<TableName> names) throws SQLException {
        Login login = Login.of(connection);
        String database = databaseOf(names, login);
        Map<TableName, Structure> tables = new LinkedHashMap<>();
        for (TableName name : names) {
            tables.put(name, Structure.read(connection, name));
        }
        Map<TableName, String> sequences = new TreeMap<>();
        for (TableName name : sequences(connection, database)) {
            String created = Sql.one(connection, "SHOW CREATE SEQUENCE " + Sql.quote(name), row -> row.getString(2));
            sequences.put(
                    name,
                    created.substring(("CREATE SEQUENCE " + Sql.quote(name.name())).length())
                            .strip());
        }
        List<Fixture> objects = Sql.list(
                        connection,
                        OBJECTS,
                        row -> {
                            Gap.Kind kind = Gap.Kind.valueOf(row.getString(1));
                            TableName subject = new TableName(database, row.getString(2));
                            return kind == Gap.Kind.TRIGGER
                                    ? Fixture.of(kind, subject, row.getString(3), row.getString(3))
                                    : Fixture.named(kind, subject);
                        },
                        database,
                        database,
                        database,
                        database)
                .stream()
                .filter(object -> object.kind() != Gap.Kind.TRIGGER || tables.containsKey(object.subject()))
                .toList();
        return new MysqlSurvey(
                connection.server().flavor(),
                tables,
                sequences,
                objects,
                Grant.all(connection, database),
                blindSpots(Grants.read(connection), new Login(login.account(), database)));
    }

    /** All of a pipeline's tables are in one database, on either side. */
    static String databaseOf(List<TableName> tables, Login login) {
        return tables.isEmpty() ? login.database() : tables.get(0).schema();
    }

    static List<TableName> sequences(MysqlConnection connection, String database) throws SQLException {
        return Sql.list(
                connection,
                "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_TYPE = 'SEQUENCE' ORDER BY 1",
                row -> new TableName(database, row.getString(1)),
                database);
    }

    /** The catalog leaves out, without a word, what a login has no privilege on. */
    private static Map<Gap.Kind, String> blindSpots(Grants held, Login login) {
        Map<Gap.Kind, String> spots = new EnumMap<>(Gap.Kind.class);
        String database = login.database();
        boolean readsAccounts = held.lacking("mysql", List.of("SELECT")).isEmpty();
        if (!held.lacking(database, List.of("SELECT")).isEmpty()) {
            spots.put(Gap.Kind.TABLE, hidden("some tables and views", login.grant("SELECT")));
        }
        if (!held.lacking(database, List.of("TRIGGER")).isEmpty()) {
            spots.put(Gap.Kind.TRIGGER, hidden("triggers", login.grant("TRIGGER")));
        }
        if (!held.lacking(database, List.of("EXECUTE", "EVENT")).isEmpty()) {
            spots.put(Gap.Kind.ROUTINE, hidden("routines and events", login.grant("EXECUTE, EVENT")));
        }
        if (!readsAccounts) {
            spots.put(
                    Gap.Kind.GRANT,
                    hidden("other accounts' grants", new Login(login.account(), "mysql").grant("SELECT")));
        }
        return spots;
    }

    private static String hidden(String what, String statement) {
        return "The login may not see " + what + ". This shows them: " + statement + ";";
    }

    /** The sequences that no default draws from, and that an application may call by name. */
    Stream<Fixture> freeSequences() {
        Set<TableName> drawn = tables.values().stream()
                .flatMap(table -> table.fields().stream())
                .flatMap(field -> field.sequences().stream())
                .collect(Collectors.toSet());
        return sequences.keySet().stream()
                .filter(name -> !drawn.contains(name))
                .map(name -> Fixture.named(Gap.Kind.SEQUENCE, name));
    }

    /** Those on the database and on the surveyed tables, views and sequences, less those that hold on the whole server. */
    Stream<Grant> ownGrants() {
        Set<TableName> others = objects.stream().map(Fixture::subject).collect(Collectors.toSet());
        return grants.stream()
                .filter(grant -> !grant.serverWide())
                .filter(grant -> grant.isOnDatabase()
                        || tables.containsKey(grant.subject())
                        || sequences.containsKey(grant.subject())
                        || others.contains(grant.subject()));
    }

    @Override
    public List<Fixture> fixtures() {
        return Stream.of(
                        tables.entrySet().stream()
                                .flatMap(table -> table.getValue().fixtures(table.getKey())),
                        freeSequences(),
                        objects.stream(),
                        ownGrants().map(Grant::fixture))
                .flatMap(Function.identity())
                .distinct()
                .toList();
    }
}
