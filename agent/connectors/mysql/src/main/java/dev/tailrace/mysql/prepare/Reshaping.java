package dev.tailrace.mysql.prepare;

import static dev.tailrace.mysql.prepare.TargetTable.fold;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.mysql.catalog.CreateTable;
import dev.tailrace.mysql.catalog.Expressions;
import dev.tailrace.mysql.connection.Faults;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.prepare.TargetTable.Field;
import dev.tailrace.mysql.prepare.TypeChoice.Declared;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableDefinition.Attribute;
import dev.tailrace.spi.tables.TableDefinition.UniqueKey;
import dev.tailrace.spi.target.TargetCatalog;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the ALTER TABLE that takes a table from what it is to what a {@link Reshape} asks for. It changes nothing. */
public final class Reshaping {
    private final Reshape reshape;
    private final TargetTable table;
    private final Dialect dialect;
    private final Predicate<String> accepts;

    /** The lines of SHOW CREATE TABLE that are about indexes and constraints. */
    private final List<String> constraints;

    /** The columns that the table will have, by their folded names. */
    private final Map<String, ColumnClause> columns = new LinkedHashMap<>();

    /** From a column's present name, folded. */
    private final Map<String, String> renames = new HashMap<>();

    private final List<String> dropped = new ArrayList<>();
    private final List<Fill> fills = new ArrayList<>();
    private final Rekeying keys;
    private final TablePlan plan;
    private final Retyping retyping;

    /**
     * What the rows that are there take in a column that is new on the source.
     *
     * @param value as {@link TableChange.Added} has it
     * @param present the target's column, if it has one by that name already
     */
    public record Fill(
            Column source,
            Field target,
            @Nullable String value,
            @Nullable Field present) {}

    /** A change of type that only the values can show to be harmless. */
    public record Conversion(Field from, Field to) {}

    /**
     * The DDL around the filling of new columns.
     *
     * @param after takes back what only served the filling
     */
    public record Statements(Optional<String> before, Optional<String> after) {}

    private Reshaping(Reshape reshape, TargetTable table, MysqlConnection connection, Faults faults)
            throws SQLException {
        this.reshape = reshape;
        this.table = table;
        dialect = Dialect.read(connection);
        accepts = new Trial(connection, faults);
        List<String> shown = CreateTable.of(connection, table.name())
                .orElseThrow(() -> mismatch("cannot be read as a whole"))
                .definitions();
        constraints = shown.stream().filter(line -> !line.startsWith("`")).toList();
        dropAndRename(shown, Expressions.of(connection, table.name()));
        keys = new Rekeying(
                table.uniqueIndexes(), dropped.stream().map(TargetTable::fold).collect(Collectors.toSet()), renames);
        plan = new TablePlan(isRekeyed() ? reshape.now() : withPresentKeys(), dialect);
        retyping = new Retyping(table.name(), plan, dialect);
    }

    /**
     * Plans it.
     *
     * @throws FaultException when no table here can be as it asks
     */
    public static Reshaping of(Reshape reshape, TargetTable table, MysqlConnection connection, Faults faults)
            throws SQLException {
        List<Check> misnamed = Names.refusals(new TargetCatalog.Placement(reshape.now(), table.name()));
        if (!misnamed.isEmpty()) {
            throw new FaultException(requireNonNull(misnamed.get(0).fault()));
        }
        Reshaping reshaping = new Reshaping(reshape, table, connection, faults);
        reshaping.plan();
        return reshaping;
    }

    public List<Fill> fills() {
        return fills;
    }

    public List<Conversion> conversions() {
        return columns.values().stream()
                .filter(column -> column.isRetyped()
                        && column.expression == null
                        && !Retyping.widens(column.presentType(), column.type))
                .map(column -> new Conversion(requireNonNull(column.present), column.field()))
                .toList();
    }

    /** The columns as they will be. */
    public List<Field> fields() {
        return columns.values().stream().map(ColumnClause::field).toList();
    }

    /**
     * The statements, of which none is there when nothing is left to do.
     *
     * @param defaults for new columns by their names, as SQL, from which the rows that are there take their values
     */
    public Statements statements(Map<String, String> defaults) {
        List<String> clauses = new ArrayList<>(keys.drops());
        List<String> afterwards = new ArrayList<>();
        dropped.forEach(name -> clauses.add("DROP COLUMN " + Sql.quote(name)));
        String last = "";
        for (ColumnClause column : columns.values()) {
            if (column.present != null) {
                column.change().ifPresent(clauses::add);
                last = column.name;
            }
        }
        String previous = null;
        for (String name : sourceOrder()) {
            ColumnClause column = columns.get(fold(name));
            if (column != null && column.present == null) {
                boolean atEnd = last.equals(previous);
                boolean nullable = column.nullable;
                column.byDefault = defaults.get(name);
                column.nullable |= column.expression == null && !takesDefault(column.field());
                clauses.add("ADD COLUMN " + column.sql()
                        + (atEnd ? "" : previous == null ? " FIRST" : " AFTER " + Sql.quote(previous)));
                boolean provisional = column.byDefault != null || column.nullable != nullable;
                column.byDefault = null;
                column.nullable = nullable;
                if (provisional) {
                    afterwards.add("MODIFY COLUMN " + column.sql());
                }
                last = atEnd ? name : last;
            }
            previous = column == null ? previous : column.name;
        }
        clauses.addAll(keys.additions(constraints));
        return new Statements(statement(clauses), statement(afterwards));
    }

