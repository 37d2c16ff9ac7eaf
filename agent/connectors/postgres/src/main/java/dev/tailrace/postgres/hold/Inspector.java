package dev.tailrace.postgres.hold;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Refusal;
import dev.tailrace.connectors.jdbc.Wording;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.Refusals;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.catalog.Relations;
import dev.tailrace.postgres.catalog.ReplicaIdentity;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One inspection: a glance at everything, then a closer look at the tables whose catalog rows have changed. */
final class Inspector {
    private final PostgresConnection connection;
    private final String name;
    private final Baseline before;
    private final Findings findings;
    private final Map<Long, Baseline.Entry> entries;
    private final Set<String> detached;
    private final List<TableName> harmed = new ArrayList<>();

    record Result(Baseline baseline, Findings findings) {}

    Inspector(PostgresConnection connection, String name, Baseline before, Findings findings) {
        this.findings = findings;
        this.connection = connection;
        this.name = name;
        this.before = before;
        this.entries = new HashMap<>(before.tables());
        this.detached = new HashSet<>(before.detached());
    }

    Result inspect(List<TableLayout> tables) throws SQLException {
        // The glance comes first: a change after it shows in the closer look, and then again in the next glance.
        Glance glance =
                Glance.at(connection, name, tables.stream().map(Inspector::oid).toList());
        judgeHold(glance.hold(), tables);
        List<TableLayout> changed =
                tables.stream().filter(table -> hasChanged(table, glance)).toList();
        if (!changed.isEmpty() && glance.hold().publicationVersion() != 0) {
            lookCloser(changed, glance);
        }
        if (glance.hold().publicationVersion() != 0 && !glance.hold().whole()) {

            findings.fault(TableFault.TABLE_NOT_PUBLISHED.fault(
                    "Publication " + name + " no longer publishes every change.", "Reload the pipeline."));
        }
        Baseline after = !findings.hasFaults()
                ? new Baseline(
                        connection.server().identity().text(), glance.hold().publicationVersion(), entries, detached)
                : before;
        return new Result(after, findings);
    }

    private void judgeHold(Glance.Hold hold, List<TableLayout> tables) {
        if (hold.publicationVersion() == 0) {
            findings.fault(ConnectionFault.LOG_HOLD_LOST.fault("Publication " + name + " is gone from the source."));
        } else if (hold.whole()
                && before.publicationVersion() != 0
                && before.publicationVersion() != hold.publicationVersion()) {
            tables.forEach(table -> findings.doubt(
                    table.name(),
                    "Publication " + name
                            + " was altered. If it left out a kind of change for a while, those changes are missing."));
        }
    }

    private void lookCloser(List<TableLayout> tables, Glance glance) throws SQLException {
        List<Long> oids = tables.stream().map(Inspector::oid).toList();
        Map<Long, Relation> relations = new HashMap<>();
        Map<Long, TableState> states;
        try (CatalogView view = CatalogView.open(connection)) {
            Relations.in(view).byOid(oids).forEach(relation -> relations.put(relation.oid(), relation));
            states = TableState.read(view, name, oids);
        }
        for (TableLayout table : tables) {
            Relation relation = relations.get(oid(table));
            if (relation == null) {
                detach(table, TableFault.TABLE_REPLACED.fault("Table " + table.name() + " was dropped."));
                continue;
            }
            TableState state = requireNonNull(states.get(oid(table)));
            String fingerprint = glance.fingerprints().getOrDefault(oid(table), "");
            if (state.membership() != 0 && ReplicaIdentity.refusal(relation).isPresent()) {
                harmed.add(relation.name());
            }
            detachment(table, relation, state).ifPresent(fault -> detach(table, fault));
            if (detached.contains(Baseline.nameOf(table))) {
                entries.put(oid(table), new Baseline.Entry(fingerprint, state));
            } else {
                findings.altered(table.name());
                compare(relation, state, fingerprint);
            }
        }
        if (!harmed.isEmpty() && glance.hold().needsIdentity() && !Publication.withdraw(connection, name, harmed)) {
            findings.fault(TableFault.TABLE_IDENTITY_LOST.fault(
                    "The source's " + Wording.named("table", harmed) + " could not be locked, so publication " + name
                            + " no longer publishes any update or delete.",
                    "Give every table a primary key, or have the source log whole rows. Then reload the pipeline."));
        }
    }

