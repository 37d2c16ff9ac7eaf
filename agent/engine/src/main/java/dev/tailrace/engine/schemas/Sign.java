package dev.tailrace.engine.schemas;

import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;

/** What shows that a table is no longer as its record has it. */
public sealed interface Sign {
    /**
     * A row has this layout, or the catalog does.
     *
     * @param lineage empty for a row
     */
    record Layout(TableLayout layout, String lineage) implements Sign {
        static Layout of(TableDefinition table) {
            return new Layout(table.layout(), table.lineage());
        }
    }

    /** The log has a statement about it. */
    record Account(String account) implements Sign {}
}
