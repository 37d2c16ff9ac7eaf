package dev.tailrace.postgres.prepare;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.Need;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableDefinition.Attribute;
import dev.tailrace.spi.tables.TableDefinition.Prerequisite;
import dev.tailrace.spi.target.TargetCatalog.Placement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the statements that give a table its source's new columns and key, leaving out what is so already. */
public final class Alteration {
    /** A column that the table has from a parent is dropped, renamed and retyped where it was declared. */
    private static final String DECLARERS = """
            WITH RECURSIVE ancestor(oid) AS (
                SELECT ?::int8::oid UNION SELECT inhparent FROM ancestor JOIN pg_inherits ON inhrelid = ancestor.oid)
            SELECT a.attname, n.nspname, c.relname FROM ancestor JOIN pg_class c USING (oid)
            JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid
            WHERE a.attnum > 0 AND NOT a.attisdropped AND a.attinhcount = 0
            """;

    /** Spells the value that old rows take in a new column. */
    @FunctionalInterface
    public interface Literals {
        /** As SQL, given the column's place in the new layout and its type on the target. */
        String of(int column, String declaration, byte[] value);
    }

    /**
     * One statement.
     *
     * @param guard what must be asked before it, where it could change a value
     */
    public record Step(String sql, Retyping.@Nullable Guard guard) {
        Step(String sql) {
            this(sql, null);
        }
    }

    private final Reshape reshape;
    private final TableDefinition source;
    private final Inventory target;
    private final Relation table;
    private final Creation creation;
    private final Map<String, TableName> declarers = new HashMap<>();
    private final List<String> prerequisites;
    private final List<Step> beforeAdding = new ArrayList<>();
    private final List<Step> afterAdding = new ArrayList<>();

    /** The table's columns as they are now, by the names that the statements so far leave them with. */
    private final Map<String, Relation.Attribute> columns = new LinkedHashMap<>();

    /**
     * Reads all that it needs.
     *
     * @throws FaultException when the target cannot hold the table as it is to be
     */
    public Alteration(CatalogView view, Reshape reshape, TableName name) throws SQLException {
        this.reshape = reshape;
        Problems problems = new Problems();
        Placement placement = Translation.apply(new Placement(reshape.now(), name), problems, this::isNew);
        target = new Inventory(view, List.of(placement));
        source = Relocation.apply(placement.source(), target);
        Relation existing = target.tables.get(name);
        if (existing == null) {
            throw TableFault.TARGET_TABLE_MISMATCH.exception("Table " + name + " is gone from the target.");
        }
        table = existing;
        table.attributes().forEach(column -> columns.put(column.name(), column));
        view.list(
                        DECLARERS,
                        row -> Map.entry(row.getString(1), new TableName(row.getString(2), row.getString(3))),
                        table.oid())
                .forEach(declared -> declarers.put(declared.getKey(), declared.getValue()));

        Placement placed = new Placement(source, name);
        creation = new Creation(target, List.of(placed), problems);
        prerequisites = creation.prerequisites(placed);
        source.prerequisites().stream()
                .filter(this::needsSameShape)
                .forEach(need -> PostgresTargetCatalog.judge(target, need, problems));
        problems.requireNoFailure();

        Rekeying keys = new Rekeying(view, reshape, source, table, creation);
        keys.drops().forEach(sql -> beforeAdding.add(new Step(sql)));
        drop();
        rename();
        retype(view);
        loosen();
        keys.additions().forEach(sql -> afterAdding.add(new Step(sql)));
    }

    /** What creates the types and the like that the steps need. */
    public List<String> prerequisites() {
        return prerequisites;
    }

    /** In their order. A generated column is added after those that it may read. */
    public List<Step> steps(Literals literals) {
        List<Step> steps = new ArrayList<>(beforeAdding);
        changes(TableChange.Added.class)
                .sorted(Comparator.comparing(added ->
                        attribute(added.column()).map(Attribute::expression).isPresent()))
                .forEach(added -> attribute(added.column())
                        .ifPresent(column ->
                                add(column, added.fill(), literals).forEach(sql -> steps.add(new Step(sql)))));
        steps.addAll(afterAdding);
        return steps;
    }

    private void drop() {
        changes(TableChange.Dropped.class)
                .map(dropped -> columns.remove(dropped.column()))
                .filter(Objects::nonNull)
                .sorted(Comparator.comparing(column -> !column.isGenerated()))
                .toList()
                .forEach(column ->
                        beforeAdding.add(new Step(declaring(column) + " DROP COLUMN " + Sql.quote(column.name()))));
    }

    private void rename() {
        Map<String, String> pending = new LinkedHashMap<>();
        for (TableChange.Renamed renamed : changes(TableChange.Renamed.class).toList()) {
            if (columns.containsKey(renamed.from())) {
                pending.put(renamed.from(), renamed.to());
            } else if (attribute(renamed.to()).isPresent() && !columns.containsKey(renamed.to())) {
                throw lacks(renamed.from());
            }
        }
        while (!pending.isEmpty()) {
            Optional<String> free = pending.keySet().stream()
                    .filter(from -> !pending.containsKey(pending.get(from)))
                    .findFirst();
            String from = free.orElseGet(() -> pending.keySet().iterator().next());
            String to = requireNonNull(pending.remove(from));
            if (free.isEmpty()) {
                // The names go round in a circle, so one column steps aside.
                String aside = Stream.iterate("tailrace_renamed", name -> name + "_")
                        .filter(name -> !columns.containsKey(name))
                        .findFirst()
                        .orElseThrow();
                pending.put(aside, to);
                to = aside;
            }
            Relation.Attribute column = requireNonNull(columns.remove(from));
            columns.put(to, column);
            beforeAdding.add(
                    new Step(declaring(column) + " RENAME COLUMN " + Sql.quote(from) + " TO " + Sql.quote(to)));
        }
    }

