package dev.tailrace.sqlserver.tables;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A table as the server has it today.
 *
 * @param columns by id, computed ones too
 * @param indexes the unique ones that cover every row, the primary key first
 * @param partitions the ids of those that hold its rows
 */
public record Table(
        int id,
        TableName name,
        Set<Trait> traits,
        List<TableColumn> columns,
        List<Index> indexes,
        List<Long> partitions,
        long rows) {
    public static final String ENGINE = "sqlserver";

    public enum Trait {
        UNREADABLE,
        /** By a security policy. */
        FILTERED,
        IN_MEMORY,
        FILE_TABLE,
        HISTORY,
        COMPRESSED,
        COLUMNSTORE,
        /** By change data capture. */
        TRACKED,
        /** By transactional replication. */
        PUBLISHED
    }

    /** {@code columns} are ids, in the index's order. */
    public record Index(String name, boolean primary, List<Integer> columns) {}

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Those whose values travel. */
    public List<TableColumn> stored() {
        return columns.stream().filter(column -> column.expression() == null).toList();
    }

    public Optional<TableColumn> column(int columnId) {
        return columns.stream().filter(column -> column.id() == columnId).findFirst();
    }

    /** In its index's order: the primary key, or else the first unique index whose columns are stored and take no NULL. Empty with neither. */
    public List<TableColumn> key() {
        return indexes.stream()
                .map(this::columnsOf)
                .filter(key -> key.stream()
                        .allMatch(column -> column.expression() == null && !column.is(TableColumn.Trait.NULLABLE)))
                .findFirst()
                .orElse(List.of());
    }

    public TableLayout layout() {
        return layout(stored());
    }

    /** With the columns that it had at another time. It has a key if they include today's. */
    public TableLayout layout(List<TableColumn> then) {
        List<Integer> ids = then.stream().map(TableColumn::id).toList();
        List<Integer> key =
                key().stream().map(column -> ids.indexOf(column.id())).sorted().toList();
        return new TableLayout(
                name,
                Integer.toString(id),
                then.stream().map(TableColumn::logical).toList(),
                key.contains(-1) ? List.of() : key,
                columns.stream()
                        .filter(column -> column.expression() != null)
                        .map(TableColumn::name)
                        .toList());
    }

    /** A unique index takes NULL only once, so a copy whose own takes it any number of times will do. */
    public TableDefinition definition(TableLayout layout, List<TableDefinition.Prerequisite> prerequisites) {
        List<TableDefinition.UniqueKey> keys = indexes.stream()
                .filter(index -> columnsOf(index).stream().allMatch(column -> column.expression() == null))
                .map(index -> new TableDefinition.UniqueKey(
                        index.name(),
                        columnsOf(index).stream().map(TableColumn::name).toList(),
                        index.primary(),
                        false,
                        true))
                .toList();
        return new TableDefinition(
                ENGINE, layout, columns.stream().map(TableColumn::attribute).toList(), keys, List.of(), prerequisites);
    }

    private List<TableColumn> columnsOf(Index index) {
        return index.columns().stream()
                .flatMap(columnId -> column(columnId).stream())
                .toList();
    }
}
