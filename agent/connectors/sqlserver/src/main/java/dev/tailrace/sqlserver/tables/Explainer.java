package dev.tailrace.sqlserver.tables;

import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says how a table came from one layout to another. Columns are told apart by their ids, so only their values can be in doubt. */
public final class Explainer {
    /** What the rows that were there hold in an added column. */
    public interface Fills {
        /** Empty when that is not known. */
        Optional<TableChange.Added> of(TableColumn column) throws SQLException;
    }

    private static final List<String> INTEGERS = List.of("tinyint", "smallint", "int", "bigint");
    private static final Pattern VARYING = Pattern.compile("(n?varchar|varbinary)\\((\\d+|max)\\)");

    private final List<TableChange> changes = new ArrayList<>();
    private Evolution.Proof proof = Evolution.Proof.EXACT;
    private String why = "";

    private Explainer() {}

    /** {@code today} is the table as it is now, which may be later than {@code now}. */
    public static Evolution explain(
            Shape was, TableLayout now, Table today, List<TableDefinition.Prerequisite> prerequisites, Fills fills)
            throws SQLException {
        Explainer explainer = new Explainer();
        Map<Integer, Column> before = new LinkedHashMap<>();
        was.layout().columns().forEach(column -> before.put(TableColumn.idOf(column), column));
        List<TableDefinition.Attribute> attributes = new ArrayList<>();
        for (Column column : now.columns()) {
            Optional<TableColumn> current = today.column(TableColumn.idOf(column))
                    .filter(found -> found.type().declaration().equals(column.declaration()));
            attributes.add(attribute(column, current));
            Column earlier = before.remove(TableColumn.idOf(column));
            if (earlier == null) {
                explainer.added(column, current.isEmpty() ? Optional.empty() : fills.of(current.get()));
            } else {
                explainer.kept(
                        earlier,
                        column,
                        was.required().contains(earlier.name())
                                && attributes.get(attributes.size() - 1).nullable());
            }
        }
        before.values().forEach(column -> explainer.changes.add(new TableChange.Dropped(column.name())));
        if (!keyIds(was.layout()).equals(keyIds(now))) {
            explainer.changes.add(new TableChange.Rekeyed());
            explainer.doubt(Evolution.Proof.NONE, "Other columns identify a row now.");
        }
        TableDefinition definition = new TableDefinition(
                Table.ENGINE,
                now,
                attributes,
                today.definition(now, prerequisites).uniqueKeys(),
                List.of(),
                prerequisites);
        return new Evolution.Reshaped(
                new Reshape(was.layout(), definition, explainer.changes), explainer.proof, explainer.why);
    }

    private void added(Column column, Optional<TableChange.Added> known) {
        changes.add(new TableChange.Added(
                column.name(), known.map(TableChange.Added::fill).orElse(null)));
        if (known.isEmpty()) {
            doubt(
                    Evolution.Proof.COLUMNS_ONLY,
                    "The values that column " + column.name() + " had before its changes were captured are not known.");
        }
    }

    private void kept(Column was, Column now, boolean loosened) {
        if (!was.name().equals(now.name())) {
            changes.add(new TableChange.Renamed(was.name(), now.name()));
        }
        if (!was.declaration().equals(now.declaration()) || !was.typeId().equals(now.typeId())) {
            changes.add(new TableChange.Retyped(now.name()));
            if (!was.typeId().equals(now.typeId()) || !widens(was.declaration(), now.declaration())) {
                doubt(
                        Evolution.Proof.COLUMNS_ONLY,
                        "The server converted the values of column " + now.name() + ", which may have changed them.");
            }
        }
        if (loosened) {
            changes.add(new TableChange.Loosened(now.name()));
        }
    }

    private void doubt(Evolution.Proof weaker, String reason) {
        if (weaker.compareTo(proof) > 0) {
            proof = weaker;
            why = reason;
        }
    }

    private static boolean widens(String was, String now) {
        Matcher before = VARYING.matcher(was);
        Matcher after = VARYING.matcher(now);
        if (before.matches() && after.matches()) {
            return before.group(1).equals(after.group(1)) && length(before) <= length(after);
        }
        return INTEGERS.contains(was) && INTEGERS.indexOf(was) < INTEGERS.indexOf(now);
    }

    private static int length(Matcher varying) {
        return varying.group(2).equals("max") ? Integer.MAX_VALUE : Integer.parseInt(varying.group(2));
    }

    private static TableDefinition.Attribute attribute(Column column, Optional<TableColumn> current) {
        return new TableDefinition.Attribute(
                column.name(),
                column.declaration(),
                current.map(found -> found.type().extent()).orElse(Extent.ANY),
                current.map(found -> found.is(TableColumn.Trait.NULLABLE)).orElse(true),
                current.map(TableColumn::collation).orElse(null),
                null,
                false,
                false);
    }

    private static List<Integer> keyIds(TableLayout layout) {
        return layout.key().stream()
                .map(index -> TableColumn.idOf(layout.columns().get(index)))
                .toList();
    }
}
