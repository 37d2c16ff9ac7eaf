package dev.tailrace.mysql.exactness;

import static java.util.stream.Collectors.joining;

import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table on the source, and the rows that it must hold everywhere. Its columns are {@code id}, {@code note} and one for each
 * specimen, from {@code c0} on.
 */
final class Sheet {
    /** What identifies a row. */
    enum Key {
        ID,
        FIRST_SPECIMEN,
        NONE
    }

    private record Line(int id, int note, List<Sample> values) {}

    private final String name;
    private final Key key;
    private final List<Specimen> specimens;
    private final List<Line> lines = new ArrayList<>();

    Sheet(String name, Key key, List<Specimen> specimens) {
        this.name = name;
        this.key = key;
        this.specimens = specimens;
    }

    /** As many as it takes, with so many specimens in each. */
    static List<Sheet> ofAll(String prefix, Key key, List<Specimen> specimens, int columns) {
        return IntStream.iterate(0, from -> from < specimens.size(), from -> from + columns)
                .mapToObj(from -> new Sheet(
                        prefix + from, key, specimens.subList(from, Math.min(from + columns, specimens.size()))))
                .toList();
    }

    /** One for each specimen that can be a key, with how many keys it has. */
    static Map<Sheet, Integer> keyedByEach(List<Specimen> specimens) {
        Map<Sheet, Integer> keyed = new LinkedHashMap<>();
        for (Specimen specimen : specimens.stream().filter(Specimen::canBeKey).toList()) {
            Specimen keys = new Specimen(specimen.declaration(), specimen.reading(), specimen.keys(), true);
            keyed.put(
                    new Sheet("key_" + keyed.size(), Key.FIRST_SPECIMEN, List.of(keys)),
                    keys.samples().size());
        }
        return keyed;
    }

    String name() {
        return name;
    }

    List<String> create(boolean postgres) {
        String columns = columns()
                .mapToObj(column -> "c" + column + " " + specimens.get(column).declaration())
                .collect(joining(", "));
        String table = "CREATE TABLE " + name + " (id int NOT NULL, note int, " + columns;
        return switch (key) {
            case ID -> List.of(table + ", PRIMARY KEY (id))");
            case FIRST_SPECIMEN -> List.of(table + ", PRIMARY KEY (c0))");
            case NONE ->
                postgres
                        ? List.of(table + ")", "ALTER TABLE " + name + " REPLICA IDENTITY FULL")
                        : List.of(table + ")");
        };
    }

    /** The samples of this number, one for each column. */
    List<Sample> samples(int number) {
        return specimens.stream()
                .map(Specimen::samples)
                .map(samples -> samples.get(number % samples.size()))
                .toList();
    }

    /** This and the next few note a change, and return its SQL. The ids are from {@code from} up to {@code to}. */
    List<String> insert(int from, int to, IntFunction<List<Sample>> values) {
        List<Line> added = IntStream.range(from, to)
                .mapToObj(id -> new Line(id, 0, values.apply(id)))
                .toList();
        lines.addAll(added);
        return List.of(added.stream()
                .map(line -> line.values().stream()
                        .map(Sample::literal)
                        .collect(joining(", ", "(" + line.id() + ", 0, ", ")")))
                .collect(joining(", ", "INSERT INTO " + name + " VALUES ", "")));
    }

    List<String> update(int from, int to, IntFunction<List<Sample>> values) {
        lines.replaceAll(line ->
                line.id() >= from && line.id() < to ? new Line(line.id(), line.note(), values.apply(line.id())) : line);
        return IntStream.range(from, to)
                .mapToObj(id -> columns()
                        .mapToObj(column -> "c" + column + " = "
                                + values.apply(id).get(column).literal())
                        .collect(joining(", ", "UPDATE " + name + " SET ", " WHERE id = " + id)))
                .toList();
    }

    /** Changes every row, and none of its samples. */
    List<String> touch() {
        lines.replaceAll(line -> new Line(line.id(), line.note() + 1, line.values()));
        return List.of("UPDATE " + name + " SET note = note + 1");
    }

    /** The same for the ids below one. */
    List<String> touch(int to) {
        lines.replaceAll(line -> line.id() < to ? new Line(line.id(), line.note() + 1, line.values()) : line);
        return List.of("UPDATE " + name + " SET note = note + 1 WHERE id < " + to);
    }

    /** Inserts the rows with the ids below one again, under ids that are so much higher. It needs no literal, so any engine runs it. */
    List<String> repeat(int to, int higher) {
        lines.addAll(lines.stream()
                .filter(line -> line.id() < to)
                .map(line -> new Line(line.id() + higher, line.note(), line.values()))
                .toList());
        return List.of(columns()
                .mapToObj(column -> "c" + column)
                .collect(joining(
                        ", ",
                        "INSERT INTO " + name + " SELECT id + " + higher + ", note, ",
                        " FROM " + name + " WHERE id < " + to)));
    }

    List<String> delete(int from, int to) {
        lines.removeIf(line -> line.id() >= from && line.id() < to);
        return List.of("DELETE FROM " + name + " WHERE id >= " + from + " AND id < " + to);
    }

    /** The first difference in each column, if there is any. */
    List<String> differences(Database database, Sql session, String schema) {
        List<List<@Nullable String>> rows = session.rows(columns()
                .mapToObj(column -> specimens.get(column).reading().expression(database, "c" + column))
                .collect(joining(
                        ", ",
                        "SELECT concat(id, '.', note), ",
                        " FROM " + schema + "." + name + " ORDER BY id, note")));
        lines.sort(Comparator.comparingInt(Line::id).thenComparingInt(Line::note));
        List<String> wanted =
                lines.stream().map(line -> line.id() + "." + line.note()).toList();
        List<String> found = rows.stream().map(row -> row.get(0)).toList();
        if (!found.equals(wanted)) {
            return List.of(name + " has the rows " + found + ", not " + wanted);
        }
        return columns()
                .mapToObj(column -> difference(rows, column))
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<String> difference(List<List<@Nullable String>> rows, int column) {
        Specimen specimen = specimens.get(column);
        for (int row = 0; row < rows.size(); row++) {
            String shown = rows.get(row).get(column + 1);
            String found = shown == null ? null : specimen.reading().normal().apply(shown);
            String wanted = lines.get(row).values().get(column).text();
            if (!Objects.equals(found, wanted)) {
                return Optional.of("%s.c%d, %.50s, row %d: <%.200s>, not <%.200s>"
                        .formatted(
                                name,
                                column,
                                specimen.declaration(),
                                lines.get(row).id(),
                                found,
                                wanted));
            }
        }
        return Optional.empty();
    }

    private IntStream columns() {
        return IntStream.range(0, specimens.size());
    }
}
