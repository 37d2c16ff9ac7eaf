package dev.tailrace.postgres.log;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.changes.Position;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a server has under the name of a pipeline's slot.
 *
 * @param oddity how it differs from a slot that Tailrace makes
 * @param invalidation the server's reason for giving it up
 * @param confirmed the position before which it sends nothing
 * @param lacksFailover whether it is no failover slot, on a server where Tailrace makes those
 * @param flushed where the server's log ends
 */
public record SlotState(
        String name,
        boolean exists,
        boolean active,
        @Nullable String oddity,
        @Nullable String invalidation,
        long confirmed,
        boolean lacksFailover,
        long flushed,
        int timeline) {
    /** Columns that only later versions have are read through JSON. */
    private static final String QUERY = """
            SELECT s.slot_name IS NOT NULL AS present, s.active,
                   CASE WHEN s.slot_type <> 'logical' THEN 'is physical' WHEN s.plugin <> 'pgoutput' THEN 'has plugin ' || s.plugin
                        WHEN s.database <> current_database() THEN 'belongs to database ' || s.database
                        WHEN s.temporary THEN 'is temporary' WHEN s.two_phase THEN 'decodes prepared transactions' END AS oddity,
                   coalesce(to_jsonb(s) ->> 'invalidation_reason', CASE WHEN s.wal_status = 'lost' THEN 'wal_removed' END) AS invalidation,
                   (coalesce(s.confirmed_flush_lsn, pg_current_wal_insert_lsn()) - '0/0')::int8 AS confirmed,
                   to_jsonb(s) ->> 'failover' = 'false' AS lacks_failover, (pg_current_wal_flush_lsn() - '0/0')::int8 AS flushed
            FROM (SELECT ?::name AS name) ours LEFT JOIN pg_replication_slots s ON s.slot_name = ours.name
            """;

    public static SlotState read(PostgresConnection connection, String name) throws SQLException {
        return Sql.one(
                connection,
                QUERY,
                row -> new SlotState(
                        name,
                        row.getBoolean("present"),
                        row.getBoolean("active"),
                        row.getString("oddity"),
                        row.getString("invalidation"),
                        row.getLong("confirmed"),
                        row.getBoolean("lacks_failover"),
                        row.getLong("flushed"),
                        connection.server().identity().timeline()),
                name);
    }

    /**
     * Why it is of no use from any position.
     *
     * @param knownOn the timeline on which the pipeline last had it
     */
    public Optional<Fault> loss(int knownOn) {
        if (!exists) {
            return Optional.of(
                    knownOn < timeline
                            ? ConnectionFault.SLOT_LEFT_BEHIND.fault("The source was promoted or restored to timeline "
                                    + timeline + ", and replication slot " + name + " had not been synchronized to it.")
                            : ConnectionFault.SLOT_MISSING.fault(
                                    "Replication slot " + name + " is gone from the source."));
        }
        if (oddity != null) {
            return Optional.of(recreated(oddity));
        }
        return Optional.ofNullable(invalidation).map(this::invalidated);
    }

    /** Why it cannot go on from this position. Asked for one that the slot has passed, a server starts from the slot's and says nothing. */
    public Optional<Fault> gap(Position from) {
        if (flushed < from.number()) {
            return Optional.of(PipelineFault.SOURCE_REPLACED.fault("The source's log ends before " + Lsn.format(from)
                    + ", which the pipeline has already read. The server was restored, or is an older copy."));
        }
        if (confirmed <= from.number()) {
            return Optional.empty();
        }
        String where = "stands at " + Lsn.format(Position.of(confirmed))
                + ", and the pipeline has only what came before " + Lsn.format(from);
        return Optional.of(
                lacksFailover
                        ? recreated("is no failover slot, " + where)
                        : ConnectionFault.SLOT_ADVANCED.fault("Replication slot " + name + " " + where + "."));
    }

    private Fault recreated(String how) {
        return ConnectionFault.SLOT_RECREATED.fault(
                "Replication slot " + name + " was dropped and made again: the one of that name " + how + ".");
    }

    private Fault invalidated(String reason) {
        String message = "The source invalidated replication slot " + name + " (" + reason + ")";
        ConnectionFault code = ConnectionFault.SLOT_INVALIDATED;
        return switch (reason) {
            case "wal_removed" ->
                code.fault(
                        message + ": it held more log than max_slot_wal_keep_size allows.",
                        "Raise max_slot_wal_keep_size if the pipeline may fall this far behind, and reload the pipeline.");
            case "idle_timeout" ->
                code.fault(
                        message + ": nobody read from it for longer than idle_replication_slot_timeout.",
                        "Raise idle_replication_slot_timeout if the pipeline may pause for this long, and reload the pipeline.");
            case "rows_removed" ->
                code.fault(
                        message + ": while the server was a standby, catalog rows that the slot needed were vacuumed.",
                        "Keep hot_standby_feedback on and primary_slot_name set on the standbys, and reload the pipeline.");
            case "wal_level_insufficient" ->
                code.fault(
                        message + ": while the server was a standby, its primary's wal_level was not logical.",
                        "Set wal_level to logical on every server, and reload the pipeline.");
            default -> code.fault(message + ".");
        };
    }
}
