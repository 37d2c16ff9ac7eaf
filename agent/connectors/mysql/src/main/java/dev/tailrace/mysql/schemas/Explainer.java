package dev.tailrace.mysql.schemas;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.catalog.Present;
import dev.tailrace.mysql.rows.MapLayouts;
import dev.tailrace.mysql.statements.Edit;
import dev.tailrace.mysql.statements.Effect;
import dev.tailrace.mysql.statements.LoggedStatement;
import dev.tailrace.mysql.types.Layouts;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.Evolution.Proof;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Says what became of a table. It is safe for use by many threads. */
public final class Explainer {
    private static final String COMPARE = "Compare the table and repair what differs, or resync it.";

    private final Present present;
    private final Set<TableName> swapped = ConcurrentHashMap.newKeySet();

    public Explainer(Present present) {
        this.present = present;
    }

    /**
     * Judges a stream's account.
     *
     * @throws FaultException when the table cannot be followed past it
     */
    public Evolution explain(Shape was, Account account) {
        TableName table = was.layout().name();
        if (account.fate() != null) {
            return replaced(table, account.fate(), "Table " + table + " " + account.how() + ".");
        }
        if (account.cascades()) {
            throw TableFault.TABLE_NOT_LOGGED.exception(
                    "Table " + table
                            + " got a foreign key that cascades, and this server does not log the rows that a cascade changes.",
                    "Make the foreign key restrict and resync the table, or remove the table from the pipeline.");
        }
        LoggedStatement statement = account.alteration();
        Evolution unlogged = new Evolution.Unlogged(TableFault.TABLE_CHANGED_UNLOGGED.fault(
                "Table " + table + " changed with no rows in the binlog: " + account.how() + ".", COMPARE));
        if (statement == null) {
            return unlogged;
        }
        List<Edit> edits = account.edits();
        if (edits.contains(new Edit.Version())) {
            throw TableFault.TABLE_STORAGE_UNSUPPORTED.exception(
                    "Table " + table + " became system-versioned.",
                    "End its versioning and resync the table, or remove the table from the pipeline.");
        }
        Evolution.Reshaped reshaped = ByStatement.explain(was, edits, statement.session(), present);
        return account.how().isEmpty() || reshaped.proof() != Proof.EXACT
                ? reshaped
                : new Evolution.Reshaped(reshaped.reshape(), Proof.COLUMNS_ONLY, "Besides, " + account.how() + ".");
    }

    /** Judges a layout that no account has led to. */
    public Evolution explain(Shape was, TableLayout now) {
        if (MapLayouts.isNameless(now) && !Layouts.alike(was.layout(), now)) {
            return new Evolution.Detached(PipelineFault.SCHEMA_CHANGED.fault(
                    "The binlog has other columns for " + now.name() + " than it was known by, and does not name them.",
                    "Resync the table. With binlog_row_metadata at FULL, the binlog names every column."));
        }
        return ByLayout.explain(was, now, present);
    }

    /** The tables that others have taken the place of since this was last asked. No statement tells of their columns. */
    public List<TableName> takeSwapped() {
        List<TableName> names = List.copyOf(swapped);
        names.forEach(swapped::remove);
        return names;
    }

    /** The binlog goes by names, so it carries the changes of a table that has taken one over. */
    private Evolution replaced(TableName table, Effect.Fate fate, String message) {
        return switch (fate) {
            case LEFT, DROPPED ->
                new Evolution.Detached(TableFault.TABLE_REPLACED.fault(
                        message, "Resync the table once one has that name, or remove it from the pipeline."));
            case HIDDEN ->
                throw TableFault.TABLE_REPLACED.exception(
                        message, "End that session, keep binlog_format at ROW in all others, and resync the table.");
            case TAKEN -> {
                if (present.offers(table)) {
                    swapped.add(table);
                }
                yield new Evolution.Unlogged(TableFault.TABLE_REPLACED.fault(message, COMPARE));
            }
        };
    }
}
