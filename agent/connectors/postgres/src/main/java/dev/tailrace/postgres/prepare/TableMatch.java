package dev.tailrace.postgres.prepare;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.WayBack;
import dev.tailrace.postgres.catalog.BaseType;
import dev.tailrace.postgres.catalog.Collation;
import dev.tailrace.postgres.catalog.ColumnTypes;
import dev.tailrace.postgres.catalog.Need;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.catalog.Respelling;
import dev.tailrace.postgres.catalog.Type;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableDefinition.Attribute;
import dev.tailrace.spi.tables.TableDefinition.Prerequisite;
import dev.tailrace.spi.tables.TableDefinition.UniqueKey;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetCatalog;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Names every way in which a table that exists could refuse or change a row of its source. */
final class TableMatch {
    /** A default that gives each row a value of its own. */
    private static final Pattern DISTINCT_DEFAULT = Pattern.compile("nextval\\(|uuid\\w*\\(");

    private final Inventory target;
    private final TargetCatalog.Placement placement;
    private final TableDefinition source;
    private final Relation table;
    private final Problems problems;
    private final Map<String, Attribute> sourceColumns = new HashMap<>();

    /** On the way back, the columns that refuse some of the source's values. */
    private final Set<String> narrower = new LinkedHashSet<>();

    TableMatch(Inventory target, TargetCatalog.Placement placement, Relation table, Problems problems) {
        this.target = target;
        this.placement = placement;
        this.source = placement.source();
        this.table = table;
        this.problems = problems;
        source.attributes().forEach(column -> sourceColumns.put(column.name(), column));
    }

    void judge() {
        if (!table.isPlain() && !table.isPartitioned()) {
            mismatch(table.name() + " on the target is "
                    + (table.kind() == 'v' || table.kind() == 'm' ? "a view, " : "") + "not a table.");
            return;
        }
        judgeAccess();
        source.attributes()
                .forEach(column -> table.attribute(column.name())
                        .ifPresentOrElse(own -> judgeColumn(column, own), () -> judgeMissing(column)));
        table.attributes().stream()
                .filter(own -> !sourceColumns.containsKey(own.name()))
                .forEach(this::judgeExtra);
        WayBack.narrower(table.name(), narrower).ifPresent(problems::add);
        judgeKey();
        for (Relation part : table.withPartitions()) {
            judgeStorage(part);
            // A partition has a copy of each index of its root.
            part.indexes().stream()
                    .filter(index -> part.oid() == table.oid()
                            || table.indexes().stream().noneMatch(root -> isCopy(index, root)))
                    .forEach(index -> judgeIndex(part, index));
        }
    }

    private void judgeAccess() {
        String user = Sql.quote(target.user);
        String needs = "User " + target.user + " needs ";
        if (!table.access().schemaUsable()) {
            problems.fail(
                    "Schema " + table.name().schema(),
                    ConnectionFault.PRIVILEGE_MISSING.fault(
                            needs + "USAGE on schema " + table.name().schema() + ".", "Grant it."),
                    "GRANT USAGE ON SCHEMA " + Sql.quote(table.name().schema()) + " TO " + user);
        }
        if (!table.access().lacking().isEmpty()) {
            String privileges = String.join(", ", table.access().lacking());
            problems.fail(
                    subject(),
                    ConnectionFault.PRIVILEGE_MISSING.fault(
                            needs + privileges + " on table " + table.name() + ".", "Grant what it lacks."),
                    "GRANT " + privileges + " ON " + Sql.quote(table.name()) + " TO " + user);
        }
        if (table.rowSecurity()) {
            problems.fail(
                    subject(),
                    TableFault.TARGET_TABLE_INTERFERES.fault(
                            "Row security on table " + table.name() + " applies to user " + target.user + "."),
                    "ALTER ROLE " + user + " BYPASSRLS");
        }
    }

