package dev.tailrace.mysql.prepare;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.prepare.TypeChoice.Declared;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.values.Misfit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chooses the type of a column that is there, for a source's column that is new or has a new type. */
record Retyping(TableName table, TablePlan plan, Dialect dialect) {
    /**
     * It is the type that the column would be created with, unless its owner has given it another that will still do.
     *
     * @param was absent for a column that is new on the source
     */
    Declared choose(Declared present, @Nullable Column was, SourceColumn now) {
        SourceColumn before = was == null ? null : SourceColumn.of(was, now.own() != null);
        boolean asCreated = before != null
                && Types.choose(before, dialect) instanceof Declared created
                && created.spelling().equals(present.spelling());
        Fit fit = MysqlType.parse(present.declaration())
                .map(type -> Fit.of(now, type))
                .orElse(Fit.NONE);
        boolean willDo = fit == Fit.WHOLE || (fit != Fit.NONE && plan.untyped.containsKey(now.name()));
        if (!asCreated && willDo && suitsKey(present, now)) {
            return present;
        }
        Declared planned = planned(now);
        return before != null && keepsCollation(present, planned, before, now) && suitsKey(present, now)
                ? planned.under(requireNonNull(present.collation()))
                : planned;
    }

    Declared planned(SourceColumn column) {
        TypeChoice.None none = plan.untyped.get(column.name());
        if (none != null) {
            throw new FaultException(Misfit.noType(
                    table, column.name(), column.attribute().declaration(), none.reason(), none.wayOut()));
        }
        return requireNonNull(plan.types.get(column.name()));
    }

    /** Whether an index on it would tell apart all that the source's does. */
    static boolean suitsKey(Declared type, SourceColumn column) {
        boolean spelled = column.type() == LogicalType.TEXT || column.type() == LogicalType.JSON;
        return !column.inKey()
                || !spelled
                || (type.collation() == null
                        ? !type.declaration().equals("json")
                        : CollationNames.keepsApart(type.collation(), column.collation()));
    }

    /** Whether the change must not take the table from a character set that its owner chose. */
    private static boolean keepsCollation(Declared present, Declared planned, SourceColumn was, SourceColumn now) {
        if (present.collation() == null || planned.collation() == null || was.type() != now.type()) {
            return false;
        }
        return was.own() == null
                || (Objects.equals(
                                was.own().charset(), requireNonNull(now.own()).charset())
                        && !CollationNames.charsetOf(CollationNames.modern(present.collation()))
                                .equals(CollationNames.charsetOf(planned.collation())));
    }

    /** Whether the server's conversion is sure to keep every value. */
    static boolean widens(Declared from, Declared to) {
        MysqlType old = MysqlType.parse(from.declaration()).orElse(null);
        return old != null
                && Family.of(old.kind()) == Family.of(to.type().kind())
                && Fit.of(SourceColumn.of(new Column("", old.logical(), from.declaration(), ""), true), to.type())
                        == Fit.WHOLE;
    }
}