    /** MySQL gives the rows that are there NULL in a spatial column, whatever its default. */
    public static boolean takesDefault(Field column) {
        return column.type().filter(type -> type.kind() == Kind.GEOMETRY).isEmpty();
    }

    private Optional<String> statement(List<String> clauses) {
        return clauses.isEmpty()
                ? Optional.empty()
                : Optional.of("ALTER TABLE " + Sql.quote(table.name()) + " " + String.join(", ", clauses));
    }

    private void dropAndRename(List<String> shown, Map<String, String> expressions) {
        changes(TableChange.Dropped.class)
                .forEach(change -> table.field(change.column()).ifPresent(field -> dropped.add(field.name())));
        changes(TableChange.Renamed.class).stream()
                .filter(change -> table.field(change.from()).isPresent())
                .forEach(change -> renames.put(fold(change.from()), change.to()));
        for (Field field : table.fields()) {
            if (dropped.contains(field.name())) {
                continue;
            }
            String line = shown.stream()
                    .filter(each -> each.startsWith(Sql.quote(field.name()) + " "))
                    .findFirst()
                    .orElseThrow(() -> mismatch("changed while it was being looked at"));
            ColumnClause column = new ColumnClause(field, line, expressions.get(field.name()), dialect);
            column.name = renames.getOrDefault(fold(field.name()), field.name());
            column.follow(renames);
            if (columns.put(fold(column.name), column) != null) {
                throw mismatch("has a column " + column.name + " already, so no other can take that name");
            }
        }
    }

    private void plan() {
        changes(TableChange.Renamed.class).forEach(change -> column(change.to()));
        changes(TableChange.Loosened.class)
                .forEach(change -> column(change.column()).ifPresent(column -> column.nullable = true));
        Set<String> retyped = new HashSet<>();
        changes(TableChange.Retyped.class).forEach(change -> retyped.add(change.column()));
        Map<String, TableChange.Added> added = new HashMap<>();
        changes(TableChange.Added.class).forEach(change -> added.put(change.column(), change));
        for (SourceColumn source : plan.columns) {
            if (added.containsKey(source.name())) {
                add(source, added.get(source.name()).fill() != null);
            } else if (retyped.contains(source.name())) {
                column(source.name()).ifPresent(column -> retype(column, source));
            }
        }
        // An expression may name any of them, so all must be there first.
        plan.columns.stream()
                .filter(source -> added.containsKey(source.name()) || retyped.contains(source.name()))
                .forEach(source -> compute(source, added.containsKey(source.name())));
        if (isRekeyed()) {
            rekey(added.values());
        }
        if (keys.dropsAny()) {
            // The server numbers only a column at the head of a key.
            Set<String> heads = keys.wholeKeys().stream().map(key -> key.get(0)).collect(Collectors.toSet());
            columns.forEach((name, column) -> column.numbered &= heads.contains(name));
        }
        makeRoom();
        for (Column source : reshape.now().layout().columns()) {
            TableChange.Added change = added.get(source.name());
            ColumnClause column = change == null ? null : column(source.name()).orElseThrow();
            if (change != null && column != null && column.expression == null) {
                fills.add(new Fill(source, column.field(), change.fill(), column.present));
            }
        }
    }

    private void add(SourceColumn source, boolean filled) {
        boolean nullable = source.attribute().nullable() || !filled;
        ColumnClause column = columns.get(fold(source.name()));
        if (column != null) {
            column.type = retyping.choose(column.type, null, source);
            column.nullable |= nullable && column.expression == null;
            // An earlier try may have ended between its two statements.
            column.byDefault = filled ? null : column.byDefault;
        } else {
            columns.put(
                    fold(source.name()), new ColumnClause(source.name(), retyping.planned(source), nullable, dialect));
        }
    }

    private void retype(ColumnClause column, SourceColumn source) {
        String oldName = changes(TableChange.Renamed.class).stream()
                .filter(change -> change.to().equals(source.name()))
                .map(TableChange.Renamed::from)
                .findFirst()
                .orElse(source.name());
        Column was = reshape.was().columns().stream()
                .filter(each -> each.name().equals(oldName))
                .findFirst()
                .orElse(null);
        column.type = retyping.choose(column.type, was, source);
        column.nullable |= source.attribute().nullable();
    }

