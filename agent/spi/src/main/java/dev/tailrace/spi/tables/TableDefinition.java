package dev.tailrace.spi.tables;

import dev.tailrace.api.tables.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that it takes to create a table's copy, or to judge one that exists. Text in the source's dialect is of use only
 * to a target of the same {@code engine}.
 *
 * @param attributes every column in the table's order, generated ones included
 * @param parents the tables that it inherits from
 * @param prerequisites each after those that it needs itself
 * @param lineage what the source needs in order to tell later which column became which, in its own versioned terms
 */
public record TableDefinition(
        String engine,
        TableLayout layout,
        List<Attribute> attributes,
        List<UniqueKey> uniqueKeys,
        List<TableName> parents,
        List<Prerequisite> prerequisites,
        String lineage) {

    public TableDefinition(
            String engine,
            TableLayout layout,
            List<Attribute> attributes,
            List<UniqueKey> uniqueKeys,
            List<TableName> parents,
            List<Prerequisite> prerequisites) {
        this(engine, layout, attributes, uniqueKeys, parents, prerequisites, "");
    }

    /**
     * A column as DDL has it.
     *
     * @param extent what it can hold of its logical type, for a target of another engine
     * @param collation absent when it is the type's default
     * @param expression what a generated column computes
     * @param virtual whether it computes that when it is read, and stores nothing
     * @param identity whether the source numbers it by itself
     */
    public record Attribute(
            String name,
            String declaration,
            Extent extent,
            boolean nullable,
            @Nullable String collation,
            @Nullable String expression,
            boolean virtual,
            boolean identity) {}

    /** A primary key or a unique constraint, over plain columns. */
    public record UniqueKey(
            String name, List<String> columns, boolean primary, boolean deferrable, boolean nullsDistinct) {}

    /**
     * A type, a collation, an extension or the like that a column needs.
     *
     * @param shape what must be equal on the target for values to mean the same there
     * @param statements what creates it
     */
    public record Prerequisite(String kind, String schema, String name, String shape, List<String> statements) {}
}
