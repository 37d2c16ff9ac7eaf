package dev.tailrace.mysql.statements;

import dev.tailrace.api.tables.TableName;
import java.util.List;
import java.util.stream.Stream;

/** Finds what a statement does to tables. The server has run it, so it is known to be valid. */
public final class Effects {
    private Effects() {}

    public static List<Effect> of(LoggedStatement statement) {
        Tokens sql = Tokens.of(statement);
        String database = statement.database();
        if (sql.accept("SET", "STATEMENT")) {
            sql.skipPast("FOR");
        }
        if (sql.accept("TRUNCATE")) {
            sql.accept("TABLE");
            return List.of(new Effect.Truncated(sql.table(database)));
        }
        if (sql.accept("ALTER")) {
            return Alteration.of(sql, statement);
        }
        if (sql.accept("DROP")) {
            return drop(sql, database);
        }
        if (sql.accept("CREATE")) {
            return create(sql, database);
        }
        if (sql.accept("RENAME", "TABLE") || sql.accept("RENAME", "TABLES")) {
            sql.accept("IF", "EXISTS");
            return sql.clauses().stream()
                    .flatMap(clause -> rename(clause, database).stream())
                    .toList();
        }
        return writes(sql, database);
    }

    static List<Effect> renamed(TableName from, TableName to) {
        return from.equals(to)
                ? List.of()
                : List.of(
                        new Effect.Replaced(from, Effect.Fate.LEFT, "was renamed to " + to),
                        new Effect.Replaced(to, Effect.Fate.TAKEN, "was replaced by " + from));
    }

    private static List<Effect> rename(Tokens clause, String database) {
        TableName from = clause.table(database);
        clause.skipPast("TO");
        return renamed(from, clause.table(database));
    }

    private static List<Effect> drop(Tokens sql, String database) {
        boolean table = sql.accept("TABLE") || sql.accept("TABLES");
        boolean schema = !table && (sql.accept("DATABASE") || sql.accept("SCHEMA"));
        boolean index = !table && !schema && sql.accept("INDEX");
        sql.accept("IF", "EXISTS");
        if (table) {
            return sql.clauses().stream()
                    .<Effect>map(
                            clause -> new Effect.Replaced(clause.table(database), Effect.Fate.DROPPED, "was dropped"))
                    .toList();
        }
        if (schema) {
            return List.of(new Effect.DatabaseDropped(sql.name()));
        }
        return index && sql.name().equalsIgnoreCase("PRIMARY") && sql.accept("ON")
                ? List.of(new Effect.Altered(sql.table(database), List.of(new Edit.DropKey())))
                : List.of();
    }

    private static List<Effect> create(Tokens sql, String database) {
        boolean replaces = sql.accept("OR", "REPLACE");
        if (sql.accept("TEMPORARY", "TABLE")) {
            // Only a session that logs statements logs this. Its later ones could not be told from those on the real
            // table.
            sql.accept("IF", "NOT", "EXISTS");
            return List.of(new Effect.Replaced(
                    sql.table(database),
                    Effect.Fate.HIDDEN,
                    "was hidden by a temporary table in a session that logs statements"));
        }
        if (replaces && sql.accept("TABLE")) {
            return List.of(new Effect.Replaced(sql.table(database), Effect.Fate.DROPPED, "was replaced"));
        }
        return replaces && (sql.accept("DATABASE") || sql.accept("SCHEMA"))
                ? List.of(new Effect.DatabaseDropped(sql.name()))
                : List.of();
    }

    /** A write may reach any database that it names, and the session's own through a function. */
    private static List<Effect> writes(Tokens sql, String database) {
        if (sql.seesAny("INSERT", "REPLACE", "UPDATE", "DELETE", "LOAD", "WITH", "SELECT", "DO", "CALL")) {
            List<String> named = sql.qualifiers();
            sql.name();
            sql.skipAny("LOW_PRIORITY", "DELAYED", "HIGH_PRIORITY", "QUICK", "IGNORE", "INTO", "FROM");
            TableName first = sql.table(database);
            // pt-table-checksum must log statements, and runs them in the database that it reads.
            if (first.name().equals("checksums")) {
                return List.of(new Effect.Wrote(first.schema()));
            }
            return Stream.concat(Stream.of(database), named.stream())
                    .distinct()
                    .<Effect>map(Effect.Wrote::new)
                    .toList();
        }
        return List.of();
    }
}
