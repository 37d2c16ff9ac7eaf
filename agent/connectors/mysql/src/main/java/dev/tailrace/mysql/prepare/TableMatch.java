package dev.tailrace.mysql.prepare;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.connectors.jdbc.WayBack;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.prepare.TargetTable.Field;
import dev.tailrace.mysql.prepare.TargetTable.Index;
import dev.tailrace.mysql.prepare.TypeChoice.Declared;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.spi.values.Misfit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds every way in which a table that exists would not take its source's rows as they are. */
final class TableMatch {
    private static final String CHECKED =
            "Nothing is needed while its values fit. The pipeline stops before one that does not.";

    private final TargetCatalog.Placement placement;
    private final TablePlan plan;
    private final TargetTable table;
    private final Collection<Check> problems;

    /** On the way back, the columns that refuse some of the source's values. */
    private final Set<String> narrower = new LinkedHashSet<>();

    TableMatch(TargetCatalog.Placement placement, TablePlan plan, TargetTable table, Collection<Check> problems) {
        this.placement = placement;
        this.plan = plan;
        this.table = table;
        this.problems = problems;
    }

    void judge() {
        problems.addAll(table.obstacles());
        if (!table.isPlain()) {
            return;
        }
        Set<Field> own = new LinkedHashSet<>(table.fields());
        List<String> computed = new ArrayList<>(plan.leftOut);
        for (SourceColumn column : plan.columns) {
            Field field = table.field(column.name()).orElse(null);
            if (!column.travels()) {
                computed.add(column.name());
            } else if (field == null) {
                mismatch(
                        "Table " + table.name() + " lacks column " + column.name() + ".",
                        alter("ADD", column, column.name()));
            } else {
                own.remove(field);
                judgeType(column, field);
                judgeFilling(column, field);
            }
        }
        computed.stream()
                .filter(column -> table.field(column).filter(Field::isGenerated).isEmpty())
                .forEach(column -> warn(Misfit.notComputed(table.name(), column)));
        WayBack.narrower(table.name(), narrower).ifPresent(problems::add);
        own.forEach(this::judgeOwn);
        judgeKey();
        table.uniqueIndexes().forEach(index -> judgeIndex(index, own));
    }

    /** A narrower column is accepted where no type would do better, or where the source sets no limit to match. */
    private void judgeType(SourceColumn column, Field field) {
        Declared planned = plan.types.get(column.name());
        boolean whole = planned != null && !plan.narrowed.contains(column.name());
        boolean asPlanned =
                whole && field.type().equals(Optional.ofNullable(planned).map(Declared::type));
        Fit fit = asPlanned
                ? Fit.WHOLE
                : field.type().map(type -> Fit.of(column, type)).orElse(Fit.NONE);
        String message = named(field) + " is " + field.declaration() + ", which does not hold every "
                + column.attribute().declaration() + " as it is.";
        if (placement.returning() && (fit == Fit.CHECKED || fit == Fit.NARROWER)) {
            narrower.add(field.name());
        } else if (fit == Fit.CHECKED || (fit == Fit.NARROWER && (!whole || column.isUnlimited()))) {
            warn(TableFault.TARGET_TABLE_MISMATCH.fault(message, CHECKED));
        } else if (fit != Fit.WHOLE) {
            TypeChoice.None none = plan.untyped.get(column.name());
            fail(
                    none == null
                            ? TableFault.TARGET_TABLE_MISMATCH.fault(message)
                            : Misfit.noType(
                                    table.name(),
                                    column.name(),
                                    column.attribute().declaration(),
                                    none.reason(),
                                    none.wayOut()),
                    alter("MODIFY", column, field.name()));
        }
    }

    private void judgeFilling(SourceColumn column, Field field) {
        boolean refusesNull = column.attribute().nullable() && !field.nullable();
        if (refusesNull && placement.returning()) {
            narrower.add(field.name());
        } else if (refusesNull) {
            mismatch(named(field) + " is NOT NULL, and " + placement.whyNull(column.name()) + ".", allowNull(field));
        }
        if (field.isGenerated() && column.attribute().expression() == null && placement.returning()) {
            problems.add(WayBack.computed(table.name(), field.name()));
        } else if (field.isGenerated() && column.attribute().expression() == null) {
            mismatch(named(field) + " is generated on the target only.", alter("MODIFY", column, field.name()));
        } else if (field.isGenerated()
                && !spelling(field.expression())
                        .equals(spelling(column.attribute().expression()))) {
            warn(TableFault.TARGET_TABLE_MISMATCH.fault(named(field) + " computes " + field.expression()
                    + " on the target and " + column.attribute().expression() + " on the source."));
        }
    }

    private void judgeOwn(Field field) {
        if (!field.nullable() && !field.hasDefault() && !field.numbered() && !field.isGenerated()) {
            mismatch(
                    named(field) + " is NOT NULL with no default, and the source has no such column.",
                    allowNull(field));
        }
    }

