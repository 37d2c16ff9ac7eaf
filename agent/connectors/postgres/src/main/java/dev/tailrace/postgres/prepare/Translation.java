package dev.tailrace.postgres.prepare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.BaseType;
import dev.tailrace.postgres.catalog.Need;
import dev.tailrace.postgres.catalog.PostgresSourceCatalog;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableDefinition.Attribute;
import dev.tailrace.spi.tables.TableDefinition.UniqueKey;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetCatalog.Placement;
import dev.tailrace.spi.values.Misfit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Words another engine's table as PostgreSQL would: the columns that travel, in types that hold them, and their keys. */
final class Translation {
    private static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

    /** A little under what an entry of a B-tree may take. */
    private static final int MAX_INDEXED_BYTES = 2600;

    private static final int MAX_CHARACTER_BYTES = 4;
    private static final int MAX_FIXED_BYTES = 48;

    private Translation() {}

    static boolean isForeign(TableDefinition table) {
        return !table.engine().equals(PostgresSourceCatalog.ENGINE);
    }

    static Placement apply(Placement placement, Problems problems) {
        return apply(placement, problems, column -> true);
    }

    /** Only the judged columns can be problems. */
    static Placement apply(Placement placement, Problems found, Predicate<String> judged) {
        TableDefinition table = placement.source();
        if (!isForeign(table)) {
            return placement;
        }
        TableName name = table.layout().name();
        String subject = "Table " + placement.target();
        Map<String, LogicalType> types = types(table);
        List<Attribute> columns = new ArrayList<>();
        for (Attribute column : table.attributes()) {
            Problems problems = judged.test(column.name()) ? found : new Problems();
            LogicalType type = types.get(column.name());
            if (type == null) {
                problems.warn(subject, Misfit.notComputed(name, column.name()));
                continue;
            }
            Optional<String> declaration = TargetTypes.holding(type, column.extent());
            if (declaration.isEmpty()) {
                problems.fail(
                        subject,
                        Misfit.noType(
                                name,
                                column.name(),
                                column.declaration(),
                                "only the source's engine can read its values",
                                "Change the column's type on the source, or leave the table out of the pipeline."));
            }
            whyMisnamed(column.name())
                    .ifPresent(why -> problems.fail(
                            subject,
                            TableFault.COLUMN_DOES_NOT_FIT.fault(
                                    "Column " + column.name() + " of table " + name + " has a name that " + why + ".",
                                    "Rename the column on the source, or leave the table out of the pipeline.")));
            columns.add(new Attribute(
                    column.name(),
                    declaration.orElse("bytea"),
                    column.extent(),
                    column.nullable(),
                    null,
                    null,
                    false,
                    false));
        }
        // An index's name is its schema's to give here, and elsewhere its table's.
        List<UniqueKey> keys = table.uniqueKeys().stream()
                .filter(key -> types.keySet().containsAll(key.columns()))
                .map(key -> new UniqueKey(
                        placement.target().name() + (key.primary() ? "_pkey" : "_" + key.name() + "_key"),
                        key.columns(),
                        key.primary(),
                        key.deferrable(),
                        key.nullsDistinct()))
                .toList();
        TableDefinition translated = new TableDefinition(
                table.engine(), table.layout(), columns, keys, List.of(), List.of(Need.encoding("UTF8")));
        return placement.of(translated);
    }

    /** Whether an index could refuse a row for its size, and the pipeline can find rows without it. */
    static boolean isBetterLeftOut(TableDefinition table, UniqueKey key) {
        TableLayout layout = table.layout();
        Set<String> identity = layout.key().stream()
                .map(column -> layout.columns().get(column).name())
                .collect(Collectors.toSet());
        if (!isForeign(table) || identity.equals(Set.copyOf(key.columns()))) {
            return false;
        }
        Map<String, LogicalType> types = types(table);
        return table.attributes().stream()
                        .filter(column -> key.columns().contains(column.name()))
                        .mapToLong(column -> mostBytes(requireNonNull(types.get(column.name())), column.extent()))
                        .sum()
                > MAX_INDEXED_BYTES;
    }

    /** Of the columns that travel. */
    static Map<String, LogicalType> types(TableDefinition table) {
        return table.layout().columns().stream().collect(Collectors.toMap(Column::name, Column::type));
    }

    private static long mostBytes(LogicalType type, Extent extent) {
        long size = extent.size() == Extent.UNBOUNDED ? Integer.MAX_VALUE : extent.size();
        return switch (type) {
            case TEXT -> MAX_CHARACTER_BYTES * size;
            case BYTES -> size;
            default -> MAX_FIXED_BYTES;
        };
    }

    private static Optional<String> whyMisnamed(String column) {
        if (column.getBytes(UTF_8).length > BaseType.MAX_NAME_BYTES) {
            return Optional.of("PostgreSQL would cut to " + BaseType.MAX_NAME_BYTES + " bytes");
        }
        return SYSTEM_COLUMNS.contains(column) ? Optional.of("PostgreSQL keeps for a system column") : Optional.empty();
    }
}