    private void judgeMissing(Attribute column) {
        String message = "Table " + table.name() + " lacks column " + column.name() + ".";
        if (column.expression() == null) {
            mismatch(message, alter(table) + " ADD COLUMN " + Sql.quote(column.name()) + " " + column.declaration());
        } else {
            mismatch(
                    message,
                    alter(table) + " ADD COLUMN " + Sql.quote(column.name()) + " " + column.declaration()
                            + " GENERATED ALWAYS AS (" + column.expression() + ") STORED");
        }
    }

    private void judgeColumn(Attribute column, Relation.Attribute own) {
        String named = named(table, own);
        String retype = alterColumn(table, own) + " TYPE " + column.declaration()
                + (column.collation() == null ? "" : " COLLATE " + column.collation());
        List<Type> domains = target.types.domains(own.type());
        boolean sameType = own.declaration().equals(column.declaration());
        boolean fits = sameType
                || (Translation.isForeign(source)
                        ? takesForeign(column, own, retype)
                        : Declarations.fits(sourceBase(column.declaration()), target.types.baseDeclaration(own)));
        if (!fits) {
            mismatch(
                    named + " is " + own.declaration() + ", which does not hold every " + asDeclared(column)
                            + " as it is.",
                    retype);
        } else if (!sameType && column.nullable() && domains.stream().anyMatch(Type::needsValue)) {
            mismatch(named + " is of a domain that is NOT NULL, and " + placement.whyNull(column.name()) + ".", retype);
        }
        Collation collation = target.collations.get(own.collation());
        if (collation != null
                && !collation.deterministic()
                && (!placement.returning() || isInKey(column))
                && !sourceHas(collation, column, sameType && !own.ownCollation())) {
            mismatch(
                    named + " has the nondeterministic collation " + collation.name()
                            + ", under which values that differ on the source are equal.",
                    retype);
        }
        if (column.nullable() && placement.returning()) {
            if (own.notNull()) {
                narrower.add(own.name());
            }
        } else if (column.nullable()) {
            (own.notNull() ? List.of(table) : table.partitions())
                    .stream()
                            .filter(part -> part.attribute(own.name())
                                    .filter(Relation.Attribute::notNull)
                                    .isPresent())
                            .forEach(part -> mismatch(
                                    named(part, own) + " is NOT NULL, and " + placement.whyNull(column.name()) + ".",
                                    alterColumn(part, own) + " DROP NOT NULL"));
        }
        judgeGeneration(column, own);
        if (placement.returning()
                && Translation.isForeign(source)
                && !source.layout().hasKey()) {
            judgeSpelling(column, own);
        }
    }

    /** Another engine gives back JSON in its own spelling, and a number with its own scale. */
    private void judgeSpelling(Attribute column, Relation.Attribute own) {
        if (sent(column).orElseThrow().type() == LogicalType.JSON
                || target.types.baseDeclaration(own).equals("numeric")) {
            problems.add(
                    WayBack.warning(
                            table.name(),
                            "Table " + table.name()
                                    + " has no key, so a row is found by all its values, and the source may spell those of column "
                                    + own.name() + " differently.",
                            "Give the table a primary key on both sides. Until then, the pipeline stops at an update or a delete of such a row."));
        }
    }

    /** The user's own table for another engine's may be narrower, since the writer checks each value. */
    private boolean takesForeign(Attribute column, Relation.Attribute own, String retype) {
        LogicalType type = sent(column).orElseThrow().type();
        LogicalType ownType = target.types.logical(own.type());
        Respelling respelling = Respelling.of(ownType, type).orElse(null);
        String base = target.types.baseDeclaration(own);
        // Only of its own copy is it known that the times are in UTC. A key of jsonb would take two texts for one.
        if (!ColumnTypes.takes(ownType, type)
                || (respelling == Respelling.IN_UTC && !placement.returning())
                || (respelling != null && ownType == LogicalType.JSON && isInKey(column))) {
            return false;
        }
        boolean checked = (respelling != null && respelling != Respelling.IN_UTC)
                || TargetTypes.isNarrower(
                        respelling == null ? type : ownType, column.extent(), ownType, target.types.extent(own))
                || BaseType.of(base).pads()
                || target.types.base(own.type()).form() == Type.Form.ENUM;
        if (checked && placement.returning()) {
            narrower.add(own.name());
        } else if (checked) {
            problems.warn(
                    subject(),
                    TableFault.TARGET_TABLE_MISMATCH.fault(
                            named(table, own) + " is " + own.declaration() + ", which may not hold every "
                                    + asDeclared(column)
                                    + ". The pipeline stops at the first value that it would change.",
                            "Widen it, unless all values fit."),
                    retype);
        }
        return true;
    }

