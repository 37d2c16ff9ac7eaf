package dev.tailrace.postgres.hold;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.Refusals;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Retention;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A load's slot and publication. It is safe for use by many threads. */
public final class PostgresHold implements LogHold {
    /**
     * An autovacuum gives way to a waiting lock after deadlock_timeout, a second by default. Our own commits need not wait
     * for a standby.
     */
    private static final String SESSION = "SET lock_timeout = '1500ms'; SET synchronous_commit = local";

    private static final String NAMES = """
            SELECT slot_name FROM pg_replication_slots WHERE slot_name ~ ?
            UNION SELECT pubname FROM pg_publication WHERE pubname ~ ?
            """;

    private final Connections connections;
    private final Tenure tenure;
    private final String name;
    private final Gauge gauge;

    /** The inspections' session, and the baseline that they last gave out, which is large for many tables. */
    private @Nullable PostgresConnection watching;

    private Baseline latest = Baseline.UNKNOWN;
    private String latestText = latest.text();

    public PostgresHold(Connections connections, Tenure tenure) {
        this.connections = connections;
        this.tenure = tenure;
        this.name = HoldName.of(tenure);
        this.gauge = new Gauge(name);
    }

    @Override
    public Taken take(List<TableName> tables) {
        release();
        String doing = "publishing the tables";
        try (PostgresConnection connection = open()) {
            List<TableName> distinct = tables.stream().distinct().toList();
            requireReplicable(connection, distinct);
            // Decoding looks the publication up as of each change, so it must be older than the slot.
            Publication.create(connection, name, distinct);
            requireReplicable(connection, distinct);
            doing = "creating replication slot " + name;
            long start = Slot.create(connection, name);
            return new Taken(Position.of(start), baseline(connection, distinct).text());
        } catch (SQLException e) {
            throw undone(connections.faults().ofDefinition(e, doing));
        } catch (FaultException e) {
            throw undone(e);
        } catch (InterruptedException e) {
            FaultException fault = undone(ConnectionFault.CONNECTION_CUT.exception(
                    connections.faults().message(doing, "the agent gave up waiting")));
            Thread.currentThread().interrupt();
            throw fault;
        }
    }

    @Override
    public synchronized Inspection inspect(List<TableLayout> tables, @Nullable String baseline) {
        Optional<Baseline> known = baseline == null
                ? Optional.empty()
                : baseline.equals(latestText) ? Optional.of(latest) : Baseline.parse(baseline);
        Inspector.Result result = watch(
                connection -> new Inspector(connection, name, known.orElse(Baseline.UNKNOWN)).inspect(tables));
        if (known.isEmpty()) {
            result.findings()
                    .doubt(
                            "The agent lost its record of how the source's tables were stored. A table that was rewritten, "
                                    + "or a partition that was attached or detached, since the last inspection has gone unseen.");
        }
        if (!result.baseline().equals(latest)) {
            latest = result.baseline();
            latestText = latest.text();
        }
        return new Inspection(
                latestText,
                null,
                result.findings().faults(),
                result.findings().doubts());
    }

    @Override
    public synchronized @Nullable Retention retention(Position needed) {
        return watch(connection -> Optional.ofNullable(gauge.read(connection))).orElse(null);
    }

    /** The server reads all the log that it passes, so this has a session of its own. */
    @Override
    public void advance(Position position) {
        try (PostgresConnection connection = open()) {
            Slot.advance(connection, name, position);
        } catch (SQLException e) {
            throw connections.faults().of(e, "advancing replication slot " + name);
        }
    }

    @Override
    public void release() {
        stopWatching();
        String prefix = HoldName.prefix(tenure.pipelineId());
        String pattern = "^" + prefix + "[0-9]{1,18}$";
        try (PostgresConnection connection = open()) {
            for (String held : Sql.list(connection, NAMES, row -> row.getString(1), pattern, pattern)) {
                if (Long.parseLong(held.substring(prefix.length())) <= tenure.load()) {
                    Slot.drop(connection, held);
                    Publication.drop(connection, held);
                }
            }
        } catch (SQLException e) {
            throw connections.faults().ofDefinition(e, "dropping the pipeline's slot and publication");
        }
    }

    private static void requireReplicable(PostgresConnection connection, List<TableName> tables) throws SQLException {
        try (CatalogView view = CatalogView.open(connection)) {
            Refusals.require(view, tables);
        }
    }

    /** No snapshot has been opened yet, so the load sees whatever was done to the tables before this. */
    private Baseline baseline(PostgresConnection connection, List<TableName> tables) throws SQLException {
        Map<Long, Baseline.Entry> entries = new HashMap<>();
        try (CatalogView view = CatalogView.open(connection)) {
            List<Long> oids =
                    Refusals.require(view, tables).stream().map(Relation::oid).toList();
            TableState.read(view, name, oids).forEach((oid, state) -> entries.put(oid, new Baseline.Entry("", state)));
            return new Baseline(Glance.at(connection, name, List.of()).hold().publicationVersion(), entries);
        }
    }

    private FaultException undone(FaultException fault) {
        try {
            release();
        } catch (FaultException e) {
            // The next take or release removes what is left; the first fault is the one to report.
            fault.addSuppressed(e);
        }
        return fault;
    }

    /** Works on the kept session, or on a new one when that has been cut. */
    private <T> T watch(SqlFunction<PostgresConnection, T> work) {
        while (true) {
            PostgresConnection kept = watching;
            try {
                PostgresConnection connection = kept != null ? kept : open();
                watching = connection;
                return work.apply(connection);
            } catch (SQLException e) {
                stopWatching();
                if (kept == null) {
                    throw connections.faults().of(e, "inspecting the source");
                }
            }
        }
    }

    private synchronized void stopWatching() {
        if (watching != null) {
            watching.close();
            watching = null;
        }
    }

    private PostgresConnection open() throws SQLException {
        PostgresConnection connection = connections.open("tailrace hold");
        try {
            Sql.execute(connection, SESSION);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }
}
