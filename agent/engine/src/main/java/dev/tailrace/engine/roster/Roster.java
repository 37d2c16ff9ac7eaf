package dev.tailrace.engine.roster;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.tables.TableLayout;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a pipeline's hold covers, by their names on the source.
 *
 * @param baseline what the hold is inspected against; null when that was lost
 * @param refusals why tables could not be enrolled at the last try
 */
public record Roster(
        Map<TableName, Watched> tables, @Nullable String baseline, Map<TableName, Fault> refusals) {
    public static Roster of(List<Watched> tables, @Nullable String baseline) {
        Map<TableName, Watched> byName = new LinkedHashMap<>();
        tables.forEach(table -> byName.put(table.layout().name(), table));
        return new Roster(byName, baseline, Map.of());
    }

    public @Nullable Watched table(TableName name) {
        return tables.get(name);
    }

    public List<TableLayout> layouts() {
        return tables.values().stream().map(Watched::layout).toList();
    }

    /** Whether the hold has taken a table up since the last order to copy it. */
    public boolean isEnrolled(TableName name, Orders orders) {
        Watched table = tables.get(name);
        return table != null && table.enrolled() >= orders.lastCopy(name);
    }

    /** With later layouts of some tables. */
    public Roster following(Collection<TableLayout> layouts) {
        if (layouts.isEmpty()) {
            return this;
        }
        Map<TableName, Watched> next = new LinkedHashMap<>(tables);
        layouts.forEach(layout -> next.computeIfPresent(layout.name(), (name, table) -> table.with(layout)));
        return new Roster(next, baseline, refusals);
    }

    /**
     * With what an inspection found. One with no baseline, as after every move to another agent, has seen nothing that casts doubt.
     *
     * @param clock makes stamps that differ from those of any other agent
     */
    public Roster after(LogHold.Inspection found, long clock) {
        if (found.doubts().isEmpty() && found.altered().isEmpty()) {
            return new Roster(tables, found.baseline(), refusals);
        }
        Map<TableName, Watched> next = new LinkedHashMap<>(tables);
        found.altered().forEach(altered -> next.computeIfPresent(altered, (name, table) -> table.altering(clock)));
        found.doubts().stream()
                .filter(doubt -> baseline != null || doubt.detached())
                .forEach(doubt -> next.computeIfPresent(
                        doubt.table(), (name, table) -> table.doubting(doubt.fault(), doubt.detached(), clock)));
        return new Roster(next, found.baseline(), refusals);
    }
}