    private boolean hasChanged(TableLayout table, Glance glance) {
        Baseline.Entry entry = entries.get(oid(table));
        String fingerprint = glance.fingerprints().get(oid(table));
        return fingerprint == null
                ? !detached.contains(Baseline.nameOf(table))
                : entry == null || !entry.fingerprint().equals(fingerprint);
    }

    private void detach(TableLayout table, Fault fault) {
        if (detached.add(Baseline.nameOf(table))) {
            findings.detached(table.name(), fault);
        }
    }

    /** Why the log no longer has all the changes of the table of that name, each with its row's identity. */
    private Optional<Fault> detachment(TableLayout table, Relation relation, TableState state) {
        TableFault lost = TableFault.TABLE_IDENTITY_LOST;
        Optional<Refusal> unidentified = ReplicaIdentity.refusal(relation);
        Optional<Refusal> unlogged = Refusals.logging(relation);
        Baseline.Entry entry = entries.get(relation.oid());
        if (!relation.name().equals(table.name())) {
            return Optional.of(TableFault.TABLE_REPLACED.fault(
                    "Table " + table.name() + " was renamed to " + relation.name() + "."));
        }
        if (unidentified.isPresent()) {
            return unidentified.map(refusal ->
                    lost.fault(refusal.sentence(table.name()) + " It is no longer published.", refusal.remedy(lost)));
        }
        if (lostKeyUnderFull(table, relation)) {
            return Optional.of(lost.fault(
                    "Table " + table.name() + " lost its primary key, so its rows may now repeat.",
                    "Resync the table."));
        }
        if (unlogged.isPresent()) {
            return unlogged.map(refusal -> TableFault.TABLE_NOT_LOGGED.fault(
                    refusal.sentence(table.name()), "Make every partition a logged table."));
        }
        if (state.membership() == 0 || (entry != null && entry.state().membership() != state.membership())) {
            return Optional.of(TableFault.TABLE_NOT_PUBLISHED.fault(
                    "Table " + table.name() + " was taken out of publication " + name + ", or given a filter in it."));
        }
        return Optional.empty();
    }

    /** Under any other identity, the stream shows a change of key. */
    private static boolean lostKeyUnderFull(TableLayout table, Relation relation) {
        List<String> key = table.key().stream()
                .map(index -> table.columns().get(index).name())
                .toList();
        return ReplicaIdentity.isFull(relation)
                && ReplicaIdentity.key(relation).isEmpty()
                && table.hasKey()
                && key.stream().allMatch(column -> relation.attribute(column).isPresent())
                && relation.indexes().stream()
                        .noneMatch(index -> index.isUniqueKey() && !index.deferrable() && index.isOn(key));
    }

    private void compare(Relation relation, TableState now, String fingerprint) throws SQLException {
        Baseline.Entry entry = entries.get(relation.oid());
        if (entry == null) {
            entries.put(relation.oid(), new Baseline.Entry(fingerprint, now));
            return;
        }
        TableState old = entry.state();
        TableState remembered = new Rewrites(relation.name(), old, now, findings).judge();
        TableState judged = new Partitions(connection, findings).judge(relation, old, remembered);
        boolean whole = judged.parts().size() == now.parts().size();
        entries.put(relation.oid(), new Baseline.Entry(whole ? fingerprint : "", judged));
    }

    static long oid(TableLayout table) {
        return Long.parseLong(table.id());
    }
}
