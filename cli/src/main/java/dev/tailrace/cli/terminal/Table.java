package dev.tailrace.cli.terminal;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Columns that line up on a terminal. An empty cell shows a dash, so that every row has every field. */
public final class Table<T> {
    private record Column<T>(String heading, Function<T, @Nullable Object> cell, boolean alignedRight) {}

    private final List<Column<T>> columns = new ArrayList<>();

    public Table<T> text(String heading, Function<T, @Nullable Object> cell) {
        columns.add(new Column<>(heading, cell, false));
        return this;
    }

    public Table<T> figure(String heading, Function<T, @Nullable Object> cell) {
        columns.add(new Column<>(heading, cell, true));
        return this;
    }

    /** Prints it after an empty line, unless there is nothing to list. */
    public void section(Terminal terminal, List<T> items) {
        if (!items.isEmpty()) {
            terminal.result("");
            lines(items).forEach(terminal::result);
        }
    }

    public List<String> lines(List<T> items) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(columns.stream().map(Column::heading).toList());
        for (T item : items) {
            rows.add(columns.stream()
                    .map(column -> show(column.cell().apply(item)))
                    .toList());
        }
        int[] widths = new int[columns.size()];
        for (List<String> row : rows) {
            Arrays.setAll(widths, i -> Math.max(widths[i], Text.width(row.get(i))));
        }
        return rows.stream().map(row -> line(row, widths)).toList();
    }

    private String line(List<String> row, int[] widths) {
        StringJoiner line = new StringJoiner("  ");
        for (int i = 0; i < widths.length; i++) {
            String padding = " ".repeat(widths[i] - Text.width(row.get(i)));
            line.add(columns.get(i).alignedRight() ? padding + row.get(i) : row.get(i) + padding);
        }
        return line.toString().stripTrailing();
    }

    private static String show(@Nullable Object cell) {
        String text;
        if (cell instanceof Enum<?> constant) {
            text = Text.word(constant);
        } else if (cell instanceof Collection<?> several) {
            text = several.stream().map(String::valueOf).collect(joining(", "));
        } else {
            text = Objects.toString(cell, "");
        }
        return text.isEmpty() ? "-" : Text.escape(text);
    }
}
