package dev.tailrace.testkit.sql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One connection, for a transaction that stays open or for many statements in a row. */
public final class SqlSession implements Sql, AutoCloseable {
    private final Connection connection;
    private final UnaryOperator<String> dialect;

    SqlSession(Connection connection) {
        this(connection, UnaryOperator.identity());
    }

    /** For an engine that needs standard SQL put into its own {@code dialect}. */
    public SqlSession(Connection connection, UnaryOperator<String> dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    public Connection connection() {
        return connection;
    }

    @Override
    public void execute(String... statements) {
        for (String sql : statements) {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.execute(dialect.apply(sql));
            } catch (SQLException e) {
                throw new SqlFailure(sql, e);
            }
        }
    }

    @Override
    public List<List<@Nullable String>> rows(String query) {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(dialect.apply(query))) {
            List<List<@Nullable String>> rows = new ArrayList<>();
            int columns = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>(columns);
                for (int column = 1; column <= columns; column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new SqlFailure(query, e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new SqlFailure("closing", e);
        }
    }
}
