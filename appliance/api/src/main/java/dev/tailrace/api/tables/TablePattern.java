package dev.tailrace.api.tables;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A {@code schema.table} pattern. In either part {@code *} stands for any run of characters, and letter case counts. A part in
 * double quotes is taken as it is, with a quote inside it doubled; that is how a schema with a dot in its name is written.
 */
public final class TablePattern {
    public static final String RULE = "Write schema.table, in which * stands for any run of characters.";

    private static final Pattern ONE_LINE = Pattern.compile("(?!!)\\P{Cc}{1,1024}");
    private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"]|\"\")*+)\"");
    private static final Pattern NEEDS_QUOTES = Pattern.compile("^!|[.*\"]");
    private static final Pattern PARTS = Pattern.compile("(\"(?:[^\"]|\"\")*+\"|[^.]*)\\.(.*)", Pattern.DOTALL);

    private final List<String> schema;
    private final List<String> table;

    public TablePattern(String text) {
        Matcher parts = PARTS.matcher(text.equals("*") ? "*.*" : text);
        boolean whole = parts.matches();
        // No table is in the schema with the empty name, so a pattern with no dot matches none.
        schema = pieces(whole ? parts.group(1) : "");
        table = pieces(whole ? parts.group(2) : text);
    }

    public static boolean isValid(String text) {
        return ONE_LINE.matcher(text).matches() && (text.contains(".") || text.contains("*"));
    }

    /** The pattern that matches this table alone. */
    public static String naming(TableName table) {
        return spell(table.schema()) + "." + spell(table.name());
    }

    /** The pattern that matches every table of a schema. */
    public static String allOf(String schema) {
        return spell(schema) + ".*";
    }

    private static String spell(String part) {
        return NEEDS_QUOTES.matcher(part).find() ? '"' + part.replace("\"", "\"\"") + '"' : part;
    }

    public boolean matches(TableName name) {
        return matches(schema, name.schema()) && matches(table, name.name());
    }

    /** The one name that it matches, when it has no star. */
    public Optional<TableName> onlyName() {
        return schema.size() == 1 && table.size() == 1
                ? Optional.of(new TableName(schema.get(0), table.get(0)))
                : Optional.empty();
    }

    /** The text between the stars. */
    private static List<String> pieces(String part) {
        Matcher quoted = QUOTED.matcher(part);
        return quoted.matches() ? List.of(quoted.group(1).replace("\"\"", "\"")) : List.of(part.split("\\*", -1));
    }

    private static boolean matches(List<String> pieces, String name) {
        String first = pieces.get(0);
        if (pieces.size() == 1) {
            return name.equals(first);
        }
        if (!name.startsWith(first)) {
            return false;
        }
        int at = first.length();
        for (String piece : pieces.subList(1, pieces.size() - 1)) {
            at = name.indexOf(piece, at);
            if (at < 0) {
                return false;
            }
            at += piece.length();
        }
        return name.substring(at).endsWith(pieces.get(pieces.size() - 1));
    }
}
