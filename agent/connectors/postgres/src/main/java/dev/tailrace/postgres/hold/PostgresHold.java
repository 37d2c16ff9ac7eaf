package dev.tailrace.postgres.hold;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.Refusals;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.Identity;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.log.Fence;
import dev.tailrace.postgres.log.Holder;
import dev.tailrace.postgres.log.Lineage;
import dev.tailrace.postgres.log.SlotState;
import dev.tailrace.postgres.log.Witness;
import dev.tailrace.postgres.schemas.Explainer;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Retention;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A load's slot and publication. It is safe for use by many threads. */
public final class PostgresHold implements LogHold {
    /**
     * An autovacuum gives way to a waiting lock after deadlock_timeout, a second by default. Our own commits need not wait
     * for a standby.
     */
    private static final String SESSION = "SET lock_timeout = '1500ms'; SET synchronous_commit = local";

    private static final String INSPECTING = "inspecting the source";

    private static final String NAMES = """
            SELECT slot_name FROM pg_replication_slots WHERE slot_name ~ ?
            UNION SELECT pubname FROM pg_publication WHERE pubname ~ ?
            """;

    /** All that the outcome of an inspection depends on. */
    private record Occasion(
            Pulse pulse,
            List<TableLayout> tables,
            Baseline baseline,
            @Nullable Position needed,
            boolean overtaken) {}

    private final Connections connections;
    private final Lineage lineage;
    private final Tenure tenure;
    private final String name;
    private final Fence fence;
    private final Gauge gauge;

    private final KeptSession<PostgresConnection> watching;

    /** The baseline that inspections last gave out, which is large for many tables. */
    private Baseline latest = Baseline.UNKNOWN;

    private String latestText = latest.text();

    /** Where the engine last said that a stream would go on. */
    private @Nullable Position needed;

    /** A running stream confirms more at any time. What the slot had confirmed a round earlier, the engine must have by now. */
    private long confirmedAtLastRetention;

    private long confirmedAtLastInspection;
    private boolean overtaken;
    private boolean claimed;

    /** Of the last inspection, if that found nothing. */
    private @Nullable Occasion uneventful;

    private volatile long advancedTo;

    public PostgresHold(Connections connections, Lineage lineage, Tenure tenure) {
        this.lineage = lineage;
        this.connections = connections;
        this.tenure = tenure;
        this.name = HoldName.of(tenure);
        this.fence = new Fence(name, tenure.epoch());
        this.gauge = new Gauge(name);
        this.watching = new KeptSession<>(connections.faults(), this::open);
    }