    private boolean isInKey(Attribute column) {
        TableLayout layout = source.layout();
        return layout.key().stream()
                .anyMatch(index -> layout.columns().get(index).name().equals(column.name()));
    }

    /** Its type in the source's own words. */
    private String asDeclared(Attribute column) {
        return sent(column).map(Column::declaration).orElse(column.declaration());
    }

    private Optional<Column> sent(Attribute column) {
        return source.layout().columns().stream()
                .filter(sent -> sent.name().equals(column.name()))
                .findFirst();
    }

    private void judgeGeneration(Attribute column, Relation.Attribute own) {
        String named = named(table, own);
        if (own.isGenerated() && column.expression() == null && placement.returning()) {
            problems.add(WayBack.computed(table.name(), own.name()));
        } else if (own.isGenerated() && column.expression() == null) {
            mismatch(named + " is generated on the target only.", alterColumn(table, own) + " DROP EXPRESSION");
        } else if (!own.isGenerated() && column.expression() != null) {
            mismatch(named + " is generated on the source only, so its values do not travel.");
        } else if (own.isGenerated() && !Objects.equals(own.expression(), column.expression())) {
            // Servers of different versions may print one expression differently.
            problems.warn(
                    subject(),
                    TableFault.TARGET_TABLE_MISMATCH.fault(named + " computes " + own.expression()
                            + " on the target and " + column.expression() + " on the source."));
        }
    }

    private String sourceBase(String declaration) {
        Optional<TableName> name = Declarations.qualifiedName(declaration);
        return source.prerequisites().stream()
                .filter(need -> Need.of(need) == Need.DOMAIN && name.equals(Optional.of(Inventory.nameOf(need))))
                .findFirst()
                .map(domain -> sourceBase(domain.shape()))
                .orElse(declaration);
    }

    private boolean sourceHas(Collation collation, Attribute column, boolean fromSharedType) {
        for (Prerequisite need : source.prerequisites()) {
            if (Need.of(need) == Need.COLLATION
                    && need.shape().equals(collation.shape())
                    && (column.collation() == null
                            ? fromSharedType
                            : column.collation().equals(Sql.quote(Inventory.nameOf(need))))) {
                return true;
            }
        }
        return false;
    }

    private void judgeExtra(Relation.Attribute own) {
        List<Type> domains = target.types.domains(own.type());
        boolean filled =
                own.identity() || own.expression() != null || domains.stream().anyMatch(Type::hasDefault);
        if (!filled && (own.notNull() || domains.stream().anyMatch(Type::needsValue))) {
            mismatch(
                    named(table, own) + " is NOT NULL with no default, and the source has no such column.",
                    alterColumn(table, own) + " DROP NOT NULL");
        }
    }

    private void judgeKey() {
        TableLayout layout = source.layout();
        List<String> key = layout.key().stream()
                .map(index -> layout.columns().get(index).name())
                .toList();
        if (layout.hasKey()
                && table.indexes().stream()
                        .noneMatch(index ->
                                index.isUniqueKey() && !index.deferrable() && !index.exclusion() && index.isOn(key))) {
            mismatch(
                    "Table " + table.name()
                            + " has no valid unique index, not deferrable, on exactly the source's key ("
                            + String.join(", ", key) + ").",
                    alter(table) + " ADD UNIQUE (" + Sql.quote(key) + ")");
        }
    }

