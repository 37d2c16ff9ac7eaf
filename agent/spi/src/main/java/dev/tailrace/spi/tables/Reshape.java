package dev.tailrace.spi.tables;

import java.util.List;

/**
 * What makes a table of one layout into one of another. The changes happen at once, so two columns may trade names, and a name
 * that one gives up may be taken by another.
 *
 * @param now its layout is whole. Its attributes and prerequisites cover at least the columns that are added or retyped, and its
 *     unique keys count only when it is rekeyed
 */
public record Reshape(TableLayout was, TableDefinition now, List<TableChange> changes) {}
