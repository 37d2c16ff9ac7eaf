package dev.tailrace.sqlserver.standin.tds;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What came of one statement. The types of its columns are those of their values. */
public record Answer(int columns, List<? extends List<?>> rows, long count, List<String> names) {
    /** Stands in a row for a NULL in a column of text or of bytes with this size, or -1 for {@code max}. */
    public record Sized(boolean text, int bytes) {}

    public Answer(int columns, List<? extends List<?>> rows, long count) {
        this(
                columns,
                rows,
                count,
                IntStream.range(0, columns).mapToObj(column -> "c" + column).toList());
    }

    public static Answer named(List<String> names, List<? extends List<?>> rows) {
        return new Answer(names.size(), rows, rows.size(), names);
    }

    public static final Answer DONE = changed(0);

    public static Answer changed(long rows) {
        return new Answer(0, List.of(), rows);
    }

    public static Answer row(Object... values) {
        return of(values.length, List.of(Arrays.asList(values)));
    }

    public static Answer of(int columns, List<? extends List<?>> rows) {
        return new Answer(columns, rows, rows.size());
    }
}
