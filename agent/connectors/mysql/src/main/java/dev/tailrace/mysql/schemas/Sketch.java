package dev.tailrace.mysql.schemas;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.catalog.Lineage;
import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.types.Supply;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A table as it is at one place in the log.
 *
 * @param collation its default; empty when that is not known
 * @param slots all of its columns, in order
 * @param key the names of those in the primary key
 */
record Sketch(TableName name, String id, String collation, List<Slot> slots, Set<String> key) {
    static Sketch of(Shape shape) {
        TableLayout layout = shape.layout();
        Lineage lineage = Lineage.parse(shape.lineage());
        List<Slot> slots = new ArrayList<>();
        Iterator<String> virtual = layout.generated().iterator();
        for (Column column : layout.columns()) {
            while (virtual.hasNext() && slots.size() < Integer.parseInt(column.typeId())) {
                slots.add(virtual(virtual.next(), lineage));
            }
            Lineage.Traits traits = lineage.columns().get(column.name());
            String charset = MysqlType.of(column).charset();
            boolean inherits =
                    charset != null && Collations.canonical(charset).equals(Codings.charsetOf(lineage.collation()));
            slots.add(new Slot(
                    column.name(),
                    column.declaration(),
                    traits != null ? traits.collation() : inherits ? lineage.collation() : "",
                    !shape.required().contains(column.name()),
                    traits == null || traits.supply() == Supply.VIRTUAL ? Supply.WRITTEN : traits.supply()));
        }
        virtual.forEachRemaining(name -> slots.add(virtual(name, lineage)));
        Set<String> key = layout.key().stream()
                .map(index -> layout.columns().get(index).name())
                .collect(Collectors.toSet());
        return new Sketch(layout.name(), layout.id(), lineage.collation(), slots, key);
    }

    /** One of which only the layout is known. */
    static Sketch of(TableLayout layout) {
        return of(new Shape(layout, List.of(), ""));
    }

    Optional<Slot> slot(String column) {
        return slots.stream().filter(slot -> slot.isNamed(column)).findFirst();
    }

    TableLayout layout() {
        List<Column> columns = new ArrayList<>();
        List<Integer> keyed = new ArrayList<>();
        List<String> virtual = new ArrayList<>();
        for (int position = 0; position < slots.size(); position++) {
            Slot slot = slots.get(position);
            if (!slot.travels()) {
                virtual.add(slot.name());
                continue;
            }
            if (key.contains(slot.name())) {
                keyed.add(columns.size());
            }
            columns.add(new Column(slot.name(), slot.type().logical(), slot.declaration(), Integer.toString(position)));
        }
        return new TableLayout(name, id, columns, keyed, virtual);
    }

    Lineage lineage() {
        Map<String, Lineage.Traits> columns = new HashMap<>();
        for (Slot slot : slots) {
            columns.put(
                    slot.name(),
                    new Lineage.Traits(slot.supply(), slot.collation(), slot.travels() ? "" : slot.declaration()));
        }
        return new Lineage(collation, columns);
    }

    private static Slot virtual(String name, Lineage lineage) {
        Lineage.Traits traits = lineage.columns().getOrDefault(name, new Lineage.Traits(Supply.VIRTUAL, "", ""));
        return new Slot(name, traits.declaration(), traits.collation(), true, Supply.VIRTUAL);
    }
}