    /** As a creation does, it has the target compute what it can. The values of a stored column travel all the same. */
    private void compute(SourceColumn source, boolean added) {
        ColumnClause column = columns.get(fold(source.name()));
        if (column == null || (column.present != null && (added || column.expression == null))) {
            return;
        }
        column.expression = plan.mayCompute(source) ? source.attribute().expression() : null;
        column.virtual = source.attribute().virtual();
        if (column.expression != null && accepts.test(trialDefinition())) {
            column.nullable = source.attribute().nullable();
            return;
        }
        column.expression = null;
        if (!source.travels()) {
            columns.remove(fold(source.name()));
            if (column.present != null) {
                dropped.add(column.present.name());
            }
        }
    }

    /** A server may demand a primary key even of a temporary table. */
    private String trialDefinition() {
        return columns.values().stream()
                .map(ColumnClause::bare)
                .collect(joining(", ", "(tailrace_key INT PRIMARY KEY, ", ") ENGINE = InnoDB"));
    }

    private void rekey(Collection<TableChange.Added> added) {
        keys.rekey(
                reshape,
                plan.keys,
                added.stream()
                        .filter(change -> change.fill() == null)
                        .map(change -> fold(change.column()))
                        .collect(Collectors.toSet()));
        for (UniqueKey key : keys.added) {
            key.columns().forEach(name -> column(name).orElseThrow().nullable &= !key.primary());
            for (SourceColumn source : plan.columns) {
                ColumnClause column = key.columns().contains(source.name()) ? columns.get(fold(source.name())) : null;
                if (column != null && !Retyping.suitsKey(column.type, source)) {
                    column.type = retyping.planned(source);
                }
            }
        }
    }

    /** A column that grows may take room in a key or in the row from one that has not changed. */
    private void makeRoom() {
        Map<String, Declared> types = new LinkedHashMap<>();
        Set<String> grown = new HashSet<>();
        Set<String> fixed = new HashSet<>();
        keys.added.forEach(key -> key.columns().forEach(name -> grown.add(fold(name))));
        columns.forEach((name, column) -> {
            if (MysqlType.parse(column.type.declaration()).isPresent()) {
                types.put(name, column.type);
            }
            if (column.present == null || column.isRetyped()) {
                grown.add(name);
            }
            String known = Sql.quote(column.present == null ? column.name : column.present.name());
            if (constraints.stream().anyMatch(line -> line.contains(known))) {
                fixed.add(name);
            }
        });
        Room room = new Room(types);
        for (List<String> key : keys.wholeKeys()) {
            fixed.addAll(key);
            if (!Collections.disjoint(key, grown) && types.keySet().containsAll(key)) {
                room.fitKey(key);
            }
        }
        // The source's own server has found room for its row. Where there is none, the target says so.
        if (!grown.isEmpty() && !SourceColumn.isOwn(reshape.now())) {
            room.fitRow(
                    fixed,
                    SourceColumn.keyOf(reshape.now().layout()).stream()
                            .map(TargetTable::fold)
                            .toList());
        }
        types.forEach((name, type) -> requireNonNull(columns.get(name)).type = type);
    }

    /** A definition's keys count only when the table is rekeyed, and a column's type depends on whether one has it. */
    private TableDefinition withPresentKeys() {
        TableDefinition now = reshape.now();
        Map<String, String> spellings = new HashMap<>();
        now.attributes().forEach(column -> spellings.put(fold(column.name()), column.name()));
        List<UniqueKey> present = keys.wholeKeys().stream()
                .map(key -> new UniqueKey(
                        "",
                        key.stream()
                                .map(name -> spellings.getOrDefault(name, name))
                                .toList(),
                        false,
                        false,
                        true))
                .toList();
        return new TableDefinition(now.engine(), now.layout(), now.attributes(), present, List.of(), List.of());
    }

    /** Only the attributes know the places of virtual columns, and they need not be complete. */
    private List<String> sourceOrder() {
        List<String> sent =
                reshape.now().layout().columns().stream().map(Column::name).toList();
        List<String> all =
                reshape.now().attributes().stream().map(Attribute::name).toList();
        return all.containsAll(sent)
                ? all
                : Stream.concat(sent.stream(), all.stream()).distinct().toList();
    }

    /** A column of the source by its new name. Only one whose values do not travel may be missing. */
    private Optional<ColumnClause> column(String name) {
        ColumnClause column = columns.get(fold(name));
        if (column == null
                && reshape.now().layout().columns().stream()
                        .anyMatch(each -> each.name().equals(name))) {
            throw mismatch("lacks column " + name);
        }
        return Optional.ofNullable(column);
    }

    private boolean isRekeyed() {
        return !changes(TableChange.Rekeyed.class).isEmpty();
    }

    private <T extends TableChange> List<T> changes(Class<T> kind) {
        return reshape.changes().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    private FaultException mismatch(String how) {
        return TableFault.TARGET_TABLE_MISMATCH.exception("Table " + table.name() + " " + how + ".");
    }
}
