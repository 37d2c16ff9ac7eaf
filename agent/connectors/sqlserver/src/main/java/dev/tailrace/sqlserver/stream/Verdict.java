package dev.tailrace.sqlserver.stream;

import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.rows.StoredRow;
import dev.tailrace.sqlserver.rows.StoredTable;
import dev.tailrace.sqlserver.tables.Account;
import dev.tailrace.sqlserver.transactions.Transactions;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one transaction did to one table, judged by all of its traces before any is passed on. */
final class Verdict {
    private final Storage was;
    private final Storage now;
    private final boolean needsMarks;
    private final Set<Trace.Kind> kinds = EnumSet.noneOf(Trace.Kind.class);
    private boolean switched;
    private boolean defines;

    /** {@code needsMarks} is whether only marked records are changes of data. The others are then those of a rebuild or a rewrite. */
    Verdict(Storage was, Storage now, boolean needsMarks) {
        this.was = was;
        this.now = now;
        this.needsMarks = needsMarks;
    }

    void weigh(Trace trace, boolean isSwitch) {
        switched |= isSwitch;
        defines |= trace.isOfCatalog();
        // The partitions that an online rebuild is filling have every change a second time.
        if (!trace.isOfCatalog()
                && (trace.kind() == Trace.Kind.MARKED_ROW || was.partitions().contains(trace.subject()))) {
            kinds.add(isRow(trace) && !isReadable(trace) ? Trace.Kind.ODD_ROW : trace.kind());
        }
    }

    /** {@code statement} is the transaction's name. */
    Optional<Account> account(@Nullable String statement) {
        boolean rebuilt = !was.partitions().equals(now.partitions());
        boolean releases = kinds.contains(Trace.Kind.RELEASED);
        if (switched) {
            return Optional.of(Account.SWITCHED);
        } else if (kinds.contains(Trace.Kind.ODD_ROW)) {
            return Optional.of(Account.ROW_FORM);
        } else if (needsMarks && (kinds.contains(Trace.Kind.ROW) || kinds.contains(Trace.Kind.LOST_ROW))) {
            return rebuilt ? Optional.empty() : Optional.of(defines ? Account.REWRITTEN : Account.UNMARKED);
        } else if (!needsMarks && rebuilt) {
            return Optional.of(Account.REBUILT);
        } else if (kinds.contains(Trace.Kind.PAGE) || (kinds.contains(Trace.Kind.EXTENT) && isLoad(statement))) {
            return Optional.of(Account.LOADED);
        } else if ((releases || kinds.contains(Trace.Kind.EMPTIED))
                && (now.partitions().size() > 1 || (releases && !"TRUNCATE TABLE".equals(statement)))) {
            return Optional.of(Account.EMPTIED);
        } else if (kinds.contains(Trace.Kind.LOST_ROW)) {
            return Optional.of(Account.ROW_LOST);
        }
        return !rebuilt && kinds.equals(Set.of(Trace.Kind.VALUE)) ? Optional.of(Account.VALUE_APART) : Optional.empty();
    }

    /** How to read a trace that is a change of a row. The columns are those that the transaction leaves. */
    Optional<StoredTable> reader(Trace trace) {
        boolean counts = trace.kind() == Trace.Kind.MARKED_ROW
                || (trace.kind() == Trace.Kind.ROW
                        && !needsMarks
                        && now.partitions().contains(trace.subject()));
        return counts && isReadable(trace) ? storage(trace).reader(trace.subject()) : Optional.empty();
    }

    Storage storage(Trace trace) {
        return now.partitions().contains(trace.subject()) ? now : was;
    }

    /** Whether a value that its row only points to may have changed. */
    boolean writesValues() {
        return kinds.contains(Trace.Kind.VALUE)
                || now.columns().stream().anyMatch(column -> column.type().id() == ColumnType.XML);
    }

    /** Deletes give up pages too. Within an application's transaction, only the lack of rows tells a load from those. */
    private boolean isLoad(@Nullable String statement) {
        return Transactions.LOADS.contains(String.valueOf(statement))
                || (kinds.equals(Set.of(Trace.Kind.EXTENT))
                        && ("INSERT".equals(statement) || "user_transaction".equals(statement)));
    }

    private static boolean isRow(Trace trace) {
        return trace.kind() == Trace.Kind.ROW || trace.kind() == Trace.Kind.MARKED_ROW;
    }

    private boolean isReadable(Trace trace) {
        return storage(trace).reader(trace.subject()).isPresent()
                && (trace.before().length() == 0 || StoredRow.isWhole(trace.before()))
                && (trace.after().length() == 0 || StoredRow.isWhole(trace.after()));
    }
}
