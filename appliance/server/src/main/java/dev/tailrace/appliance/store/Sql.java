package dev.tailrace.appliance.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tailrace.api.Json;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Statements within one transaction. An enum is bound as its name. */
public final class Sql {
    private final Connection connection;
    private boolean changedRows;

    Sql(Connection connection) {
        this.connection = connection;
    }

    public <T> List<T> list(String query, Function<Row, T> reader, @Nullable Object... values) {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            bind(statement, values);
            try (ResultSet rows = statement.executeQuery()) {
                var row = new Row(rows);
                List<T> result = new ArrayList<>();
                while (rows.next()) {
                    result.add(reader.apply(row));
                }
                return result;
            }
        } catch (SQLException e) {
            throw new IllegalStateException(query, e);
        }
    }

    public <T> Optional<T> first(String query, Function<Row, T> reader, @Nullable Object... values) {
        return list(query, reader, values).stream().findFirst();
    }

    /** The texts of one column, by those of another. */
    public Map<String, List<String>> grouped(String query, String key, String value) {
        Map<String, List<String>> groups = new HashMap<>();
        list(
                query,
                row -> groups.computeIfAbsent(row.text(key), any -> new ArrayList<>())
                        .add(row.text(value)));
        return groups;
    }

    /** The next number of a sequence, whose name is not a user's text. */
    public long next(String sequence) {
        return first("SELECT NEXT VALUE FOR " + sequence + " AS n", row -> row.number("n"))
                .orElseThrow();
    }

    /** Returns the number of rows that it changed. */
    public int update(String command, @Nullable Object... values) {
        try (PreparedStatement statement = connection.prepareStatement(command)) {
            bind(statement, values);
            int count = statement.executeUpdate();
            changedRows |= count > 0;
            return count;
        } catch (SQLException e) {
            throw new IllegalStateException(command, e);
        }
    }

    /** Runs one command for each list of values. */
    public void batch(String command, List<List<@Nullable Object>> rows) {
        try (PreparedStatement statement = connection.prepareStatement(command)) {
            for (List<@Nullable Object> values : rows) {
                bind(statement, values.toArray());
                statement.addBatch();
            }
            changedRows |= statement.executeBatch().length > 0;
        } catch (SQLException e) {
            throw new IllegalStateException(command, e);
        }
    }

    /** The value of a {@code _json} column. */
    public static String json(Object value) {
        try {
            return Json.MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean changedRows() {
        return changedRows;
    }

    private static void bind(PreparedStatement statement, @Nullable Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i] instanceof Enum<?> constant ? constant.name() : values[i]);
        }
    }
}
