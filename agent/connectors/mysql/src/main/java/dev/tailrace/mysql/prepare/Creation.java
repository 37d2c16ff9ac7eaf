package dev.tailrace.mysql.prepare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableDefinition.Attribute;
import dev.tailrace.spi.tables.TableDefinition.UniqueKey;
import dev.tailrace.spi.values.Misfit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the statement that creates one table. */
final class Creation {
    private static final int MAX_COLUMNS = 1017;

    private final TableName name;
    private final TablePlan plan;
    private final Dialect dialect;
    private final Collection<Check> problems;

    /** The generated columns that the target will compute too. */
    private final Set<String> computed = new HashSet<>();

    Creation(TableName name, TablePlan plan, Dialect dialect, Collection<Check> problems) {
        this.name = name;
        this.plan = plan;
        this.dialect = dialect;
        this.problems = problems;
    }

    /**
     * Empty when the table cannot be created.
     *
     * @param accepts says whether the server takes a table's definition, which is asked only about generated columns
     */
    Optional<String> statement(Predicate<String> accepts) {
        if (!judge()) {
            return Optional.empty();
        }
        // MySQL and MariaDB each have functions that the other lacks. A stored column's values travel all the same.
        for (SourceColumn column : plan.columns) {
            if (plan.mayCompute(column) && computed.add(column.name()) && !accepts.test(definition())) {
                computed.remove(column.name());
                if (!column.travels()) {
                    warn(Misfit.notComputed(name, column.name()));
                }
            }
        }
        return Optional.of("CREATE TABLE " + Sql.quote(name) + " " + definition());
    }

    private boolean judge() {
        List<Fault> refusals = new ArrayList<>();
        for (SourceColumn column : plan.columns) {
            TypeChoice.None none = plan.untyped.get(column.name());
            if (none != null) {
                refusals.add(Misfit.noType(
                        name, column.name(), column.attribute().declaration(), none.reason(), none.wayOut()));
            }
        }
        if (plan.columns.isEmpty() || plan.columns.size() > MAX_COLUMNS || !plan.fitsRow) {
            refusals.add(TableFault.COLUMN_DOES_NOT_FIT.fault(
                    "InnoDB has no row for the " + plan.columns.size() + " columns of table " + name
                            + ": a row has 1 to " + MAX_COLUMNS
                            + " columns, and 8 KB on its page, of which each long text takes 41 bytes.",
                    "Create the table on the target yourself, with shorter columns, or leave it out of the pipeline."));
        }
        refusals.forEach(fault -> problems.add(Check.failed("Table " + name, fault)));
        plan.types.forEach((column, type) -> {
            if (CollationNames.mayHideLabels(type.type())) {
                warn(TableFault.COLUMN_DOES_NOT_FIT.fault(
                        "A label of column " + column + " of table " + name
                                + " has a question mark, as the source shows an emoji too.",
                        "If it stands for another character, create the table on the target yourself."));
            }
        });
        plan.leftOut.forEach(column -> warn(Misfit.notComputed(name, column)));
        for (String column : plan.narrowed) {
            warn(TableFault.COLUMN_DOES_NOT_FIT.fault(
                    "Column " + column + " of table " + name + " is in a key, which has at most " + Room.KEY_BYTES
                            + " bytes, so it becomes "
                            + requireNonNull(plan.types.get(column)).declaration() + ".",
                    "Nothing is needed while its values fit. The pipeline stops before one that does not."));
        }
        plan.keys.stream()
                .filter(UniqueKey::deferrable)
                .forEach(key -> warn(TableFault.TARGET_TABLE_MISMATCH.fault(
                        "The deferrable key " + key.name() + " of table " + name
                                + " is left out, since the target checks every key at once.",
                        "Nothing is needed: the source keeps its values unique.")));
        return refusals.isEmpty();
    }

    private String definition() {
        List<SourceColumn> columns = plan.columns.stream()
                .filter(column -> column.travels() || computed.contains(column.name()))
                .toList();
        Set<String> names = columns.stream().map(SourceColumn::name).collect(Collectors.toSet());
        List<UniqueKey> keys = plan.keys.stream()
                .filter(key -> !key.deferrable() && names.containsAll(key.columns()))
                .toList();
        // A table has one such column at most, at the head of a key, and never a decimal.
        Optional<SourceColumn> numbered = columns.stream()
                .filter(column -> column.attribute().identity()
                        && (column.own() != null || column.type() != LogicalType.DECIMAL)
                        && keys.stream().anyMatch(key -> key.columns().get(0).equals(column.name())))
                .findFirst();
        Set<String> taken = new HashSet<>(Set.of("", "primary"));
        return Stream.concat(
                        columns.stream()
                                .map(column -> column(column.attribute())
                                        + (numbered.equals(Optional.of(column)) ? " AUTO_INCREMENT" : "")),
                        keys.stream().map(key -> key(key, taken)))
                .collect(joining(",\n    ", "(\n    ", "\n) ENGINE = InnoDB ROW_FORMAT = DYNAMIC"));
    }

    /** NULL is spelled out, since a TIMESTAMP may otherwise not allow it. MariaDB says neither of a generated column. */
    private String column(Attribute column) {
        String typed = Sql.quote(column.name()) + " "
                + requireNonNull(plan.types.get(column.name())).sql();
        String nullability = column.nullable() ? " NULL" : " NOT NULL";
        if (!computed.contains(column.name())) {
            return typed + nullability;
        }
        return typed + " GENERATED ALWAYS AS (" + column.expression() + (column.virtual() ? ") VIRTUAL" : ") STORED")
                + (dialect.isMariaDb() ? "" : nullability);
    }

    static String key(UniqueKey key, Set<String> taken) {
        String columns = "(" + Sql.quote(key.columns().stream().distinct().toList()) + ")";
        if (key.primary()) {
            return "PRIMARY KEY " + columns;
        }
        boolean named = Names.flaw(key.name()).isEmpty() && taken.add(TargetTable.fold(key.name()));
        return "UNIQUE KEY " + (named ? Sql.quote(key.name()) + " " : "") + columns;
    }

    private void warn(Fault fault) {
        problems.add(Check.warning("Table " + name, fault));
    }
}
