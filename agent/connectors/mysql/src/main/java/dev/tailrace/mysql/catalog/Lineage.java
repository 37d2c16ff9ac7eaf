package dev.tailrace.mysql.catalog;

import dev.tailrace.mysql.types.Supply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What reading a later statement needs to know of a table, and its layout does not say.
 *
 * @param collation the table's default; empty when it is not known
 * @param columns by name. One that is written and has the table's collation, or none, need not be among them
 */
public record Lineage(String collation, Map<String, Traits> columns) {
    private static final String VERSION = "1";
    private static final int FIELDS = 4;

    /**
     * Of one column.
     *
     * @param collation empty when it has none, or that is not known
     * @param declaration of a virtual column, and otherwise empty
     */
    public record Traits(Supply supply, String collation, String declaration) {}

    /** Leaves out what goes without saying. */
    public Lineage {
        Map<String, Traits> kept = new TreeMap<>(columns);
        kept.values()
                .removeIf(traits -> traits.supply() == Supply.WRITTEN
                        && (traits.collation().isEmpty() || traits.collation().equals(collation)));
        columns = kept;
    }

    /** An empty text says nothing. */
    public static Lineage parse(String text) {
        if (text.isEmpty()) {
            return new Lineage("", Map.of());
        }
        return Words.read(text, VERSION, "a table's lineage", words -> {
            Map<String, Traits> columns = new HashMap<>();
            for (int at = 1; at < words.size(); at += FIELDS) {
                columns.put(
                        words.get(at),
                        new Traits(Supply.valueOf(words.get(at + 1)), words.get(at + 2), words.get(at + 3)));
            }
            return new Lineage(words.get(0), columns);
        });
    }

    public String text() {
        List<String> words = new ArrayList<>(List.of(collation));
        columns.forEach((name, traits) ->
                words.addAll(List.of(name, traits.supply().name(), traits.collation(), traits.declaration())));
        return Words.write(VERSION, words);
    }
}
