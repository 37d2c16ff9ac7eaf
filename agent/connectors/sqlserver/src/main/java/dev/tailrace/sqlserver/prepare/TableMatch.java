package dev.tailrace.sqlserver.prepare;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.connectors.jdbc.WayBack;
import dev.tailrace.spi.tables.TableDefinition.Attribute;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetCatalog.Placement;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.conversions.Declarations;
import dev.tailrace.sqlserver.conversions.TypeChoice;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.tables.TableColumn;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Judges a table that exists against its source. It rests on no connection. */
final class TableMatch {
    private final Placement placement;
    private final TableLayout layout;
    private final TargetTable table;
    private final Collection<Check> problems;

    /** On the way back, the columns that refuse some of the source's values. */
    private final Set<String> narrower = new LinkedHashSet<>();

    TableMatch(Placement placement, TargetTable table, Collection<Check> problems) {
        this.placement = placement;
        this.table = table;
        this.problems = problems;
        layout = placement.source().layout();
    }

    /** {@code hasColumnKeys} is whether the connection can encrypt. */
    void judge(boolean hasColumnKeys) {
        TablePlan plan = new TablePlan(placement.source(), table.name());

        for (int index = 0; index < layout.columns().size(); index++) {
            try {
                Pairing pairing = Pairing.of(layout, index, table);
                pairing.requireKeys(hasColumnKeys, table.name());
                judge(pairing, plan.attribute(pairing.source().name()));
            } catch (FaultException e) {
                problems.add(Check.failed(subject(), e.fault()));
            }
        }
        WayBack.narrower(table.name(), narrower).ifPresent(problems::add);
        Set<TableColumn> filled = layout.columns().stream()
                .flatMap(column -> table.column(column.name()).stream())
                .collect(Collectors.toSet());
        table.columns().stream()
                .filter(column -> !filled.contains(column) && !fillsItself(column))
                .forEach(column ->
                        fail(named(column) + " takes no NULL and has no default, and the source does not fill it."));
        List<String> key = TablePlan.keyOf(layout);
        if (layout.hasKey() && table.keys().stream().noneMatch(index -> !index.filtered() && table.isOn(index, key))) {
            fail(
                    "Table " + table.name() + " has no unique index on " + String.join(", ", key)
                            + ", by which rows are found.",
                    "ALTER TABLE " + Sql.quote(table.name()) + " ADD UNIQUE (" + Sql.quote(key) + ")");
        }
        if (!table.meddlers().isEmpty()) {
            problems.add(Check.failed(
                    subject(),
                    table.interference(),
                    table.meddlers().stream()
                            .map(TargetTable.Meddler::statement)
                            .toArray(String[]::new)));
        }
    }

    private void judge(Pairing pairing, Attribute attribute) {
        TableColumn column = pairing.target();
        boolean refusesNull = attribute.nullable() && !column.is(TableColumn.Trait.NULLABLE);
        boolean isNarrower = pairing.conversion().isNarrowerThan(attribute.extent());
        if (placement.returning() && (refusesNull || isNarrower)) {
            narrower.add(column.name());
        }
        if (refusesNull && !placement.returning()) {
            fail(
                    named(column) + " takes no NULL, and " + placement.whyNull(attribute.name()) + ".",
                    "ALTER TABLE " + Sql.quote(table.name()) + " ALTER COLUMN " + Sql.quote(column.name()) + " "
                            + Declarations.written(column.type(), column.collation()) + " NULL");
        }
        if (isNarrower && !placement.returning()) {
            String message = named(column) + " is " + pairing.type().declaration()
                    + ", which is narrower than the source's " + attribute.declaration() + ".";
            // Where the source sets no limit that a type here has, any column is a choice of one.
            if (TypeChoice.of(pairing.source(), attribute) instanceof TypeChoice.Declared declared
                    && !declared.type().isLarge()) {
                fail(message);
            } else {
                warn(message, "Nothing, if its values fit: one that does not stops the pipeline.");
            }
        }
        String collation = column.collation();
        if (collation != null
                && layout.key().contains(pairing.index())
                && !collation.contains("_BIN")
                && !collation.equals(attribute.collation())) {
            warn(
                    named(column) + " is in the key and has the collation " + collation
                            + ", under which two of the source's keys may be equal.",
                    "Give it the collation " + TypeChoice.EXACT_COLLATION
                            + ", or the second of two such rows stops the pipeline.");
        }
    }

    private static boolean fillsItself(TableColumn column) {
        return column.is(TableColumn.Trait.NULLABLE)
                || column.is(TableColumn.Trait.DEFAULTED)
                || column.is(TableColumn.Trait.IDENTITY)
                || column.expression() != null
                || column.type().id() == ColumnType.ROWVERSION;
    }

    private void fail(String message, String... statements) {
        problems.add(Check.failed(subject(), TableFault.TARGET_TABLE_MISMATCH.fault(message), statements));
    }

    private void warn(String message, String remedy) {
        problems.add(Check.warning(subject(), TableFault.COLUMN_DOES_NOT_FIT.fault(message, remedy)));
    }

    private String named(TableColumn column) {
        return "Column " + column.name() + " of table " + table.name();
    }

    private String subject() {
        return "Table " + table.name();
    }
}
