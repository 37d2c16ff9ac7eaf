package dev.tailrace.sqlserver.standin.tds;

import java.util.Arrays;
import java.util.List;

/** What came of one statement. The types of its columns are those of their values. */
public record Answer(int columns, List<? extends List<?>> rows, long count) {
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
