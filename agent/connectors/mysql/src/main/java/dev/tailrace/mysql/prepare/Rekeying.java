package dev.tailrace.mysql.prepare;

import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.prepare.TargetTable.Index;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableDefinition.UniqueKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out which unique indexes a table loses and gains. Columns go by their new names, folded. */
final class Rekeying {
    private static final String PRIMARY = "PRIMARY";

    /** The indexes that stay. */
    final List<Index> kept = new ArrayList<>();

    final List<UniqueKey> added = new ArrayList<>();

    private final List<String> dropped = new ArrayList<>();
    private final Map<String, String> renames;

    /** An index goes with any of its columns. The server would keep the rest of it, which would refuse more than the source does. */
    Rekeying(List<Index> indexes, Set<String> droppedColumns, Map<String, String> renames) {
        this.renames = renames;
        for (Index index : indexes) {
            if (Collections.disjoint(index.columns(), droppedColumns)) {
                kept.add(new Index(index.name(), renamed(index.columns()), index.prefixed(), index.hashed()));
            } else if (!droppedColumns.containsAll(index.columns())) {
                dropped.add(index.name());
            }
        }
    }

    /**
     * Gives the table the source's keys. It keeps those that have a column of its own, or that a definition cannot describe.
     *
     * @param unfilled the new columns that hold NULL, and so cannot be in a primary key
     */
    void rekey(Reshape reshape, List<UniqueKey> keys, Set<String> unfilled) {
        Set<String> sent = folded(
                reshape.now().layout().columns().stream().map(Column::name).toList());
        Set<String> oldKey = Set.copyOf(renamed(SourceColumn.keyOf(reshape.was())));
        List<Index> ours = new ArrayList<>(kept.stream()
                .filter(index -> sent.containsAll(index.columns())
                        && (!index.prefixed() || folded(index.columns()).equals(oldKey)))
                .toList());
        boolean primaryTaken = kept.stream().anyMatch(index -> isPrimary(index) && !ours.contains(index));
        for (UniqueKey key : keys) {
            Set<String> columns = folded(key.columns());
            if (key.deferrable() || !sent.containsAll(columns)) {
                continue;
            }
            boolean primary = key.primary() && !primaryTaken && Collections.disjoint(columns, unfilled);
            if (!ours.removeIf(index ->
                    isPrimary(index) == primary && folded(index.columns()).equals(columns))) {
                added.add(new UniqueKey(key.name(), key.columns(), primary, false, true));
            }
        }
        kept.removeAll(ours);
        ours.forEach(index -> dropped.add(index.name()));
    }

    /** The columns of each index that holds them whole, and so is bound by the limit on a key's bytes. */
    List<List<String>> wholeKeys() {
        return Stream.concat(
                        kept.stream()
                                .filter(index -> !index.prefixed() && !index.hashed())
                                .map(Index::columns),
                        added.stream()
                                .map(key -> key.columns().stream()
                                        .map(TargetTable::fold)
                                        .distinct()
                                        .toList()))
                .toList();
    }

    boolean dropsAny() {
        return !dropped.isEmpty();
    }

    List<String> drops() {
        return dropped.stream()
                .map(name -> name.equals(PRIMARY) ? "DROP PRIMARY KEY" : "DROP INDEX " + Sql.quote(name))
                .toList();
    }

    /** The server names a key whose own name one of {@code shown}, the table's indexes and constraints, has. */
    List<String> additions(List<String> shown) {
        Set<String> taken = new HashSet<>(Set.of("", "primary"));
        added.stream()
                .map(UniqueKey::name)
                .filter(name -> !dropped.contains(name)
                        && shown.stream()
                                .anyMatch(line ->
                                        TargetTable.fold(line).contains("key " + Sql.quote(TargetTable.fold(name)))))
                .forEach(name -> taken.add(TargetTable.fold(name)));
        return added.stream().map(key -> "ADD " + Creation.key(key, taken)).toList();
    }

    private List<String> renamed(List<String> columns) {
        return columns.stream()
                .map(column -> TargetTable.fold(renames.getOrDefault(TargetTable.fold(column), column)))
                .toList();
    }

    private static boolean isPrimary(Index index) {
        return index.name().equals(PRIMARY);
    }

    private static Set<String> folded(List<String> columns) {
        return columns.stream().map(TargetTable::fold).collect(Collectors.toSet());
    }
}
