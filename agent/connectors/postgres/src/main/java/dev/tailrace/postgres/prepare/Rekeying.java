package dev.tailrace.postgres.prepare;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableDefinition.UniqueKey;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Moves a table from one key to another. Its other unique keys stay. */
final class Rekeying {
    private static final String CONSTRAINTS =
            "SELECT conname FROM pg_constraint WHERE conrelid = ?::int8::oid AND contype IN ('p', 'u')";

    private final List<String> drops = new ArrayList<>();
    private final List<String> additions = new ArrayList<>();

    Rekeying(CatalogView view, Reshape reshape, TableDefinition source, Relation table, Creation creation)
            throws SQLException {
        if (!reshape.changes().contains(new TableChange.Rekeyed())) {
            return;
        }
        Set<String> oldKey = renamed(names(reshape.was()), reshape);
        Set<String> newKey = Set.copyOf(names(source.layout()));
        List<UniqueKey> wanted = new ArrayList<>(source.uniqueKeys());
        if (!newKey.isEmpty()
                && wanted.stream()
                        .noneMatch(key ->
                                !key.deferrable() && Set.copyOf(key.columns()).equals(newKey))) {
            wanted.add(new UniqueKey(table.name().name() + "_key", names(source.layout()), false, false, true));
        }

        String alter = "ALTER TABLE " + Sql.quote(table.name());
        List<String> constraints = view.list(CONSTRAINTS, row -> row.getString(1), table.oid());
        Set<Set<String>> indexed = new HashSet<>();
        boolean hasPrimary = false;
        for (Relation.Index index : table.indexes()) {
            if (!index.isUniqueKey()) {
                continue;
            }
            Set<String> on = renamed(index.columns(), reshape);
            boolean stays = !on.equals(oldKey)
                    || wanted.stream()
                            .anyMatch(key -> Set.copyOf(key.columns()).equals(on)
                                    && key.primary() == index.primary()
                                    && key.deferrable() == index.deferrable());
            TableName name = new TableName(table.name().schema(), index.name());
            if (!stays) {
                drops.add(
                        constraints.contains(index.name())
                                ? alter + " DROP CONSTRAINT " + Sql.quote(index.name())
                                : "DROP INDEX " + Sql.quote(name));
                creation.release(name);
            } else if (!on.contains("")) {
                hasPrimary |= index.primary();
                if (!index.deferrable()) {
                    indexed.add(on);
                }
            }
        }
        for (UniqueKey key : wanted) {
            Set<String> on = Set.copyOf(key.columns());
            boolean needed = on.equals(newKey)
                    || (on.equals(oldKey) && !drops.isEmpty() && !Translation.isBetterLeftOut(source, key));
            if (needed && (key.deferrable() || indexed.add(on))) {
                additions.add(alter + " ADD "
                        + creation.constraint(
                                table.name().schema(),
                                new UniqueKey(
                                        key.name(),
                                        key.columns(),
                                        key.primary() && !hasPrimary,
                                        key.deferrable(),
                                        key.nullsDistinct())));
            }
        }
    }

    /** These come before the columns change. */
    List<String> drops() {
        return drops;
    }

    /** These come after. */
    List<String> additions() {
        return additions;
    }

    private static List<String> names(TableLayout layout) {
        return layout.key().stream()
                .map(index -> layout.columns().get(index).name())
                .toList();
    }

    /** The names that columns are about to have, with an empty one for any that is about to be dropped. */
    private static Set<String> renamed(List<String> columns, Reshape reshape) {
        Map<String, String> names = new HashMap<>();
        for (TableChange change : reshape.changes()) {
            if (change instanceof TableChange.Renamed renamed) {
                names.put(renamed.from(), renamed.to());
            } else if (change instanceof TableChange.Dropped dropped) {
                names.put(dropped.column(), "");
            }
        }
        return columns.stream()
                .map(column -> names.getOrDefault(column, column))
                .collect(Collectors.toSet());
    }
}
