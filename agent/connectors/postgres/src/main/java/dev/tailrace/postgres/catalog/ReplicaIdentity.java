package dev.tailrace.postgres.catalog;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.RuleFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.connectors.jdbc.Refusal;
import dev.tailrace.connectors.jdbc.Wording;
import dev.tailrace.postgres.connection.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the log says of the row that an update or a delete means. */
public final class ReplicaIdentity {
    private ReplicaIdentity() {}

    public static boolean isFull(Relation table) {
        return table.replicaIdentity() == 'f';
    }

    /** The columns that identify a row of a table that has no {@link #refusal}. With none, whole rows do. */
    public static List<String> key(Relation table) {
        return index(table)
                .filter(index -> flaw(table, index).isEmpty())
                .map(Relation.Index::columns)
                .orElse(List.of());
    }

    /**
     * Why the table must not be published: either its changes could not be applied, or the server would begin to refuse the
     * application's UPDATE and DELETE.
     */
    public static Optional<Refusal> refusal(Relation table) {
        Optional<String> flaw = flaw(table);
        if (flaw.isPresent()) {
            return Optional.of(mend(table, flaw.get(), table.withPartitions()));
        }
        List<String> key = key(table);
        List<Relation> unfit = table.leaves().stream()
                .filter(leaf -> !leaf.isForeign() && !carries(leaf, key))
                .toList();
        if (unfit.isEmpty()) {
            return Optional.empty();
        }
        String partitions =
                Wording.named("partition", unfit.stream().map(Relation::name).toList());
        return Optional.of(mend(
                table,
                key.isEmpty()
                        ? "has no key, and REPLICA IDENTITY FULL is not set on " + partitions
                        : "has a key that is not in the replica identity of " + partitions,
                unfit));
    }

    /** A partition logs old rows by its own identity, whatever its root's is. */
    private static boolean carries(Relation leaf, List<String> key) {
        return flaw(leaf).isEmpty()
                && (isFull(leaf) || (!key.isEmpty() && key(leaf).containsAll(key)));
    }

    private static Optional<Relation.Index> index(Relation table) {
        Predicate<Relation.Index> chosen =
                table.replicaIdentity() == 'i' ? Relation.Index::replicaIdentity : Relation.Index::primary;
        return table.indexes().stream().filter(chosen).findFirst();
    }

    private static Optional<String> flaw(Relation table) {
        if (isFull(table)) {
            return virtualColumn(table)
                    .map(column -> "has REPLICA IDENTITY FULL and the virtual generated column " + column
                            + ", which cannot be published");
        }
        if (table.replicaIdentity() == 'n') {
            return Optional.of("has REPLICA IDENTITY NOTHING");
        }
        Optional<Relation.Index> index = index(table);
        if (index.isEmpty()) {
            return Optional.of(
                    table.replicaIdentity() == 'i'
                            ? "has lost the index of its replica identity"
                            : "has no primary key");
        }
        return flaw(table, index.get());
    }

    private static Optional<String> flaw(Relation table, Relation.Index index) {
        String identified = "is identified by " + index.name();
        if (!index.valid()) {
            return Optional.of(identified + ", which is not valid");
        }
        if (index.deferrable()) {
            return Optional.of(identified + ", which is deferrable");
        }
        return table.attributes().stream()
                .filter(column -> column.isGenerated() && index.columns().contains(column.name()))
                .findFirst()
                .map(column -> identified + ", which holds the generated column " + column.name());
    }

    private static Optional<String> virtualColumn(Relation table) {
        return table.attributes().stream()
                .filter(Relation.Attribute::isVirtual)
                .map(Relation.Attribute::name)
                .findFirst();
    }

    private static Refusal mend(Relation table, String reason, List<Relation> unfit) {
        List<String> statements = new ArrayList<>();
        for (Relation relation : unfit) {
            if (!relation.isForeign()) {
                statements.add(statement(relation, relation.oid() == table.oid(), key(table)));
            }
        }
        return new Refusal(TableFault.TABLE_WITHOUT_IDENTITY, reason, statements);
    }

    /** The cheapest identity that the relation can have: a key that it has already, or else whole rows. */
    private static String statement(Relation relation, boolean isRoot, List<String> rootKey) {
        String alter = "ALTER TABLE " + Sql.quote(relation.name());
        boolean virtual = virtualColumn(relation).isPresent();
        Optional<Relation.Index> usable = relation.indexes().stream()
                .filter(index -> isRoot
                        || ((virtual || !rootKey.isEmpty()) && index.columns().containsAll(rootKey)))
                .filter(index -> index.isUniqueKey() && flaw(relation, index).isEmpty())
                .filter(index -> relation.attributes().stream()
                        .allMatch(column -> column.notNull() || !index.columns().contains(column.name())))
                .findFirst();
        if (usable.isPresent()) {
            return alter + " REPLICA IDENTITY "
                    + (usable.get().primary()
                            ? "DEFAULT"
                            : "USING INDEX " + Sql.quote(usable.get().name()));
        }
        return alter + (virtual ? " ADD PRIMARY KEY (<columns>), REPLICA IDENTITY DEFAULT" : " REPLICA IDENTITY FULL");
    }

    /** The failure of a table whose log lacks values of old rows. */
    static Optional<Check> unlessFull(Relation table) {
        String[] statements = Stream.concat(Stream.of(table), table.leaves().stream())
                .filter(each -> !isFull(each))
                .map(each -> "ALTER TABLE " + Sql.quote(each.name()) + " REPLICA IDENTITY FULL")
                .distinct()
                .toArray(String[]::new);
        Fault fault = RuleFault.WHOLE_ROWS_NEEDED.fault(
                "Table " + table.name()
                        + " needs REPLICA IDENTITY FULL, since both directions settle a conflict by whole rows.",
                "Run the statement on that database.");
        return statements.length == 0
                ? Optional.empty()
                : Optional.of(Check.failed("Table " + table.name(), fault, statements));
    }
}
