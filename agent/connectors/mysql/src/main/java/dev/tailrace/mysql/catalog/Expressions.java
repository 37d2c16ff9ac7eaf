package dev.tailrace.mysql.catalog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What generated columns compute, exactly. Each server spoils some characters in one of the two places where it shows an
 * expression: MySQL in SHOW CREATE TABLE, and MariaDB in {@code information_schema}.
 */
public final class Expressions {
    private static final String QUERY = """
            SELECT COLUMN_NAME, GENERATION_EXPRESSION FROM information_schema.COLUMNS
            WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND GENERATION_EXPRESSION <> ''""";

    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

    private static final Pattern NAME_OR_LITERAL =
            Pattern.compile("`[^`]*+`|(_\\w++)?'((?:[^'\\\\]++|\\\\.)*+)'", Pattern.DOTALL);

    private Expressions() {}

    /** By column, as SQL for one of Tailrace's sessions. */
    public static Map<String, String> of(MysqlConnection connection, TableName table) throws SQLException {
        Map<String, String> expressions = new HashMap<>();
        Sql.list(connection, QUERY, row -> Map.entry(row.getString(1), row.getString(2)), table.schema(), table.name())
                .forEach(column -> expressions.put(column.getKey(), column.getValue()));
        if (!connection.server().isMariaDb()) {
            expressions.replaceAll((column, shown) -> fromMysql(shown));
        } else if (!expressions.isEmpty()) {
            CreateTable.of(connection, table)
                    .ifPresent(created -> expressions.replaceAll(
                            (column, shown) -> created.expression(column).orElse(shown)));
        }
        return expressions;
    }

    /** MySQL escapes the expression once more, and shows each of its bytes as a character. */
    static String fromMysql(String shown) {
        String bytes =
                NAME_OR_LITERAL.matcher(unescape(shown)).replaceAll(token -> Matcher.quoteReplacement(portable(token)));
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    /** A literal in another character set would not survive in a statement that is sent as UTF-8. */
    private static String portable(MatchResult token) {
        String charset = token.group(1);
        if (charset == null
                || charset.startsWith("_utf8")
                || token.group(2).chars().allMatch(unit -> unit < 0x80)) {
            return token.group();
        }
        return charset + " X'"
                + HexFormat.of().formatHex(unescape(token.group(2)).getBytes(ISO_8859_1)) + "'";
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text).replaceAll(escape -> switch (escape.group(1)) {
            case "0" -> "\0";
            case "n" -> "\n";
            case "r" -> "\r";
            case "Z" -> "\032";
            default -> Matcher.quoteReplacement(escape.group(1));
        });
    }
}