    private void judgeKey() {
        List<String> key = SourceColumn.keyOf(placement.source().layout());
        if (!key.isEmpty() && table.indexOn(key).isEmpty()) {
            mismatch(
                    "Table " + table.name() + " has no unique index on exactly the source's key ("
                            + String.join(", ", key) + ").",
                    alter("ADD UNIQUE (" + Sql.quote(key) + ")"));
        }
    }

    /** An index takes every row of the source when it has all the columns of one of its keys, and tells their values apart. */
    private void judgeIndex(Index index, Set<Field> own) {
        String named = "Table " + table.name() + " has the unique key " + index.name();
        if (own.stream()
                .anyMatch(field -> index.columns().contains(TargetTable.fold(field.name())) && keepsRowsApart(field))) {
            return;
        }
        List<List<SourceColumn>> keys = plan.keys.stream()
                .filter(key -> !key.deferrable()
                        && index.columns()
                                .containsAll(key.columns().stream()
                                        .map(TargetTable::fold)
                                        .toList()))
                .map(key -> plan.columns.stream()
                        .filter(column -> key.columns().contains(column.name()))
                        .toList())
                .toList();
        // A definition carries neither expressions nor prefixes, so a source of this engine may well have the same.
        boolean unknown = index.columns().contains("") || (index.prefixed() && SourceColumn.isOwn(placement.source()));
        boolean merging = keys.stream().allMatch(key -> key.stream().anyMatch(this::merges));
        if (placement.returning()) {
            if (unknown || index.prefixed() || merging) {
                problems.add(WayBack.stricter(table.name(), index.name()));
            }
            return;
        }
        if (unknown) {
            warn(TableFault.TARGET_TABLE_MISMATCH.fault(
                    named + ", which could refuse a row of the source.", "Drop it, unless the source has the same."));
        } else if (keys.isEmpty() || index.prefixed()) {
            mismatch(
                    named + " (" + String.join(", ", index.columns())
                            + "), which the source lacks, or checks less strictly.",
                    alter("DROP INDEX " + Sql.quote(index.name())));
        }
        if (merging) {
            keys.stream().flatMap(List::stream).filter(this::merges).forEach(this::refuseCollation);
        }
    }

    /** Only text has spellings, and an ENUM or a SET is compared by number. */
    private boolean merges(SourceColumn column) {
        boolean spelled = (column.type() == LogicalType.TEXT || column.type() == LogicalType.JSON)
                && !column.is(Kind.INET4)
                && !column.is(Kind.INET6);
        return spelled
                && table.field(column.name())
                        .filter(field -> field.type()
                                .filter(type -> Family.of(type.kind()) == Family.TEXT)
                                .isPresent())
                        .filter(field ->
                                !CollationNames.keepsApart(requireNonNull(field.collation()), column.collation()))
                        .isPresent();
    }

    private void refuseCollation(SourceColumn column) {
        Field field = table.field(column.name()).orElseThrow();
        mismatch(
                named(field) + " is in a key and has the collation " + field.collation()
                        + ", under which values that differ on the source may be equal.",
                alter("MODIFY", column, field.name()));
    }

    /** Whether a column of the target's own is different, or NULL, in every row. */
    private static boolean keepsRowsApart(Field field) {
        return field.numbered() || (field.nullable() && !field.hasDefault() && !field.isGenerated());
    }

    /** Servers print one expression with different brackets, spaces, quotes and names of character sets. */
    private static String spelling(@Nullable String expression) {
        return String.valueOf(expression).toLowerCase(Locale.ROOT).replaceAll("_\\w+(?=\\\\?')|[\\s()`\\\\]", "");
    }

    /** The statement that gives a column its planned type, if it has one. */
    private String[] alter(String verb, SourceColumn column, String name) {
        Declared planned = plan.types.get(column.name());
        return planned == null
                ? new String[0]
                : new String[] {
                    alter(verb + " " + Sql.quote(name) + " " + planned.sql()
                            + (column.attribute().nullable() ? " NULL" : " NOT NULL"))
                };
    }

    private String allowNull(Field field) {
        return alter("MODIFY " + Sql.quote(field.name()) + " " + field.sql() + " NULL");
    }

    private String alter(String change) {
        return "ALTER TABLE " + Sql.quote(table.name()) + " " + change;
    }

    private String named(Field field) {
        return "Column " + field.name() + " of table " + table.name();
    }

    private void mismatch(String message, String... statements) {
        fail(TableFault.TARGET_TABLE_MISMATCH.fault(message), statements);
    }

    private void fail(Fault fault, String... statements) {
        problems.add(Check.failed("Table " + table.name(), fault, statements));
    }

    private void warn(Fault fault) {
        problems.add(Check.warning("Table " + table.name(), fault));
    }
}
