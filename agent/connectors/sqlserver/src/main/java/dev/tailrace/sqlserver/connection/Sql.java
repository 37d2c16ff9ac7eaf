package dev.tailrace.sqlserver.connection;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.JdbcSql;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Writes and runs T-SQL. Values go as parameters, and names and procedures' arguments are quoted here. */
public final class Sql extends JdbcSql {
    private Sql() {}

    public static String quote(String identifier) {
        return '[' + identifier.replace("]", "]]") + ']';
    }

    public static String quote(TableName table) {
        return quote(table.schema()) + "." + quote(table.name());
    }

    /** Quoted identifiers with commas between them. */
    public static String quote(List<String> identifiers) {
        return identifiers.stream().map(Sql::quote).collect(joining(", "));
    }

    /** The server drops a backslash together with a line break after it, so such a pair gets another to drop. */
    public static String literal(String text) {
        return "N'" + text.replace("'", "''").replaceAll("\\\\(\r\n|\n|\r)", "\\\\\\\\$1$1") + "'";
    }

    /** Takes each row as it arrives. */
    @FunctionalInterface
    public interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    /** Reads a query of any size. */
    public static void each(Session session, String sql, List<?> parameters, RowReader reader) throws SQLException {
        try (PreparedStatement statement = prepare(session, sql, parameters);
                ResultSet row = statement.executeQuery()) {
            while (row.next()) {
                reader.read(row);
            }
        }
    }

    /** Returns how many rows it changed. */
    public static int update(Session session, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(session, sql, List.of(parameters))) {
            return statement.executeUpdate();
        }
    }

    public static long number(Session session, String sql, Object... parameters) throws SQLException {
        return one(session, sql, row -> row.getLong(1), parameters);
    }

    private static PreparedStatement prepare(Session session, String sql, List<?> parameters) throws SQLException {
        PreparedStatement statement = session.jdbc().prepareStatement(sql);
        for (int index = 0; index < parameters.size(); index++) {
            statement.setObject(index + 1, parameters.get(index));
        }
        session.countStatement();
        return statement;
    }
}
