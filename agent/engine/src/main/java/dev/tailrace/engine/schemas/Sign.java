package dev.tailrace.engine.schemas;

import dev.tailrace.spi.tables.TableLayout;

/** What shows that a table is no longer as its record has it. */
public sealed interface Sign {
    /** A row has this layout, or the catalog does. */
    record Layout(TableLayout layout) implements Sign {}

    /** The log has a statement about it. */
    record Account(String account) implements Sign {}
}
