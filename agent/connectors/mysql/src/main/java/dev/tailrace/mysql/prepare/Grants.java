package dev.tailrace.mysql.prepare;

import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a session may do in whole databases. Only SHOW GRANTS tells that with its active roles. */
public record Grants(List<String> lines) {
    private static final Pattern LINE =
            Pattern.compile("(GRANT|REVOKE) ([A-Z_, ]+) ON (?:\\*|`((?:[^`]|``){1,128}+)`)\\.\\* (?:TO|FROM) ");
    private static final Pattern PATTERN_PART = Pattern.compile("\\\\?(.)", Pattern.DOTALL);

    public static Grants read(MysqlConnection connection) throws SQLException {
        return new Grants(Sql.list(connection, "SHOW GRANTS", row -> row.getString(1)));
    }

    /** Those of these privileges that it lacks on a database. A partial revoke is listed after the grant that it takes from. */
    public List<String> lacking(String database, List<String> privileges) {
        Set<String> held = new HashSet<>();
        for (String text : lines) {
            Matcher line = LINE.matcher(text);
            if (line.lookingAt()
                    && (line.group(3) == null || matches(line.group(3).replace("``", "`"), database))) {
                List<String> named = line.group(2).equals("ALL PRIVILEGES")
                        ? privileges
                        : List.of(line.group(2).split(", ?"));
                if (line.group(1).equals("GRANT")) {
                    held.addAll(named);
                } else {
                    held.removeAll(named);
                }
            }
        }
        return privileges.stream()
                .filter(privilege -> !held.contains(privilege))
                .toList();
    }

    /** A grant names its databases as LIKE does. */
    private static boolean matches(String pattern, String database) {
        return database.matches(PATTERN_PART.matcher(pattern).replaceAll(part -> switch (part.group()) {
            case "%" -> ".*";
            case "_" -> ".";
            default -> Matcher.quoteReplacement(Pattern.quote(part.group(1)));
        }));
    }
}
