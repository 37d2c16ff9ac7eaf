package dev.tailrace.api.tables;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The patterns of a pipeline. One that begins with {@code !} leaves tables out. Their order does not matter: a table's own name goes
 * before a pattern with a star, and between two of a kind, leaving out goes first.
 */
public final class TablePatterns {
    private static final String NOT = "!";

    private final List<String> texts;
    private final Side in = new Side();
    private final Side out = new Side();

    /** A pipeline may name thousands of tables one by one, so only a pattern with a star is compared with each. */
    private static final class Side {
        final Set<TableName> names = new HashSet<>();
        final List<TablePattern> starred = new ArrayList<>();

        void add(TablePattern pattern) {
            pattern.onlyName().ifPresentOrElse(names::add, () -> starred.add(pattern));
        }

        boolean coversByStar(TableName table) {
            return starred.stream().anyMatch(pattern -> pattern.matches(table));
        }
    }

    public TablePatterns(List<String> texts) {
        this.texts = List.copyOf(texts);
        inclusions().forEach(text -> in.add(new TablePattern(text)));
        exclusions().forEach(text -> out.add(new TablePattern(text)));
    }

    public static boolean isExclusion(String text) {
        return text.startsWith(NOT);
    }

    /** The pattern that leaves this table out. */
    public static String excluding(TableName table) {
        return NOT + TablePattern.naming(table);
    }

    public List<String> texts() {
        return texts;
    }

    public List<String> inclusions() {
        return texts.stream().filter(text -> !isExclusion(text)).toList();
    }

    /** Without their marks. */
    public List<String> exclusions() {
        return texts.stream()
                .filter(TablePatterns::isExclusion)
                .map(text -> text.substring(NOT.length()))
                .toList();
    }

    public boolean selects(TableName table) {
        return !out.names.contains(table)
                && (in.names.contains(table) || (in.coversByStar(table) && !out.coversByStar(table)));
    }

    /** The patterns under which these may select a table that the earlier ones did not. */
    public List<String> widenedSince(TablePatterns earlier) {
        Set<String> included = Set.copyOf(earlier.inclusions());
        Set<String> excluded = Set.copyOf(exclusions());
        return Stream.concat(
                        inclusions().stream().filter(text -> !included.contains(text)),
                        earlier.exclusions().stream().filter(text -> !excluded.contains(text)))
                .toList();
    }

    /** With more patterns. Each ends an exclusion of the same, and a name that is selected anyway is not listed. */
    public TablePatterns with(List<String> added) {
        Set<String> spellings = added.stream().map(TablePatterns::spelling).collect(Collectors.toSet());
        var kept = new TablePatterns(texts.stream()
                .filter(text -> !isExclusion(text) || !spellings.contains(spelling(text.substring(NOT.length()))))
                .toList());
        Stream<String> needed = added.stream()
                .filter(text ->
                        new TablePattern(text).onlyName().filter(kept::selects).isEmpty());
        return new TablePatterns(
                Stream.concat(kept.texts.stream(), needed).distinct().toList());
    }

    /**
     * Without the tables that some patterns match. One becomes an exclusion only where a star would bring its tables back.
     *
     * @param known the tables that are selected now, or none when they are not known
     */
    public TablePatterns without(List<String> removed, Collection<TableName> known) {
        Set<String> listed = Set.copyOf(texts);
        Set<String> leaving = Set.copyOf(removed);
        var matching = new TablePatterns(removed);
        var kept = new TablePatterns(texts.stream()
                .filter(text -> isExclusion(text)
                        || (!leaving.contains(text)
                                && new TablePattern(text)
                                        .onlyName()
                                        .filter(matching::selects)
                                        .isEmpty()))
                .toList());
        Stream<String> needed = removed.stream().filter(text -> {
            var pattern = new TablePattern(text);
            return pattern.onlyName()
                    .map(kept::selects)
                    .orElseGet(() -> known.isEmpty()
                            ? !listed.contains(text) && !kept.in.starred.isEmpty()
                            : known.stream().anyMatch(table -> pattern.matches(table) && kept.selects(table)));
        });
        return new TablePatterns(Stream.concat(kept.texts.stream(), needed.map(NOT::concat))
                .distinct()
                .toList());
    }

    /** Those among some patterns that match none of these tables. */
    public static List<String> unmatched(List<String> patterns, Set<TableName> tables) {
        return patterns.stream()
                .filter(text -> {
                    var pattern = new TablePattern(text);
                    return !pattern.onlyName()
                            .map(tables::contains)
                            .orElseGet(() -> tables.stream().anyMatch(pattern::matches));
                })
                .toList();
    }

    private static String spelling(String text) {
        return new TablePattern(text).onlyName().map(TablePattern::naming).orElse(text);
    }
}
