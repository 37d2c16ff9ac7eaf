package dev.tailrace.postgres.log;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.Identity;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Server;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.changes.Position;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How the server that a source reaches descends from those that the pipeline has known. It is safe for use by many threads. */
public final class Lineage {
    /** A line of a history file: an earlier timeline, and where it was left. */
    private static final Pattern FORK =
            Pattern.compile("^\\s*(\\d+)\\s+(\\p{XDigit}+)/(\\p{XDigit}+)", Pattern.MULTILINE);

    private final Connections connections;
    private @Nullable Map<Integer, Position> forks;

    /** The connections must all be to one server. */
    public Lineage(Connections connections) {
        this.connections = connections;
    }

    /**
     * Why this is neither the database that had that identity, nor a promoted copy of it; empty when it is.
     *
     * @throws FaultException a transient one, when it is a standby that may yet take over
     */
    public Optional<Fault> estrangement(String earlier) {
        Identity now = connections.server().identity();
        Identity then = Identity.parse(earlier).orElse(null);
        if (then == null || !then.system().equals(now.system())) {
            return replaced("leads to another cluster than the pipeline's");
        }
        if (!then.database().equals(now.database())) {
            return replaced(
                    "leads to another database of the pipeline's cluster, or to one that was dropped and made again");
        }
        connections.requirePrimary(connections.server());
        return descent(then.timeline(), then.equals(now));
    }

    /** Why what was read up to this position is not part of this server's past; empty when its timelines allow it. */
    public Optional<Fault> divergence(Position position) {
        Witness witness = Witness.of(position).orElse(null);
        if (witness == null) {
            return Optional.empty();
        }
        Server server = connections.server();
        connections.requirePrimary(server);
        Optional<Fault> fault = descent(
                witness.timeline(), witness.identity() == witness.on(server).identity());
        if (fault.isPresent() || witness.timeline() == server.identity().timeline()) {
            return fault;
        }
        Position fork = requireNonNull(forks().get(witness.timeline()));
        return fork.isBefore(position)
                ? Optional.of(
                        PipelineFault.SOURCE_REPLACED.fault(
                                "Connection " + connections.name()
                                        + " leads to a server that was promoted or restored at "
                                        + Lsn.format(fork) + ", and the pipeline had read on to " + Lsn.format(position)
                                        + ". The targets may hold changes that the source has lost.",
                                "Reload the pipeline. From PostgreSQL 17 on, synchronized_standby_slots keeps a pipeline from getting ahead of a standby."))
                : Optional.empty();
    }

    /** Throws the {@link #divergence}. */
    public void require(Position position) {
        divergence(position).ifPresent(fault -> {
            throw new FaultException(fault);
        });
    }

    private Optional<Fault> descent(int timeline, boolean identical) {
        int current = connections.server().identity().timeline();
        if (timeline == current) {
            return identical
                    ? Optional.empty()
                    : replaced(
                            "leads to a copy of the pipeline's database, or its server's port or cluster_name has changed");
        }
        return timeline < current && forks().containsKey(timeline)
                ? Optional.empty()
                : replaced("leads to a server on timeline " + current
                        + ", which does not descend from the pipeline's timeline " + timeline
                        + ". It may be a former primary, or an older copy");
    }

    private synchronized Map<Integer, Position> forks() {
        if (forks == null) {
            try (PostgresConnection connection = connections.openReplication("tailrace")) {
                String history = Sql.one(
                        connection,
                        "TIMELINE_HISTORY " + connection.server().identity().timeline(),
                        row -> row.getString(2));
                forks = FORK.matcher(history)
                        .results()
                        .collect(Collectors.toMap(
                                line -> Integer.parseInt(line.group(1)),
                                line -> Position.of((Long.parseLong(line.group(2), 16) << Integer.SIZE)
                                        | Long.parseLong(line.group(3), 16)),
                                (first, repeated) -> first));
            } catch (SQLException e) {
                throw connections.faults().ofDefinition(e, "reading the history of the server's timeline");
            }
        }
        return forks;
    }

    private Optional<Fault> replaced(String how) {
        return Optional.of(PipelineFault.SOURCE_REPLACED.fault("Connection " + connections.name() + " " + how + "."));
    }
}
