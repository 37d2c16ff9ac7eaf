package dev.tailrace.sqlserver.prepare;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.target.Naming;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Names keep their letter case. In a database that ignores it, one that exists gives its spelling to all that equal it. */
final class SqlServerNaming implements Naming {
    private static final String IGNORES_CASE = "SELECT CASE WHEN SCHEMA_ID(N'DBO') IS NULL THEN 0 ELSE 1 END";
    private static final String NAMES =
            "SELECT s.name, t.name FROM sys.schemas s LEFT JOIN sys.tables t ON t.schema_id = s.schema_id";
    private static final Set<String> RESERVED = Set.of("tailrace", "cdc", "sys", "information_schema");

    private final Map<String, String> schemas = new HashMap<>();
    private final Map<TableName, TableName> tables = new HashMap<>();
    private final boolean ignoresCase;

    SqlServerNaming(Session session) throws SQLException {
        ignoresCase = Sql.number(session, IGNORES_CASE) == 1;
        Sql.each(session, NAMES, List.of(), row -> {
            String schema = row.getString(1);
            String table = row.getString(2);
            schemas.put(fold(schema), schema);
            if (table != null) {
                tables.put(fold(new TableName(schema, table)), new TableName(schema, table));
            }
        });
    }

    /** PostgreSQL's default schema has the name of a role here. */
    @Override
    public String schemaFor(TableName source) {
        return source.schema().equals("public") ? "dbo" : source.schema();
    }

    @Override
    public TableName spell(TableName name) {
        return tables.getOrDefault(
                fold(name), new TableName(schemas.getOrDefault(fold(name.schema()), name.schema()), name.name()));
    }

    @Override
    public boolean isReserved(TableName name) {
        return RESERVED.contains(name.schema().toLowerCase(Locale.ROOT));
    }

    boolean hasSchema(String schema) {
        return schemas.containsKey(fold(schema));
    }

    /** The same for all names of one table. */
    TableName fold(TableName name) {
        return new TableName(fold(name.schema()), fold(name.name()));
    }

    private String fold(String name) {
        return ignoresCase ? name.toLowerCase(Locale.ROOT) : name;
    }
}
