package dev.tailrace.console.tables;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePattern;
import dev.tailrace.api.tables.TablePatterns;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.parts.TickModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** The tables of a source, and those that are chosen. A search changes what is shown and never what is chosen. */
public final class TableChoiceModel {
    final RowsModel<TableSummary> rows =
            new RowsModel<>(TableSummary::table, table -> table.table().toString());

    final TickModel<TableName> ticks = new TickModel<>();
    public final ObjectProperty<Set<TableName>> chosen = ticks.ticked;

    final ObjectProperty<List<TableSummary>> all = new SimpleObjectProperty<>(List.of());

    /** Keeps what was chosen, as far as it is still there and usable. */
    public void show(List<TableSummary> tables) {
        Set<TableName> before = chosen.get();
        all.set(tables);
        rows.show(tables);
        chosen.set(usable(tables).filter(before::contains).collect(Collectors.toSet()));
    }

    void choose(List<TableSummary> tables, boolean wanted) {
        ticks.tick(usable(tables).toList(), wanted);
    }

    /** Chooses them all, unless all are chosen. */
    void toggle(List<TableSummary> tables) {
        ticks.toggle(usable(tables).toList());
    }

    /**
     * A schema that is chosen whole is one pattern.
     *
     * @param open whether tables to come should match too. A schema that is chosen in part is then its pattern less the others
     */
    public List<String> patterns(boolean open) {
        List<String> patterns = new ArrayList<>();
        all.get().stream()
                .map(TableSummary::table)
                .collect(Collectors.groupingBy(
                        TableName::schema, TreeMap::new, Collectors.partitioningBy(chosen.get()::contains)))
                .forEach((schema, byChoice) -> {
                    List<TableName> taken = requireNonNull(byChoice.get(true));
                    List<TableName> others = requireNonNull(byChoice.get(false));
                    if (others.isEmpty() || (open && !taken.isEmpty())) {
                        patterns.add(TablePattern.allOf(schema));
                        others.forEach(table -> patterns.add(TablePatterns.excluding(table)));
                    } else {
                        taken.forEach(table -> patterns.add(TablePattern.naming(table)));
                    }
                });
        return patterns;
    }

    private static Stream<TableName> usable(List<TableSummary> tables) {
        return tables.stream().filter(table -> table.refusal() == null).map(TableSummary::table);
    }
}
