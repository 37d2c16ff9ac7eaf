package dev.tailrace.postgres.schemas;

import dev.tailrace.postgres.prepare.Declarations;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.Evolution.Proof;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableDefinition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The changes between two eras of a table, and how much of them is proven. */
final class Verdict {
    private final Era was;
    private final Era now;
    private final Era today;
    private final Storage storage;
    private final List<TableChange> changes = new ArrayList<>();
    private Proof proof = Proof.EXACT;
    private String why = "";

    /** {@code now} lies between the two others, or is today. */
    Verdict(Era was, Era now, Era today, Storage storage) throws SQLException {
        this.was = was;
        this.now = now;
        this.today = today;
        this.storage = storage;
        for (int place = 0; place < now.pedigree().places().size(); place++) {
            judgeColumn(place);
            judgeGenerated(place);
        }
        if (!was.key().equals(now.key())) {
            changes.add(new TableChange.Rekeyed());
            if (!now.key().isEmpty() && !now.key().equals(today.key())) {
                weaken(Proof.NONE, "The table's key has changed again since.");
            }
        }
    }

    /** The first reason for the weakest proof is the one that is told. */
    void weaken(Proof most, String reason) {
        if (most.compareTo(proof) > 0) {
            proof = most;
            why = reason;
        }
    }

    Evolution.Reshaped on(TableDefinition definition) {
        return new Evolution.Reshaped(new Reshape(was.layout(), definition, List.copyOf(changes)), proof, why);
    }

    private void judgeColumn(int place) throws SQLException {
        Column before = was.columns().get(place);
        Column after = now.columns().get(place);
        if (after == null) {
            if (before != null) {
                changes.add(new TableChange.Dropped(before.name()));
            }
        } else if (before == null) {
            changes.add(new TableChange.Added(after.name(), fill(place, after)));
        } else {
            rename(before.name(), after.name());
            if (!before.typeId().equals(after.typeId())) {
                retype(before, after);
            }
        }
    }

    /** A target computes these for itself, so one with another expression is simply another column. */
    private void judgeGenerated(int place) {
        String before = was.generated().get(place);
        String after = now.generated().get(place);
        if (before != null
                && after != null
                && was.pedigree().at(place).equals(now.pedigree().at(place))) {
            rename(before, after);
            return;
        }
        if (before != null) {
            changes.add(new TableChange.Dropped(before));
        }
        if (after != null) {
            changes.add(new TableChange.Added(after, null));
        }
    }

    private void rename(String from, String to) {
        if (!from.equals(to)) {
            changes.add(new TableChange.Renamed(from, to));
        }
    }

    private void retype(Column before, Column after) {
        changes.add(new TableChange.Retyped(after.name()));
        if (!Declarations.fits(before.declaration(), after.declaration())) {
            weaken(Proof.NONE, "Column " + after.name() + " got a type that may not hold its values.");
        } else if (storage.isRewritten()) {
            weaken(
                    Proof.COLUMNS_ONLY,
                    "The table was rewritten, and the log does not say whether a USING clause changed the values of column "
                            + after.name() + ".");
        }
    }

    private @Nullable String fill(int place, Column added) throws SQLException {
        Column current = today.columns().get(place);
        String lost;
        if (was.generated().containsKey(place)) {
            lost = "it used to be generated";
        } else if (current == null) {
            lost = "it has been dropped since";
        } else if (!current.typeId().equals(added.typeId())
                && (current.type() != added.type() || added.type() == LogicalType.NATIVE)) {
            lost = "it has been given another type since";
        } else {
            Optional<Storage.Fill> fill = storage.fill(current);
            if (fill.isPresent()) {
                return fill.get().hex();
            }
            lost = "the table was rewritten, as a default that is not a constant does";
        }
        weaken(
                Proof.COLUMNS_ONLY,
                "What the old rows took in column " + added.name() + " is not known, because " + lost + ".");
        return null;
    }
}
