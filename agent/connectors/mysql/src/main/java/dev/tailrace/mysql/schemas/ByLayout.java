package dev.tailrace.mysql.schemas;

import dev.tailrace.mysql.catalog.Present;
import dev.tailrace.mysql.types.Layouts;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.Evolution.Proof;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Optional;

/** Judges a layout that no statement led to. Columns are matched by name, which proves nothing of their values. */
final class ByLayout {
    private static final String UNSEEN = " with no ALTER TABLE in the binlog.";

    private final Sketch was;
    private final Sketch bare;
    private final Present present;

    private ByLayout(Sketch was, Sketch bare, Present present) {
        this.was = was;
        this.bare = bare;
        this.present = present;
    }

    static Evolution.Reshaped explain(Shape was, TableLayout now, Present present) {
        return new ByLayout(Sketch.of(was), Sketch.of(now), present).explain(was.layout(), now);
    }

    private Evolution.Reshaped explain(TableLayout from, TableLayout to) {
        Optional<Sketch> today = Layouts.alike(from, to)
                ? Optional.empty()
                : present.table(to.name()).map(table -> Sketch.of(Shape.of(table)));
        List<Descent> columns =
                bare.slots().stream().map(slot -> descent(slot, today)).toList();
        Sketch now = new Sketch(
                bare.name(),
                bare.id(),
                today.map(Sketch::collation).orElse(was.collation()),
                columns.stream().map(Descent::now).toList(),
                bare.key());
        Verdict verdict = new Verdict(was, now, columns, present);
        List<String> before = names(was);
        List<String> after = names(now);
        List<String> gone =
                before.stream().filter(name -> bare.slot(name).isEmpty()).toList();
        List<String> come =
                after.stream().filter(name -> was.slot(name).isEmpty()).toList();
        if (!gone.isEmpty() && !come.isEmpty()) {
            verdict.weaken(
                    Proof.NONE,
                    "Column " + gone.get(0) + " went and column " + come.get(0) + " came" + UNSEEN
                            + " That may have been a rename.");
        } else if (!before.equals(after)) {
            verdict.weaken(Proof.COLUMNS_ONLY, "Columns came, went or moved" + UNSEEN);
        }
        verdict.list(column -> new TableChange.Added(column.now().name(), null), (old, column) -> {
            Slot slot = column.now();
            if (old.type().isAlike(slot.type())) {
                return false;
            }
            verdict.weaken(
                    Widening.keeps(old.type(), slot.type(), false) ? Proof.COLUMNS_ONLY : Proof.NONE,
                    "Column " + slot.name() + " got another type" + UNSEEN);
            return true;
        });
        return verdict.reshaped(from, to);
    }

    /** What the layout does not say of a column is as it was, or else as the catalog has it, or else allows the most. */
    private Descent descent(Slot slot, Optional<Sketch> today) {
        Slot old = was.slot(slot.name()).or(() -> renamed(slot)).orElse(null);
        Optional<Slot> current = today.flatMap(table -> table.slot(slot.name())).filter(other -> isAlike(other, slot));
        Slot known = Optional.ofNullable(old)
                .filter(other -> isAlike(other, slot))
                .or(() -> current)
                .orElse(slot);
        boolean nullable =
                (old != null && old.nullable()) || current.map(Slot::nullable).orElse(old == null);
        return new Descent(
                old,
                new Slot(
                        slot.name(),
                        slot.travels() ? slot.declaration() : known.declaration(),
                        known.collation(),
                        nullable && !bare.key().contains(slot.name()),
                        known.supply()),
                null);
    }

    /** The best guess for a new name: a column of its type that is gone from its place. */
    private Optional<Slot> renamed(Slot slot) {
        int place = bare.slots().indexOf(slot);
        return Optional.of(place)
                .filter(index -> index < was.slots().size())
                .map(was.slots()::get)
                .filter(old -> slot.travels()
                        && isAlike(old, slot)
                        && bare.slot(old.name()).isEmpty());
    }

    private static boolean isAlike(Slot one, Slot other) {
        return one.travels() == other.travels() && (!one.travels() || one.type().isAlike(other.type()));
    }

    private static List<String> names(Sketch table) {
        return table.slots().stream().filter(Slot::travels).map(Slot::name).toList();
    }
}
