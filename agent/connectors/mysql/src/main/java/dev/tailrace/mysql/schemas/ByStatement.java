package dev.tailrace.mysql.schemas;

import static java.util.Objects.requireNonNull;

import dev.tailrace.mysql.catalog.Present;
import dev.tailrace.mysql.statements.Edit;
import dev.tailrace.mysql.statements.SessionState;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.types.Supply;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.Evolution.Proof;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;

/** Judges an {@code ALTER TABLE} by what it says. */
final class ByStatement {
    private final Sketch was;
    private final List<Edit> edits;
    private final SessionState session;
    private final Rewriting rewriting;
    private final Verdict verdict;

    private ByStatement(Sketch was, List<Edit> edits, SessionState session, Present present) {
        this.was = was;
        this.edits = edits;
        this.session = session;
        rewriting = new Rewriting(was, edits, session, present);
        verdict = new Verdict(was, rewriting.now(), rewriting.columns(), present);
    }

    static Evolution.Reshaped explain(Shape was, List<Edit> edits, SessionState session, Present present) {
        return new ByStatement(Sketch.of(was), edits, session, present).explain(was.layout());
    }

    private Evolution.Reshaped explain(TableLayout from) {
        if (!rewriting.isFollowed()) {
            verdict.weaken(
                    Proof.NONE,
                    "A part of the ALTER TABLE was not understood, or does not fit the table as it was known.");
        }
        verdict.list(this::added, this::kept);
        return verdict.reshaped(from, rewriting.now().layout());
    }

    private TableChange.Added added(Descent column) {
        Slot slot = column.now();
        if (was.slot(slot.name()).isPresent()
                && rewriting.columns().stream()
                        .noneMatch(other -> other.was() != null && other.was().isNamed(slot.name()))) {
            verdict.weaken(Proof.COLUMNS_ONLY, "Column " + slot.name() + " was dropped and added again.");
        }
        boolean overridden =
                edits.stream().anyMatch(edit -> edit instanceof Edit.SetDefault other && slot.isNamed(other.column()));
        return Fills.of(slot, requireNonNull(column.definition()).initial(), session)
                .filter(fill -> !overridden)
                .orElseGet(() -> {
                    verdict.weaken(
                            Proof.COLUMNS_ONLY,
                            "The statement does not say what the old rows took in column " + slot.name() + ".");
                    return new TableChange.Added(slot.name(), null);
                });
    }

    private boolean kept(Slot old, Descent column) {
        Slot slot = column.now();
        String name = "Column " + slot.name();
        if (column.definition() != null && (old.supply() == Supply.STORED || slot.supply() == Supply.STORED)) {
            verdict.weaken(Proof.NONE, "The generated column " + slot.name() + " was defined anew.");
            return true;
        }
        boolean strict = session.has(SessionState.STRICT);
        MysqlType type = slot.type();
        if (slot.supply() == Supply.NUMBERED && old.supply() != Supply.NUMBERED) {
            verdict.weaken(
                    Proof.COLUMNS_ONLY, name + " became AUTO_INCREMENT, which numbers the rows that had 0 or NULL.");
        } else if (old.nullable() && !slot.nullable() && (!strict || type.kind() == Kind.TIMESTAMP)) {
            verdict.weaken(Proof.COLUMNS_ONLY, name + " became NOT NULL in a way that replaces its NULLs.");
        }
        if (Widening.isSame(old, slot)) {
            return !old.collation().equals(slot.collation());
        }
        if (!Widening.keeps(old.type(), type, strict)) {
            verdict.weaken(Proof.NONE, name + " got a type that may not hold its values as they were.");
        } else if (old.type().kind() == Kind.CHAR && session.has(SessionState.PAD_CHAR_TO_FULL_LENGTH)) {
            verdict.weaken(Proof.COLUMNS_ONLY, name + " may have been filled with spaces.");
        } else if (type.logical() != LogicalType.TEXT
                && was.slots().stream().anyMatch(other -> other.supply() == Supply.STORED)) {
            verdict.weaken(
                    Proof.COLUMNS_ONLY,
                    name + " was widened, and a generated column may compute something else from it.");
        }
        return true;
    }
}
