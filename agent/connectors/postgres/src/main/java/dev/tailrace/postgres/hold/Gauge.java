package dev.tailrace.postgres.hold;

import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Retention;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Measures the log that a slot holds, in one statement. */
final class Gauge {
    /** The longest header of a page of the log. An insert position that is only so far ahead has nothing before it to flush. */
    private static final int PAGE_HEADER_BYTES = 40;

    /** Columns that only later versions have are read through JSON. */
    private static final String READING = """
            SELECT (flushed - '0/0')::int8 AS flushed, (restart_lsn - '0/0')::int8 AS restart,
                   greatest(pg_current_wal_lsn() - restart_lsn, 0)::int8 AS held,
                   nullif(pg_size_bytes(current_setting('max_slot_wal_keep_size')), -1) AS most,
                   CASE WHEN NOT active THEN (1000 * extract(epoch FROM (to_jsonb(s) ->> 'inactive_since')::timestamptz - now()
                        + nullif(current_setting('idle_replication_slot_timeout', true)::interval, '0')))::int8 END AS millis,
                   (flushed - '0/0') %% current_setting('wal_block_size')::int = 0
                        AND pg_current_wal_insert_lsn() - flushed > %d AS mid_record,
                   confirmed_flush_lsn - restart_lsn > pg_size_bytes(current_setting('wal_segment_size')) AS trailing
            FROM pg_replication_slots s, pg_current_wal_flush_lsn() AS flushed
            WHERE slot_name = ?::name AND database = current_database() AND restart_lsn IS NOT NULL AND wal_status <> 'lost'
            """.formatted(PAGE_HEADER_BYTES);

    /**
     * One look at the slot.
     *
     * @param midRecord whether the flush may have stopped within a record, where no stream can get to
     * @param trailing whether the slot holds much log before what was confirmed
     */
    private record Reading(
            long flushed,
            long restart,
            long held,
            @Nullable Long most,
            @Nullable Long millis,
            boolean midRecord,
            boolean trailing) {}

    private final String name;
    private long lastFlushed;
    private long stirredAtRestart;

    Gauge(String name) {
        this.name = name;
    }

    @Nullable
    Retention read(PostgresConnection connection) throws SQLException {
        List<Reading> readings = Sql.list(
                connection,
                READING,
                row -> new Reading(
                        row.getLong("flushed"),
                        row.getLong("restart"),
                        row.getLong("held"),
                        row.getObject("most", Long.class),
                        row.getObject("millis", Long.class),
                        row.getBoolean("mid_record"),
                        row.getBoolean("trailing")),
                name);
        if (readings.isEmpty()) {
            return null;
        }
        Reading now = readings.get(0);
        if (now.flushed() == lastFlushed) {
            stirIfStuck(connection, now);
        }
        lastFlushed = now.flushed();
        Duration expiresIn = now.millis() == null ? null : Duration.ofMillis(Math.max(0, now.millis()));
        return new Retention(Position.of(now.flushed()), now.held(), true, now.most(), expiresIn);
    }

    /**
     * A server that has fallen idle may leave a record half flushed. It also stops logging its running transactions, and only
     * at such a record does a stream move the slot's restart_lsn. The commit of a transaction that writes nothing ends both.
     */
    private void stirIfStuck(PostgresConnection connection, Reading now) throws SQLException {
        boolean stuck = now.trailing() && now.restart() != stirredAtRestart;
        if (stuck) {
            stirredAtRestart = now.restart();
        }
        if (stuck || now.midRecord()) {
            Sql.execute(connection, "SELECT pg_current_xact_id()");
        }
    }
}
