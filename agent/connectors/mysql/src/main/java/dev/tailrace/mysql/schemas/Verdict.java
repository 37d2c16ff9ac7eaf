package dev.tailrace.mysql.schemas;

import dev.tailrace.mysql.catalog.Definitions;
import dev.tailrace.mysql.catalog.Present;
import dev.tailrace.mysql.types.Layouts;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.types.Supply;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.Evolution.Proof;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** Lists the changes between two sketches, and keeps the weakest proof of any of them. */
final class Verdict {
    private final Sketch was;
    private final Sketch now;
    private final List<Descent> columns;
    private final Present present;
    private final List<TableChange> changes = new ArrayList<>();
    private Proof proof = Proof.EXACT;
    private String why = "";

    Verdict(Sketch was, Sketch now, List<Descent> columns, Present present) {
        this.was = was;
        this.now = now;
        this.columns = columns;
        this.present = present;
    }

    /** Of two reasons for one proof, the first is told. */
    void weaken(Proof to, String reason) {
        if (to.compareTo(proof) > 0) {
            proof = to;
            why = reason;
        }
    }

    /**
     * Lists the changes.
     *
     * @param added what a new column that travels comes to
     * @param kept judges what became of the values of an old one that travels, and says whether a copy of it must be retyped
     */
    void list(Function<Descent, TableChange.Added> added, BiPredicate<Slot, Descent> kept) {
        Set<Slot> survivors = new HashSet<>();
        columns.forEach(column -> survivors.add(column.was()));
        was.slots().stream()
                .filter(slot -> !survivors.contains(slot))
                .forEach(slot -> changes.add(new TableChange.Dropped(slot.name())));
        Set<String> key = new HashSet<>();
        for (Descent column : columns) {
            Slot old = column.was();
            Slot slot = column.now();
            if (old == null) {
                add(column, added);
                continue;
            }
            if (!old.name().equals(slot.name())) {
                changes.add(new TableChange.Renamed(old.name(), slot.name()));
            }
            if (was.key().contains(old.name())) {
                key.add(slot.name());
            }
            if ((old.travels() && slot.travels()) ? kept.test(old, column) : isComputedAnew(old, column)) {
                changes.add(new TableChange.Retyped(slot.name()));
            }
            if (!old.nullable() && slot.nullable() && slot.travels()) {
                changes.add(new TableChange.Loosened(slot.name()));
            }
        }
        if (key.size() != was.key().size() || !key.equals(now.key())) {
            changes.add(new TableChange.Rekeyed());
            weaken(Proof.NONE, "The primary key changed.");
        }
    }

    /** The layouts are given, since a sketch may spell them otherwise. */
    Evolution.Reshaped reshaped(TableLayout from, TableLayout to) {
        Map<String, String> expressions = new HashMap<>();
        if (!changes.isEmpty()
                && now.slots().stream().anyMatch(slot -> slot.supply().isGenerated())) {
            present.table(now.name())
                    .ifPresent(table -> table.attributes().stream()
                            .filter(attribute -> attribute.expression() != null)
                            .forEach(attribute -> expressions.put(attribute.name(), attribute.expression())));
        }
        List<String> key =
                to.key().stream().map(index -> to.columns().get(index).name()).toList();
        TableDefinition definition = new TableDefinition(
                Definitions.ENGINE,
                to,
                columns.stream().map(column -> attribute(column, expressions)).toList(),
                key.isEmpty() ? List.of() : List.of(new TableDefinition.UniqueKey("PRIMARY", key, true, false, true)),
                List.of(),
                List.of(),
                now.lineage().text());
        return new Evolution.Reshaped(new Reshape(from, definition, List.copyOf(changes)), proof, why);
    }

    /**
     * A statement's expression is never passed on as SQL, and the catalog's is sure to fit only while the table is as it was made
     * here. Otherwise a copy goes without the virtual column.
     */
    private void add(Descent column, Function<Descent, TableChange.Added> added) {
        if (column.now().travels()) {
            changes.add(added.apply(column));
        } else if (present.table(now.name())
                .filter(table -> Layouts.alike(table.layout(), now.layout()))
                .isPresent()) {
            changes.add(new TableChange.Added(column.now().name(), null));
        }
    }

    private boolean isComputedAnew(Slot old, Descent column) {
        boolean anew = old.travels() != column.now().travels() || column.definition() != null;
        if (anew) {
            weaken(Proof.NONE, "The generated column " + column.now().name() + " was defined anew.");
        }
        return anew;
    }

    /** A new stored column is a plain one to a copy, and a new number has no index there unless it is the key. */
    private TableDefinition.Attribute attribute(Descent column, Map<String, String> expressions) {
        Slot slot = column.now();
        boolean suppliedBefore = column.was() != null && column.was().supply() == slot.supply();
        return new TableDefinition.Attribute(
                slot.name(),
                slot.declaration(),
                MysqlType.parse(slot.declaration()).map(MysqlType::extent).orElse(Extent.ANY),
                slot.nullable(),
                slot.collation().isEmpty() ? null : slot.collation(),
                !slot.travels() || (slot.supply() == Supply.STORED && suppliedBefore)
                        ? expressions.get(slot.name())
                        : null,
                !slot.travels(),
                slot.supply() == Supply.NUMBERED && (suppliedBefore || now.key().equals(Set.of(slot.name()))));
    }
}
