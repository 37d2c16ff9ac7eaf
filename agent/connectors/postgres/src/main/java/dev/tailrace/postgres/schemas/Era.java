package dev.tailrace.postgres.schemas;

import dev.tailrace.postgres.catalog.Pedigree;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table at one time, with each column at its place. */
record Era(TableLayout layout, Pedigree pedigree, Map<Integer, Column> columns, Map<Integer, String> generated) {
    static Era of(TableLayout layout, Pedigree pedigree) {
        return new Era(
                layout,
                pedigree,
                placed(pedigree.of(Pedigree.Kind.PLAIN), layout.columns()),
                placed(pedigree.of(Pedigree.Kind.GENERATED), layout.generated()));
    }

    /** As places. */
    Set<Integer> key() {
        List<Integer> places = List.copyOf(columns.keySet());
        return layout.key().stream().map(places::get).collect(Collectors.toSet());
    }

    private static <T> Map<Integer, T> placed(List<Integer> places, List<T> things) {
        Map<Integer, T> placed = new TreeMap<>();
        IntStream.range(0, places.size()).forEach(index -> placed.put(places.get(index), things.get(index)));
        return placed;
    }
}
