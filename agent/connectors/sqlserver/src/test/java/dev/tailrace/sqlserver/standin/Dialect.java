package dev.tailrace.sqlserver.standin;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the T-SQL that H2 does not take into what it does. It leaves quoted text and names alone. */
final class Dialect {
    private static final String QUOTED = "'(?:[^']++|'')*+'|\\[(?:[^]]++|]])*+]";
    private static final Pattern PIECE = Pattern.compile(QUOTED);
    private static final Pattern STATEMENT = Pattern.compile("(?:" + QUOTED + "|[^;'\\[]++)++");

    /** Stands where a quoted piece was. */
    private static final Pattern HIDDEN = Pattern.compile("§(\\d+)§");

    private static final List<Map.Entry<Pattern, String>> RULES = List.of(
            rule("CAST\\(CAST\\((\\S+) AS (n?)varchar\\(\\w+\\)\\) AS varbinary\\(\\w+\\)\\)", "STORED_TEXT($1, '$2')"),
            rule("\\(max\\)", ""),
            rule(" COLLATE \\w+", ""),
            rule("@P(\\d+)", "?($1)"),
            rule("\\bdatetimeoffset\\((\\d)\\)", "TIMESTAMP($1) WITH TIME ZONE"),
            rule("\\bTOP \\((\\d+)\\)", "TOP $1"),
            rule("CHECKSUM_AGG\\(CHECKSUM\\((\\w+), (\\w+)\\)\\)", "SUM(ORA_HASH(CONCAT($1, $2)))"),
            rule("\\bREPLICATE\\(", "REPEAT("),
            rule("\\bN(?=§)", ""),
            rule(" WITH VALUES", ""));

    private Dialect() {}

    static List<String> statements(String batch) {
        return STATEMENT.matcher(batch).results().map(found -> found.group().strip()).filter(text -> !text.isEmpty()).toList();
    }

    static String toH2(String statement) {
        List<String> pieces = new ArrayList<>();
        String text = PIECE.matcher(statement).replaceAll(found -> {
            String piece = found.group();
            pieces.add(piece.startsWith("[") ? '"' + piece.substring(1, piece.length() - 1).replace("]]", "]").replace("\"", "\"\"") + '"' : piece);
            return "§" + (pieces.size() - 1) + "§";
        });
        for (Map.Entry<Pattern, String> rule : RULES) {
            text = rule.getKey().matcher(text).replaceAll(rule.getValue());
        }
        text = Pattern.compile("\\?\\((\\d+)\\)").matcher(text).replaceAll(found -> "?" + (Integer.parseInt(found.group(1)) + 1));
        return HIDDEN.matcher(text).replaceAll(found -> Matcher.quoteReplacement(pieces.get(Integer.parseInt(found.group(1)))));
    }

    private static Map.Entry<Pattern, String> rule(String from, String to) {
        return Map.entry(Pattern.compile(from, Pattern.CASE_INSENSITIVE), to);
    }
}
