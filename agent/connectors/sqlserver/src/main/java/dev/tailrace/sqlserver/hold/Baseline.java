package dev.tailrace.sqlserver.hold;

import static java.util.stream.Collectors.joining;

import dev.tailrace.sqlserver.marking.Marking;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.tables.TableColumn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the database and its tables stood at the last inspection. As text it is a version, the history, and a line for each table.
 *
 * @param history as in {@link DatabaseOptions}
 */
record Baseline(String history, Map<Integer, Entry> tables) {
    private static final String VERSION = "1";

    /**
     * One table.
     *
     * @param columns a hash of its definition
     * @param marks the change tables of its capture instances
     */
    record Entry(int columns, List<Long> partitions, List<Long> marks) {
        static Entry of(Table table, Marking marking) {
            List<Boolean> nullable = table.stored().stream()
                    .map(column -> column.is(TableColumn.Trait.NULLABLE))
                    .toList();
            return new Entry(
                    (table.layout().columns() + " " + table.layout().key() + nullable).hashCode(),
                    table.partitions(),
                    marking.instances(table).stream()
                            .map(instance -> (long) instance.changeTable())
                            .toList());
        }
    }

    static Optional<Baseline> parse(@Nullable String text) {
        List<String> lines = text == null ? List.of() : text.lines().toList();
        if (lines.size() < 2 || !lines.get(0).equals(VERSION)) {
            return Optional.empty();
        }
        Map<Integer, Entry> tables = new TreeMap<>();
        for (String line : lines.subList(2, lines.size())) {
            String[] parts = line.split(";", -1);
            tables.put(
                    Integer.valueOf(parts[0]),
                    new Entry(Integer.parseInt(parts[1]), numbers(parts[2]), numbers(parts[3])));
        }
        return Optional.of(new Baseline(lines.get(1), tables));
    }

    String text() {
        StringJoiner text = new StringJoiner("\n").add(VERSION).add(history);
        new TreeMap<>(tables)
                .forEach((id, entry) -> text.add(
                        id + ";" + entry.columns() + ";" + words(entry.partitions()) + ";" + words(entry.marks())));
        return text.toString();
    }

    private static List<Long> numbers(String words) {
        return words.isEmpty()
                ? List.of()
                : Stream.of(words.split(" ", -1)).map(Long::valueOf).toList();
    }

    private static String words(List<Long> numbers) {
        return numbers.stream().map(String::valueOf).collect(joining(" "));
    }
}
