package dev.tailrace.engine.compare;

import dev.tailrace.engine.TextRows;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A small table, and random changes to it as a log gives them: keys move, return and collide over time, and updates leave out
 * values that they did not change.
 */
final class Churn {
    static final TableLayout KEYED = TextRows.layout("item", true, "id", "name", "note");
    static final TableLayout KEYLESS = TextRows.layout("entry", false, "id", "name", "note");
    static final int KEYS = 12;

    private static final List<String> VALUES = Arrays.asList(null, "", " ", "a", "a ", "A", "b");

    final List<List<String>> before;
    final List<List<String>> after = new ArrayList<>();

    private final SplittableRandom random;
    private final boolean keyed;
    private final List<Consumer<Changes>> log = new ArrayList<>();

    Churn(TableLayout layout, SplittableRandom random) {
        this.random = random;
        keyed = layout.hasKey();
        IntStream.range(0, KEYS).forEach(each -> insert());
        before = List.copyOf(after);
        log.clear();
        for (int changes = random.nextInt(30); changes > 0; changes--) {
            switch (after.isEmpty() ? 0 : random.nextInt(4)) {
                case 0 -> insert();
                case 1 -> delete();
                default -> update();
            }
        }
    }

    void replay(Changes changes) {
        log.forEach(change -> change.accept(changes));
    }

    private void insert() {
        List<String> row = Arrays.asList(key(), value(), value());
        if (!isTaken(row.get(0))) {
            after.add(row);
            log.add(changes -> changes.insert(TextRows.row(row)));
        }
    }

    private void delete() {
        List<String> old = after.remove(random.nextInt(after.size()));
        log.add(changes -> changes.delete(identity(old)));
    }

    private void update() {
        List<String> old = after.remove(random.nextInt(after.size()));
        String moved = key();
        List<String> row = new ArrayList<>(old);
        row.set(0, random.nextBoolean() || isTaken(moved) ? old.get(0) : moved);
        List<String> logged = new ArrayList<>(row);
        for (int column = 1; column < row.size(); column++) {
            boolean unchanged = random.nextBoolean();
            row.set(column, unchanged ? old.get(column) : value());
            logged.set(column, unchanged ? TextRows.ABSENT : row.get(column));
        }
        after.add(row);
        log.add(changes ->
                changes.update(keyed && row.get(0).equals(old.get(0)) ? null : identity(old), TextRows.row(logged)));
    }

    private Row identity(List<String> row) {
        return keyed ? TextRows.row(row.get(0), TextRows.ABSENT, TextRows.ABSENT) : TextRows.row(row);
    }

    private boolean isTaken(String key) {
        return keyed && after.stream().anyMatch(row -> row.get(0).equals(key));
    }

    private String key() {
        return Integer.toString(random.nextInt(keyed ? KEYS : 2));
    }

    private String value() {
        return VALUES.get(random.nextInt(keyed ? VALUES.size() : 2));
    }
}
