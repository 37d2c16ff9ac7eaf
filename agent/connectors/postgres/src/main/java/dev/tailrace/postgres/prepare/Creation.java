package dev.tailrace.postgres.prepare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.BaseType;
import dev.tailrace.postgres.catalog.Need;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableDefinition.Attribute;
import dev.tailrace.spi.tables.TableDefinition.Prerequisite;
import dev.tailrace.spi.tables.TableDefinition.UniqueKey;
import dev.tailrace.spi.target.TargetCatalog.Placement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Writes the statements that create the missing tables, each after all that it needs. */
final class Creation {
    private static final int MAX_NAME_BYTES = BaseType.MAX_NAME_BYTES;

    private final Inventory target;
    private final Problems problems;
    private final Map<TableName, Placement> bySource = new HashMap<>();
    private final Map<TableName, Placement> missing = new LinkedHashMap<>();
    private final Set<TableName> takenNames;
    private final Set<TableName> begun = new HashSet<>();
    private final Set<Prerequisite> provided = new HashSet<>();
    private final Set<String> statements = new LinkedHashSet<>();

    Creation(Inventory target, List<Placement> placements, Problems problems) {
        this.target = target;
        this.problems = problems;
        this.takenNames = new HashSet<>(target.relationNames);
        for (Placement placement : placements) {
            bySource.put(placement.source().layout().name(), placement);
            takenNames.add(placement.target());
            placement.source().prerequisites().forEach(need -> takenNames.add(Inventory.nameOf(need)));
            if (!target.tables.containsKey(placement.target())) {
                missing.putIfAbsent(placement.target(), placement);
            }
        }
    }

    List<TableName> missing() {
        return List.copyOf(missing.keySet());
    }

    List<String> statements() {
        missing.values().forEach(this::create);
        return List.copyOf(statements);
    }

    /** What creates all that a table needs and the target lacks, for a table that exists. */
    List<String> prerequisites(Placement placement) {
        placement.source().prerequisites().forEach(need -> provide(need, placement.target()));
        return List.copyOf(statements);
    }

    /** Frees the name of an index that is about to be dropped. */
    void release(TableName index) {
        takenNames.remove(index);
    }

    private void create(Placement placement) {
        TableName name = placement.target();
        TableDefinition table = placement.source();
        if (!missing.containsKey(name) || !begun.add(name)) {
            return;
        }
        if (!fits(name.schema()) || !fits(name.name())) {
            problems.fail(
                    "Table " + name,
                    TableFault.TARGET_TABLE_MISMATCH.fault(
                            "The name " + name + " has a part of more than " + MAX_NAME_BYTES + " bytes.",
                            "Choose a shorter name."));
        } else if (name.schema().startsWith("pg_")) {
            problems.fail(
                    "Schema " + name.schema(),
                    TableFault.TARGET_TABLE_MISMATCH.fault(
                            "PostgreSQL keeps the names of schemas that begin with pg_ for itself.",
                            "Give the target another schema."));
        } else if (target.hasType(name)) {
            problems.fail(
                    "Table " + name,
                    TableFault.TARGET_TABLE_MISMATCH.fault(
                            "A type on the target has the name " + name + ".",
                            "Rename the type, or place the table in another schema."));
        }
        List<Placement> parents = table.parents().stream()
                .map(bySource::get)
                .filter(parent -> parent != null && canInherit(table, parent))
                .toList();
        parents.forEach(this::create);
        table.prerequisites().forEach(need -> provide(need, name));
        provideSchema(name.schema());

        List<String> lines = new ArrayList<>();
        table.attributes().stream()
                .filter(column -> !inheritsExpression(column, parents))
                .forEach(column -> lines.add(column(column)));
        for (UniqueKey key : table.uniqueKeys()) {
            if (Translation.isBetterLeftOut(table, key)) {
                problems.warn(
                        "Table " + name,
                        TableFault.TARGET_TABLE_MISMATCH.fault(
                                "Table " + name + " gets no unique key on (" + String.join(", ", key.columns())
                                        + "), whose values can be too long for an index.",
                                "Add it yourself, if the values are short."));
            } else {
                lines.add(constraint(name.schema(), key));
            }
        }
        statements.add("CREATE TABLE " + Sql.quote(name) + lines.stream().collect(joining(",\n    ", " (\n    ", "\n)"))
                + (parents.isEmpty()
                        ? ""
                        : parents.stream()
                                .map(parent -> Sql.quote(parent.target()))
                                .collect(joining(", ", " INHERITS (", ")"))));
    }

    /** Inheriting must not give the table another column, type or NOT NULL than its source has. */
    private boolean canInherit(TableDefinition child, Placement parent) {
        Relation existing = target.tables.get(parent.target());
        if (existing == null) {
            return parent.source().attributes().stream()
                    .allMatch(column -> has(child, column.name(), column.declaration(), !column.nullable()));
        }
        return existing.isPlain()
                && existing.access().owned()
                && existing.attributes().stream()
                        .allMatch(column -> has(child, column.name(), column.declaration(), column.notNull()));
    }

