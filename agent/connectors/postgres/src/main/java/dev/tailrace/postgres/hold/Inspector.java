package dev.tailrace.postgres.hold;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Refusal;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.Refusals;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.catalog.Relations;
import dev.tailrace.postgres.catalog.ReplicaIdentity;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.load.PageReader;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One inspection: a glance at everything, then a closer look at the tables whose catalog rows have changed. */
final class Inspector {
    /**
     * A load's reader holds its table against DDL for as long as its target takes, and all other statements queue behind that DDL.
     * Such a reader is ended, and its range is read again.
     */
    private static final String GIVE_WAY = """
            SELECT pg_terminate_backend(reader.pid) FROM pg_stat_activity reader
            WHERE application_name = %s AND usename = session_user AND datname = current_database()
              AND EXISTS (SELECT FROM pg_locks waiter WHERE NOT granted AND waitstart < now() - interval '1 second'
                          AND reader.pid = ANY (pg_blocking_pids(waiter.pid)))
            """.formatted(Sql.literal(PageReader.APPLICATION));

    private final PostgresConnection connection;
    private final String name;
    private final Baseline before;
    private final Findings findings;
    private final Map<Long, Baseline.Entry> entries;
    private final List<TableName> harmed = new ArrayList<>();

    record Result(Baseline baseline, Findings findings) {}

    Inspector(PostgresConnection connection, String name, Baseline before, Findings findings) {
        this.findings = findings;
        this.connection = connection;
        this.name = name;
        this.before = before;
        this.entries = new HashMap<>(before.tables());
    }

    Result inspect(List<TableLayout> tables) throws SQLException {
        Sql.execute(connection, GIVE_WAY);
        // The glance comes first: a change after it shows in the closer look, and then again in the next glance.
        Glance glance =
                Glance.at(connection, name, tables.stream().map(Inspector::oid).toList());
        judgeHold(glance.hold());
        List<TableLayout> changed = tables.stream()
                .filter(table -> {
                    Baseline.Entry entry = entries.get(oid(table));
                    return entry == null
                            || !entry.fingerprint().equals(glance.fingerprints().get(oid(table)));
                })
                .toList();
        if (!changed.isEmpty()) {
            lookCloser(changed, glance);
        }
        if (glance.hold().publicationVersion() != 0 && !glance.hold().whole()) {
            // After the tables' faults, because withdrawing a table may be the cause.
            findings.fault(
                    TableFault.TABLE_NOT_PUBLISHED.fault("Publication " + name + " no longer publishes every change."));
        }
        Baseline after = findings.faults().isEmpty()
                ? new Baseline(
                        connection.server().identity().text(), glance.hold().publicationVersion(), "", entries, before.detached())
                : before;
        return new Result(after, findings);
    }

    private void judgeHold(Glance.Hold hold) {
        if (hold.publicationVersion() == 0) {
            findings.fault(ConnectionFault.LOG_HOLD_LOST.fault("Publication " + name + " is gone from the source."));
        } else if (hold.whole()
                && before.publicationVersion() != 0
                && before.publicationVersion() != hold.publicationVersion()) {
            findings.doubt("Publication " + name
                    + " was altered. If it left out a kind of change for a while, those changes are missing.");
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
        Map<TableLayout, Relation> sound = new LinkedHashMap<>();
        for (TableLayout table : tables) {
            Relation relation = relations.get(oid(table));
            if (relation == null) {
                findings.fault(TableFault.TABLE_REPLACED.fault("Table " + table.name() + " was dropped."));
            } else if (isSound(table, relation, requireNonNull(states.get(oid(table))), glance.hold())) {
                sound.put(table, relation);
            }
        }
        if (!harmed.isEmpty() && glance.hold().needsIdentity()) {
            Publication.withdraw(connection, name, harmed);
        }
        for (Map.Entry<TableLayout, Relation> table : sound.entrySet()) {
            long oid = table.getValue().oid();
            TableState state = requireNonNull(states.get(oid));
            compare(
                    table.getKey(),
                    table.getValue(),
                    state,
                    glance.fingerprints().getOrDefault(oid, ""));
        }
    }

    /** Whether it is still the table of that name, with an identity, and all of its changes are published. */
    private boolean isSound(TableLayout table, Relation relation, TableState state, Glance.Hold hold) {
        Optional<Refusal> unidentified = ReplicaIdentity.refusal(relation);
        if (unidentified.isPresent() && state.membership() != 0) {
            harmed.add(relation.name());
        }
        Baseline.Entry entry = entries.get(relation.oid());
        boolean published =
                state.membership() != 0 && (entry == null || entry.state().membership() == state.membership());
        Optional<Refusal> unlogged = Refusals.logging(relation);
        TableFault lost = TableFault.TABLE_IDENTITY_LOST;
        if (!relation.name().equals(table.name())) {
            findings.fault(TableFault.TABLE_REPLACED.fault(
                    "Table " + table.name() + " was renamed to " + relation.name() + "."));
        } else if (unidentified.isPresent()) {
            findings.fault(lost.fault(
                    unidentified.get().sentence(table.name()) + " It is no longer published.",
                    unidentified.get().remedy(lost)));
        } else if (lostKeyUnderFull(table, relation)) {
            findings.fault(lost.fault(
                    "Table " + table.name() + " lost its primary key, so its rows may now repeat.",
                    "Reload the pipeline."));
        } else if (unlogged.isPresent()) {
            findings.fault(TableFault.TABLE_NOT_LOGGED.fault(
                    unlogged.get().sentence(table.name()),
                    "Make every partition a logged table, and reload the pipeline."));
        } else if (!published && hold.publicationVersion() != 0) {
            findings.fault(TableFault.TABLE_NOT_PUBLISHED.fault(
                    "Table " + table.name() + " was taken out of publication " + name + ", or given a filter in it."));
        } else {
            return published;
        }
        return false;
    }

    /** Under any other identity, the stream shows a change of key. */
    private static boolean lostKeyUnderFull(TableLayout table, Relation relation) {
        List<String> key = table.key().stream()
                .map(index -> table.columns().get(index).name())
                .toList();
        return ReplicaIdentity.isFull(relation)
                && table.hasKey()
                && key.stream().allMatch(column -> relation.attribute(column).isPresent())
                && relation.indexes().stream()
                        .noneMatch(index -> index.isUniqueKey() && !index.deferrable() && index.isOn(key));
    }

    private void compare(TableLayout table, Relation relation, TableState now, String fingerprint) throws SQLException {
        Baseline.Entry entry = entries.get(relation.oid());
        if (entry == null) {
            entries.put(relation.oid(), new Baseline.Entry(fingerprint, now));
            return;
        }
        TableState old = entry.state();
        new Rewrites(table, old, now, findings).judge();
        TableState judged = new Partitions(connection, findings).judge(relation, old, now);
        boolean whole = judged.parts().size() == now.parts().size();
        entries.put(
                relation.oid(), new Baseline.Entry(whole ? fingerprint : "", Rewrites.remembered(table, old, judged)));
    }

    static long oid(TableLayout table) {
        return Long.parseLong(table.id());
    }
}
