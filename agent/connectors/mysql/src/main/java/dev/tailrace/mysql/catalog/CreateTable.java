package dev.tailrace.mysql.catalog;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What SHOW CREATE TABLE prints. It is the only place where MariaDB shows a reader what a foreign key does.
 *
 * @param definitions of each column, index and constraint
 */
public record CreateTable(List<String> definitions) {
    private static final Set<Integer> DENIED_OR_GONE = Set.of(1142, 1146);
    private static final String GENERATED = " GENERATED ALWAYS AS (";

    /** Empty when the table is gone, or the login has privileges on single columns of it at most. */
    public static Optional<CreateTable> of(MysqlConnection connection, TableName table) throws SQLException {
        try {
            return Optional.of(
                    parse(Sql.one(connection, "SHOW CREATE TABLE " + Sql.quote(table), row -> row.getString(2))));
        } catch (SQLException e) {
            if (DENIED_OR_GONE.contains(e.getErrorCode())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    public static CreateTable parse(String statement) {
        List<String> definitions = new ArrayList<>();
        int at = find(statement, 0, "(");
        while (at < statement.length() && statement.charAt(at) != ')') {
            int end = find(statement, at + 1, ",", ")");
            definitions.add(statement.substring(at + 1, end).strip());
            at = end;
        }
        return new CreateTable(definitions);
    }

    /** What a generated column computes. */
    Optional<String> expression(String column) {
        for (String definition : definitions) {
            if (definition.startsWith(Sql.quote(column) + " ")) {
                int start = find(definition, 0, GENERATED) + GENERATED.length();
                return start > definition.length()
                        ? Optional.empty()
                        : Optional.of(definition.substring(start, find(definition, start, ")")));
            }
        }
        return Optional.empty();
    }

    /** Where one of these first stands outside quotes and brackets, or else the end of the text. */
    public static int find(String text, int from, String... wanted) {
        int depth = 0;
        char quote = 0;
        for (int at = from; at < text.length(); at++) {
            char next = text.charAt(at);
            if (quote != 0) {
                at += next == '\\' && quote == '\'' ? 1 : 0;
                quote = next == quote ? 0 : quote;
                continue;
            }
            for (String candidate : wanted) {
                if (depth == 0 && text.startsWith(candidate, at)) {
                    return at;
                }
            }
            quote = next == '`' || next == '\'' ? next : 0;
            depth += next == '(' ? 1 : next == ')' ? -1 : 0;
        }
        return text.length();
    }
}