    private void judgeIndex(Relation part, Relation.Index index) {
        boolean implied = source.uniqueKeys().stream().anyMatch(key -> implies(key, index))
                || index.columns().stream().anyMatch(column -> keepsRowsApart(column, index));
        String named = "Table " + part.name() + " has "
                + (index.unique() ? "the unique key " : "the exclusion constraint ") + index.name();
        if (index.unique() && !index.computed() && implied) {
            return;
        }
        if (placement.returning() && index.deferrable()) {
            problems.add(WayBack.warning(
                    part.name(),
                    named
                            + ", which the source lacks. It is deferrable, so the server does not check it for replicated rows.",
                    "Give the source a unique key on the same columns."));
        } else if (placement.returning() && index.isUniqueKey()) {
            problems.add(WayBack.stricter(part.name(), index.name()));
        } else if (index.isUniqueKey()) {
            mismatch(named + " (" + String.join(", ", index.columns())
                    + "), which the source lacks, or checks less strictly.");
        } else {
            // A definition does not carry such indexes, so the source may well have the same.
            problems.warn(
                    subject(),
                    TableFault.TARGET_TABLE_MISMATCH.fault(
                            named + ", which could refuse a row of the source.",
                            "Drop it, unless the source has the same."));
        }
    }

    /** A deferrable key lets rows collide in the middle of a transaction, which one that is not would refuse. */
    private boolean implies(UniqueKey key, Relation.Index index) {
        boolean mayHoldNull = key.columns().stream()
                .anyMatch(column -> requireNonNull(sourceColumns.get(column)).nullable());
        return index.columns().containsAll(key.columns())
                && (index.deferrable() || !key.deferrable())
                && (index.nullsDistinct() || !key.nullsDistinct() || !mayHoldNull);
    }

    /** Whether it is a column of the target's own that is different, or NULL, in every row. */
    private boolean keepsRowsApart(String column, Relation.Index index) {
        return !sourceColumns.containsKey(column)
                && table.attribute(column)
                        .filter(own -> own.identity()
                                || (own.expression() == null
                                        ? index.nullsDistinct()
                                        : DISTINCT_DEFAULT
                                                .matcher(own.expression())
                                                .find()))
                        .isPresent();
    }

    private static boolean isCopy(Relation.Index index, Relation.Index root) {
        return index.columns().equals(root.columns())
                && index.isUniqueKey() == root.isUniqueKey()
                && index.deferrable() == root.deferrable()
                && index.nullsDistinct() == root.nullsDistinct();
    }

    private void judgeStorage(Relation part) {
        if (part.isForeign()) {
            mismatch("Partition " + part.name()
                    + " is a foreign table, which does not commit with the pipeline's position.");
        } else if (part.unlogged() && part.isPlain()) {
            mismatch(
                    "Table " + part.name() + " is unlogged, so a crash of the target would empty it unnoticed.",
                    alter(part) + " SET LOGGED");
        }
        for (Inventory.Reaction reaction : target.reactions.getOrDefault(part.oid(), List.of())) {
            // A partition has a copy of each row trigger of its root.
            if (part.oid() == table.oid()
                    || !target.reactions.getOrDefault(table.oid(), List.of()).contains(reaction)) {
                problems.fail(
                        subject(),
                        TableFault.TARGET_TABLE_INTERFERES.fault("The " + reaction.kind() + " " + reaction.name()
                                + " of table " + part.name() + " is enabled for replicated rows."),
                        alter(part) + " ENABLE " + reaction.kind().toUpperCase(Locale.ROOT) + " "
                                + Sql.quote(reaction.name()));
            }
        }
    }

    private void mismatch(String message, String... statements) {
        problems.fail(subject(), TableFault.TARGET_TABLE_MISMATCH.fault(message), statements);
    }

    private String subject() {
        return "Table " + table.name();
    }

    private static String named(Relation part, Relation.Attribute column) {
        return "Column " + column.name() + " of table " + part.name();
    }

    private static String alter(Relation part) {
        return "ALTER TABLE " + Sql.quote(part.name());
    }

    private static String alterColumn(Relation part, Relation.Attribute column) {
        return alter(part) + " ALTER COLUMN " + Sql.quote(column.name());
    }
}
