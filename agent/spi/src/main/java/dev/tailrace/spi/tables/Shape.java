package dev.tailrace.spi.tables;

import java.util.List;

/**
 * A source table as one target last knew it.
 *
 * @param required the columns that take no NULL on the source
 * @param lineage from the table's {@link TableDefinition}
 */
public record Shape(TableLayout layout, List<String> required, String lineage) {
    public static Shape of(TableDefinition table) {
        List<String> required = table.attributes().stream()
                .filter(column -> !column.nullable())
                .map(TableDefinition.Attribute::name)
                .toList();
        return new Shape(table.layout(), required, table.lineage());
    }

    /** Whether a table that is made for this shape takes the rows of one with that definition. */
    public boolean takes(TableDefinition table) {
        return layout.equals(table.layout()) && of(table).required.containsAll(required);
    }
}
