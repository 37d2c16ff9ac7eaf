package dev.tailrace.engine.simulation.databases;

import dev.tailrace.api.tables.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All that a target holds. A transaction changes a copy, which takes its place at the commit. */
public final class Stock {
    private final Map<TableName, List<Tuple>> tables = new TreeMap<>();
    private final Map<String, Book> books = new TreeMap<>();

    Stock copy() {
        Stock copy = new Stock();
        tables.forEach((name, rows) -> copy.tables.put(name, new ArrayList<>(rows)));
        books.forEach((pipeline, book) -> copy.books.put(pipeline, book.copy()));
        return copy;
    }

    List<Tuple> rows(TableName table) {
        return tables.computeIfAbsent(table, any -> new ArrayList<>());
    }

    Book book(String pipelineId) {
        return books.computeIfAbsent(pipelineId, any -> new Book());
    }
}
