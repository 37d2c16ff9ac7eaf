package dev.tailrace.postgres.hold;

import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.load.PageReader;
import java.sql.SQLException;

/**
 * The first query of an inspection. While its answer stays the same, no transaction has ended on the server and neither the log nor
 * the slot has moved, so there is nothing more to ask.
 */
record Pulse(String snapshot, String flushed, String slot) {
    /**
     * A load's reader holds its table against DDL for as long as its target takes, and all other statements queue behind that DDL.
     * The same statement ends such a reader, whose range is read again.
     */
    private static final String QUERY = """
            SELECT pg_current_snapshot()::text, pg_current_wal_flush_lsn()::text,
                   coalesce((SELECT s::text FROM pg_replication_slots s WHERE slot_name = ?::name), ''),
                   count(pg_terminate_backend(reader.pid))
            FROM pg_stat_activity reader
            WHERE application_name = %s AND usename = session_user AND datname = current_database()
              AND EXISTS (SELECT FROM pg_locks waiter WHERE NOT granted AND waitstart < now() - interval '1 second'
                          AND reader.pid = ANY (pg_blocking_pids(waiter.pid)))
            """.formatted(Sql.literal(PageReader.APPLICATION));

    static Pulse take(PostgresConnection connection, String slot) throws SQLException {
        return Sql.one(connection, QUERY, row -> new Pulse(row.getString(1), row.getString(2), row.getString(3)), slot);
    }
}