    private static boolean has(TableDefinition table, String name, String declaration, boolean notNull) {
        return table.attributes().stream()
                .anyMatch(column -> column.name().equals(name)
                        && column.declaration().equals(declaration)
                        && !(notNull && column.nullable()));
    }

    /** Before version 16, a child may not repeat its parent's generated column. */
    private static boolean inheritsExpression(Attribute column, List<Placement> parents) {
        return column.expression() != null
                && parents.stream()
                        .flatMap(parent -> parent.source().attributes().stream())
                        .anyMatch(inherited -> inherited.name().equals(column.name())
                                && Objects.equals(inherited.expression(), column.expression()));
    }

    String column(Attribute column) {
        StringBuilder text = new StringBuilder(Sql.quote(column.name()) + " " + column.declaration());
        if (column.collation() != null) {
            text.append(" COLLATE ").append(column.collation());
        }
        if (column.expression() != null) {
            text.append(" GENERATED ALWAYS AS (")
                    .append(column.expression())
                    .append(column.virtual() && target.version >= 18 ? ") VIRTUAL" : ") STORED");
        } else if (column.identity()) {
            text.append(" GENERATED BY DEFAULT AS IDENTITY");
        }
        return text.append(column.nullable() ? "" : " NOT NULL").toString();
    }

    String constraint(String schema, UniqueKey key) {
        String kind = key.primary()
                ? "PRIMARY KEY"
                : key.nullsDistinct() || target.version < 15 ? "UNIQUE" : "UNIQUE NULLS NOT DISTINCT";
        return "CONSTRAINT " + Sql.quote(freeName(schema, key.name())) + " " + kind + " ("
                + Sql.quote(key.columns().stream().distinct().toList()) + ")" + (key.deferrable() ? " DEFERRABLE" : "");
    }

    /** An index's name is its schema's to give, and tables from several schemas may now share one. */
    private String freeName(String schema, String wanted) {
        String stem = wanted;
        String name = wanted;
        for (int number = 1; !fits(name) || !takenNames.add(new TableName(schema, name)); number++) {
            while (!fits(stem + number)) {
                stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
            }
            name = stem + number;
        }
        return name;
    }

    private static boolean fits(String name) {
        return name.getBytes(UTF_8).length <= MAX_NAME_BYTES;
    }

    private void provide(Prerequisite need, TableName table) {
        Need kind = Need.of(need);
        Placement rowType = kind == Need.COMPOSITE_TYPE ? missing.get(Inventory.nameOf(need)) : null;
        if (rowType != null) {
            create(rowType);
            return;
        }
        boolean comesWithExtension = kind == Need.EXTENSION_TYPE && !target.hasExtension(need.shape());
        if (target.has(need) || comesWithExtension || !provided.add(need)) {
            return;
        }
        String what = need.kind() + " " + (kind == Need.EXTENSION ? need.name() : Inventory.nameOf(need));
        if (need.statements().isEmpty() || (kind == Need.EXTENSION && !target.available.containsKey(need.name()))) {
            problems.fail(
                    "Table " + table,
                    TableFault.TARGET_LACKS_PREREQUISITE.fault(
                            "Table " + table + " needs " + what + ", which the target does not have."));
            return;
        }
        provideSchema(need.schema());
        statements.addAll(need.statements());
        if (kind == Need.EXTENSION && !target.available.getOrDefault(need.name(), false)) {
            // Hosted servers let their administrators' roles create more than the catalog says.
            problems.warn(
                    "Extension " + need.name(),
                    ConnectionFault.PRIVILEGE_MISSING.fault(
                            "Creating " + what + " takes a superuser.", "Have one create it."),
                    need.statements().toArray(String[]::new));
        }
    }

    private void provideSchema(String schema) {
        Boolean mayCreate = target.schemas.get(schema);
        String user = Sql.quote(target.user);
        if (mayCreate == null) {
            statements.add("CREATE SCHEMA IF NOT EXISTS " + Sql.quote(schema));
            if (!target.mayCreateSchemas) {
                denied(
                        schema,
                        "create schema ",
                        "GRANT CREATE ON DATABASE " + Sql.quote(target.database) + " TO " + user);
            }
        } else if (!mayCreate && !schema.equals("pg_catalog")) {
            denied(schema, "create in schema ", "GRANT USAGE, CREATE ON SCHEMA " + Sql.quote(schema) + " TO " + user);
        }
    }

    private void denied(String schema, String action, String statement) {
        problems.fail(
                "Schema " + schema,
                ConnectionFault.PRIVILEGE_MISSING.fault(
                        "User " + target.user + " may not " + action + schema + ".", "Grant it the privilege."),
                statement);
    }
}
