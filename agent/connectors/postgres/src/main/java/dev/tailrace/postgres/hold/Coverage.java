package dev.tailrace.postgres.hold;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.Refusals;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.log.Writers;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Changes which tables a publication has, while its slot goes on. */
final class Coverage {
    /**
     * Before the releases of May 2025, a transaction that wrote to a table before it was published and commits after makes a
     * walsender pass over that table from then on, until the publication is altered again.
     */
    private static final String FORGETS_TABLES = """
            SELECT v < 140018 OR v BETWEEN 150000 AND 150012 OR v BETWEEN 160000 AND 160008 OR v BETWEEN 170000 AND 170004
            FROM CAST(current_setting('server_version_num') AS int) AS v
            """;

    private static final Duration WRITERS_PATIENCE = Duration.ofSeconds(5);

    private final PostgresConnection connection;
    private final String name;

    Coverage(PostgresConnection connection, String name) {
        this.connection = connection;
        this.name = name;
    }

    /** As {@link LogHold#cover}. */
    Baseline cover(List<TableLayout> tables, List<TableLayout> fresh, Baseline before) throws SQLException {
        long version = version();
        if (version == 0) {
            throw ConnectionFault.LOG_HOLD_LOST.exception("Publication " + name + " is gone from the source.");
        }
        Set<Long> wanted = tables.stream().map(Inspector::oid).collect(Collectors.toSet());
        Set<Long> taken = fresh.stream().map(Inspector::oid).collect(Collectors.toSet());
        Map<Long, Publication.Member> members = Publication.members(connection, name);
        Predicate<Publication.Member> leaves =
                member -> !wanted.contains(member.oid()) || (member.filtered() && taken.contains(member.oid()));
        Publication.remove(
                connection,
                name,
                members.values().stream()
                        .filter(leaves)
                        .map(Publication.Member::name)
                        .toList());
        members.values().removeIf(leaves);

        // A table that has lost its name since it was described is left to the next inspection.
        List<Relation> found;
        try (CatalogView view = CatalogView.open(connection)) {
            found = Refusals.require(
                    view, fresh.stream().map(TableLayout::name).distinct().toList());
        }
        Publication.add(
                connection,
                name,
                found.stream()
                        .filter(table -> taken.contains(table.oid()) && !members.containsKey(table.oid()))
                        .map(Relation::name)
                        .toList());
        boolean known = version == before.publicationVersion();
        if (!fresh.isEmpty() && Sql.one(connection, FORGETS_TABLES, row -> row.getBoolean(1))) {
            remind(fresh);
        }

        Map<Long, Baseline.Entry> entries = new HashMap<>(before.tables());
        entries.keySet().retainAll(wanted);
        try (CatalogView view = CatalogView.open(connection)) {
            TableState.read(view, name, taken)
                    .forEach((oid, state) -> entries.merge(
                            oid,
                            Baseline.Entry.of(state),
                            (old, now) -> old.state().membership() == state.membership() ? old : now));
        }
        Set<String> detached = tables.stream()
                .map(Baseline::nameOf)
                .filter(before.detached()::contains)
                .collect(Collectors.toCollection(HashSet::new));
        fresh.forEach(table -> detached.remove(Baseline.nameOf(table)));
        return new Baseline(before.source(), known ? version() : before.publicationVersion(), entries, detached);
    }

    private void remind(List<TableLayout> fresh) throws SQLException {
        if (!Writers.await(connection, Writers.of(connection, fresh, true), WRITERS_PATIENCE)) {
            throw ConnectionFault.SERVER_UNAVAILABLE.exception(
                    "This release of PostgreSQL cannot begin to publish a table while an open transaction has written to it.",
                    "End that transaction, or update the source to its latest minor release.");
        }
        Sql.execute(connection, "ALTER PUBLICATION " + name + " SET (publish_via_partition_root = true)");
    }

    private long version() throws SQLException {
        return Glance.at(connection, name, List.of()).hold().publicationVersion();
    }
}
