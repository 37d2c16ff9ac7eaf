package dev.tailrace.postgres.catalog;

import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The catalog as of one moment, so that several queries agree. It is a read-only transaction, which ends when this is
 * closed.
 */
public final class CatalogView implements AutoCloseable {
    private final PostgresConnection connection;

    private final String undo;

    private CatalogView(PostgresConnection connection, String undo) {
        this.connection = connection;
        this.undo = undo;
    }

    public static CatalogView open(PostgresConnection connection) throws SQLException {
        // Printing an expression locks its table for an instant, and so may have to wait for DDL.
        Sql.execute(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL lock_timeout = '10s'");
        return new CatalogView(connection, "ROLLBACK");
    }

    /** The catalog as an open transaction has it, for a caller whose locks keep it still. Closing it leaves that open. */
    public static CatalogView within(PostgresConnection connection) throws SQLException {
        Sql.execute(connection, "SAVEPOINT catalog");
        return new CatalogView(connection, "ROLLBACK TO catalog; RELEASE catalog");
    }

    /** Reads the catalog in a session that does nothing else meanwhile. */
    public static <T> T read(Connections connections, String doing, SqlFunction<CatalogView, T> work) {
        try {
            return connections.briefly(connection -> {
                try (CatalogView view = open(connection)) {
                    return work.apply(view);
                }
            });
        } catch (SQLException e) {
            throw connections.faults().ofDefinition(e, doing);
        }
    }

    public int version() {
        return connection.majorVersion();
    }

    boolean isStandby() {
        return connection.server().standby();
    }

    public <T> List<T> list(String sql, SqlFunction<ResultSet, T> reader, Object... parameters) throws SQLException {
        return Sql.list(connection, sql, reader, parameters);
    }

    public <T> T one(String sql, SqlFunction<ResultSet, T> reader, Object... parameters) throws SQLException {
        return Sql.one(connection, sql, reader, parameters);
    }

    /** A query's rows in their order, by the OID in its first column. */
    public <T> Map<Long, List<T>> grouped(String sql, SqlFunction<ResultSet, T> reader, Object... parameters)
            throws SQLException {
        Map<Long, List<T>> groups = new LinkedHashMap<>();
        for (Map.Entry<Long, T> entry : list(sql, row -> Map.entry(row.getLong(1), reader.apply(row)), parameters)) {
            groups.computeIfAbsent(entry.getKey(), oid -> new ArrayList<>()).add(entry.getValue());
        }
        return groups;
    }

    /** A query's rows, by the OID in its first column, which no two share. */
    public <T> Map<Long, T> keyed(String sql, SqlFunction<ResultSet, T> reader, Object... parameters)
            throws SQLException {
        Map<Long, T> rows = new LinkedHashMap<>();
        grouped(sql, reader, parameters).forEach((oid, group) -> rows.put(oid, group.get(0)));
        return rows;
    }

    /** The parameter for {@code ?::int8[]::oid[]}. */
    public static long[] oids(Collection<Long> oids) {
        return oids.stream().mapToLong(Long::longValue).toArray();
    }

    /** Tries a statement, undoes it, and tells whether the login had the privilege. */
    public boolean permits(String statement) throws SQLException {
        return attempt(statement, "42501");
    }

    /** Tries a statement, undoes it, and tells whether the server has the schemas, the types and the casts that it names. */
    public boolean understands(String statement) throws SQLException {
        return attempt(statement, "3F000", "42704", "42846");
    }

    private boolean attempt(String statement, String... refusals) throws SQLException {
        Sql.execute(connection, "SAVEPOINT attempt");
        boolean permitted = true;
        try {
            Sql.execute(connection, statement);
        } catch (SQLException e) {
            if (!Arrays.asList(refusals).contains(e.getSQLState())) {
                throw e;
            }
            permitted = false;
        }
        Sql.execute(connection, "ROLLBACK TO attempt");
        return permitted;
    }

    public String user() throws SQLException {
        return one("SELECT current_user", row -> row.getString(1));
    }

    public String database() throws SQLException {
        return one("SELECT current_database()", row -> row.getString(1));
    }

    public String encoding() throws SQLException {
        return one("SELECT getdatabaseencoding()", row -> row.getString(1));
    }

    @Override
    public void close() throws SQLException {
        Sql.execute(connection, undo);
    }
}