    /** A new load adopts the server that it finds, so it also clears away what a copy has inherited. */
    @Override
    public Taken take(List<TableName> tables) {
        clear(false);
        String doing = "publishing the tables";
        try (PostgresConnection connection = open()) {
            List<TableName> distinct = tables.stream().distinct().toList();
            requireReplicable(connection, distinct);
            // Decoding looks the publication up as of each change, so it must be older than the slot.
            Publication.create(connection, fence, distinct);
            doing = "creating replication slot " + name;
            long start = Slot.create(connection, name);
            return new Taken(
                    Witness.at(connection.server(), start).position(start),
                    baseline(connection, distinct).text());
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
        Optional<Baseline> known = known(baseline);
        Inspector.Result result =
                watching.with(INSPECTING, connection -> inspect(connection, tables, known.orElse(Baseline.UNKNOWN)));
        if (known.isEmpty()) {
            tables.forEach(
                    table -> result.findings()
                            .doubt(
                                    table.name(),
                                    "The agent has no record of how the source's tables were stored, as after a move or a takeover. A table that was rewritten, "
                                            + "or a partition that was attached or detached, since the last inspection has gone unseen."));
        }
        if (!result.baseline().equals(latest)) {
            latest = result.baseline();
            latestText = latest.text();
        }
        return result.findings().with(latestText);
    }

    @Override
    public Evolution explain(Shape was, TableLayout now, String lineage) {
        return watching.with(
                "tracing a change of " + now.name(),
                connection -> new Explainer(connection, was, now, lineage).explain());
    }

    @Override
    public String cover(List<TableLayout> tables, List<TableLayout> fresh, @Nullable String baseline) {
        Baseline before = known(baseline).orElse(Baseline.UNKNOWN);
        estrangement(before).ifPresent(fault -> {
            throw new FaultException(fault);
        });
        try (PostgresConnection connection = open()) {
            fence.admit(connection);
            return new Coverage(connection, name).cover(tables, fresh, before).text();
        } catch (SQLException e) {
            throw connections.faults().ofDefinition(e, "changing the tables of publication " + name);
        }
    }

    @Override
    public synchronized @Nullable Retention retention(Position needed) {
        this.needed = needed;
        overtaken = confirmedAtLastRetention > Math.max(needed.number(), advancedTo);
        confirmedAtLastRetention = confirmedAtLastInspection;
        return watching.with(INSPECTING, connection -> Optional.ofNullable(gauge.read(connection)))
                .orElse(null);
    }

    /** The server reads all the log that it passes, so this has a session of its own. */
    @Override
    public void advance(Position position) {
        if (position.number() <= advancedTo) {
            return;
        }
        lineage.require(position);
        try (PostgresConnection connection = open()) {
            fence.admit(connection);
            SlotState slot = SlotState.read(connection, name);
            if (slot.active()
                    || slot.loss(slot.timeline()).isPresent()
                    || slot.confirmed() > position.number()
                    || isInherited(connection, name)) {
                return;
            }
            slot.gap(position).ifPresent(fault -> {
                throw new FaultException(fault);
            });
            if (Slot.advance(connection, slot, position)) {
                advancedTo = position.number();
            }
        } catch (SQLException e) {
            throw connections.faults().of(e, "advancing replication slot " + name);
        }
    }

    @Override
    public void release() {
        clear(true);
    }

    private synchronized Optional<Baseline> known(@Nullable String baseline) {
        return baseline == null
                ? Optional.empty()
                : baseline.equals(latestText) ? Optional.of(latest) : Baseline.parse(baseline);
    }

    private Optional<Fault> estrangement(Baseline baseline) {
        return baseline.source().isEmpty() ? Optional.empty() : lineage.estrangement(baseline.source());
    }

    /** Nothing is judged, and nothing mended, on a server that is not the pipeline's. */
    private Inspector.Result inspect(PostgresConnection connection, List<TableLayout> tables, Baseline baseline)
            throws SQLException {
        Findings findings = new Findings();
        Optional<Fault> stranger = estrangement(baseline);
        if (stranger.isPresent()) {
            findings.fault(stranger.get());
            return new Inspector.Result(baseline, findings);
        }
        if (!claimed) {
            fence.claim(connection);
            claimed = true;
        }
        Occasion occasion = new Occasion(Pulse.take(connection, name), tables, baseline, needed, overtaken);
        if (occasion.equals(uneventful)) {
            return new Inspector.Result(baseline, findings);
        }
        SlotState slot = SlotState.read(connection, name);
        confirmedAtLastInspection = slot.confirmed();
        Optional<Position> position = Optional.ofNullable(needed);
        int knownOn = Identity.parse(baseline.source()).map(Identity::timeline).orElse(slot.timeline());
        position.flatMap(lineage::divergence)
                .or(() -> slot.loss(knownOn))
                .or(() -> position.filter(at -> overtaken || slot.flushed() < at.number())
                        .flatMap(slot::gap))
                .ifPresent(findings::fault);
        Inspector.Result result = new Inspector(connection, name, baseline, findings).inspect(tables);
        uneventful = findings.isEmpty() && result.baseline().equals(baseline) ? occasion : null;
        return result;
    }

    /** Whether this server has that slot and publication only for being a copy of the one on which they were made. */
    private boolean isInherited(PostgresConnection connection, String held) throws SQLException {
        return Fence.birthplace(connection, held)
                .flatMap(identity -> lineage.estrangement(identity.text()))
                .isPresent();
    }

    private void clear(boolean releasing) {
        watching.close();
        String prefix = HoldName.prefix(tenure.pipelineId());
        String pattern = "^" + prefix + "[0-9]{1,18}$";
        try (PostgresConnection connection = open()) {
            // A load that has been stopped never runs again, so any epoch may release it.
            if (!releasing) {
                fence.admit(connection);
            }
            fence.endEarlier(connection);
            for (String held : Sql.list(connection, NAMES, row -> row.getString(1), pattern, pattern)) {
                if (Long.parseLong(held.substring(prefix.length())) <= tenure.load()
                        && !(releasing && isInherited(connection, held))) {
                    Slot.drop(connection, held, tenure.epoch());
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
            TableState.read(view, name, oids).forEach((oid, state) -> entries.put(oid, Baseline.Entry.of(state)));
            return new Baseline(
                    connection.server().identity().text(),
                    Glance.at(connection, name, List.of()).hold().publicationVersion(),
                    entries,
                    Set.of());
        }
    }

    private FaultException undone(FaultException fault) {
        try {
            clear(false);
        } catch (FaultException e) {
            // The next take or release removes what is left; the first fault is the one to report.
            fault.addSuppressed(e);
        }
        return fault;
    }

    private PostgresConnection open() throws SQLException {
        PostgresConnection connection = connections.open(Holder.applicationName(name, tenure.epoch()));
        try {
            Sql.execute(connection, SESSION);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }
}
