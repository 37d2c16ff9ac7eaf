package dev.tailrace.console.tables;

import java.util.List;
import dev.tailrace.api.tables.TableName;

/** The patterns of a pipeline's spec, as the console writes and shows them. */
public final class TablePatterns {
    private static final String EXCLUDING = "!";

    private TablePatterns() {}

    static String exactly(TableName table) {
        return literal(table.schema()) + "." + literal(table.name());
    }

    static String allOf(String schema) {
        return literal(schema) + ".*";
    }

    static String without(TableName table) {
        return EXCLUDING + exactly(table);
    }

    public static List<String> taken(List<String> patterns) {
        return patterns.stream().filter(pattern -> !pattern.startsWith(EXCLUDING)).toList();
    }

    /** What the exclusions name. */
    public static List<String> leftOut(List<String> patterns) {
        return patterns.stream()
                .filter(pattern -> pattern.startsWith(EXCLUDING))
                .map(pattern -> pattern.substring(EXCLUDING.length()))
                .toList();
    }

    private static String literal(String name) {
        return name.matches("\\w+") ? name : '"' + name.replace("\"", "\"\"") + '"';
    }
}