    private void retype(CatalogView view) throws SQLException {
        for (TableChange.Retyped retyped : changes(TableChange.Retyped.class).toList()) {
            Attribute wanted = attribute(retyped.column()).orElse(null);
            Relation.Attribute own = columns.get(retyped.column());
            if (wanted == null) {
                continue;
            }
            if (own == null) {
                throw lacks(retyped.column());
            }
            Retyping retyping = new Retyping(target.types, own, wanted);
            if (retyping.isNeeded(formerDeclaration(retyped.column()))) {
                beforeAdding.add(retyping.step(view, declaring(own), relation()));
            }
        }
    }

    private void loosen() {
        changes(TableChange.Loosened.class).forEach(loosened -> {
            Relation.Attribute own = columns.get(loosened.column());
            if (own != null && own.notNull()) {
                beforeAdding.add(
                        new Step(declaring(own) + " ALTER COLUMN " + Sql.quote(loosened.column()) + " DROP NOT NULL"));
            }
        });
    }

    /** A default that is a constant goes into the catalog, and no row is written. */
    private List<String> add(Attribute column, @Nullable String fill, Literals literals) {
        Relation.Attribute own = columns.get(column.name());
        String alter = "ALTER TABLE " + Sql.quote(table.name());
        String name = Sql.quote(column.name());
        String declaration = own == null ? column.declaration() : own.declaration();
        List<String> names =
                source.layout().columns().stream().map(Column::name).toList();
        String value = fill == null
                ? null
                : literals.of(
                        names.indexOf(column.name()),
                        declaration,
                        HexFormat.of().parseHex(fill));
        if (own == null) {
            String add = alter + " ADD COLUMN "
                    + creation.column(new Attribute(
                            column.name(),
                            declaration,
                            column.extent(),
                            value == null || column.nullable(),
                            column.collation(),
                            column.expression(),
                            column.virtual(),
                            false));
            return value == null
                    ? List.of(add)
                    : List.of(add + " DEFAULT " + value, alter + " ALTER COLUMN " + name + " DROP DEFAULT");
        }

        if (own.isGenerated() != (column.expression() != null) || !new Retyping(target.types, own, column).holdsAll()) {
            throw TableFault.TARGET_TABLE_MISMATCH.exception(
                    "Table " + table.name() + " already has a column " + column.name()
                            + ", of another kind than the source's new one.",
                    "Drop or rename that column on the target.");
        }
        if (own.isGenerated()) {
            return List.of();
        }
        List<String> statements = new ArrayList<>();
        if (own.notNull() && (value == null || column.nullable())) {
            statements.add(alter + " ALTER COLUMN " + name + " DROP NOT NULL");
        }
        String typed = "CAST(" + (value == null ? "NULL" : value) + " AS " + declaration + ")";
        statements.add("UPDATE " + relation() + " SET " + name + " = " + typed + " WHERE " + name
                + "::text COLLATE \"C\" IS DISTINCT FROM " + typed + "::text");
        return statements;
    }

    /**
     * Whichever of a parent and its children comes first alters them all, and the others find it done. That cannot be told where
     * a name has passed to another column, so there a child leaves it to the parent.
     */
    private String declaring(Relation.Attribute column) {
        TableName declarer = declarers.getOrDefault(column.name(), table.name());
        boolean passesName = Stream.concat(
                        changes(TableChange.Added.class).map(TableChange.Added::column),
                        changes(TableChange.Renamed.class).map(TableChange.Renamed::to))
                .anyMatch(column.name()::equals);
        if (!declarer.equals(table.name()) && passesName) {
            throw TableFault.TARGET_TABLE_MISMATCH.exception(
                    "Table " + table.name() + " inherits column " + column.name()
                            + ", whose name passes to another column.",
                    "Once table " + declarer + " has been altered, skip the statements for this one.");
        }
        return "ALTER TABLE " + Sql.quote(source.parents().isEmpty() ? table.name() : declarer);
    }

    private String relation() {
        return (table.isPartitioned() ? "" : "ONLY ") + Sql.quote(table.name());
    }

    /** What the source called the column's type before, if that is in this engine's words. */
    private Optional<String> formerDeclaration(String column) {
        String former = changes(TableChange.Renamed.class)
                .filter(renamed -> renamed.to().equals(column))
                .map(TableChange.Renamed::from)
                .findFirst()
                .orElse(column);
        return reshape.was().columns().stream()
                .filter(was -> was.name().equals(former) && !Translation.isForeign(source))
                .map(Column::declaration)
                .findFirst();
    }

    /** A label that an enum lacks matters only once a row has it. */
    private boolean needsSameShape(Prerequisite need) {
        return Need.of(need) != Need.ENUM;
    }

    /** Whether a column's name or type is new to the target. */
    private boolean isNew(String column) {
        return changes(TableChange.Added.class).anyMatch(added -> added.column().equals(column))
                || changes(TableChange.Renamed.class)
                        .anyMatch(renamed -> renamed.to().equals(column))
                || changes(TableChange.Retyped.class)
                        .anyMatch(retyped -> retyped.column().equals(column));
    }

    /** Empty for one that another engine computes, which has no copy here. */
    private Optional<Attribute> attribute(String column) {
        return source.attributes().stream()
                .filter(attribute -> attribute.name().equals(column))
                .findFirst();
    }

    private <T extends TableChange> Stream<T> changes(Class<T> kind) {
        return reshape.changes().stream().filter(kind::isInstance).map(kind::cast);
    }

    private FaultException lacks(String column) {
        return TableFault.TARGET_TABLE_MISMATCH.exception("Table " + table.name() + " lacks column " + column + ".");
    }
}
