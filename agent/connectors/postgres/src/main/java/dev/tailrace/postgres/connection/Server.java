package dev.tailrace.postgres.connection;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * What a session has reached. Two are equal when they are one database of one running server, in one role.
 *
 * @param startedMicros when its postmaster started, in which even a copy of its disk differs
 */
public record Server(Identity identity, boolean standby, long startedMicros) {
    /** Any login may read all of these. */
    static final String QUERY = """
            SELECT (SELECT system_identifier FROM pg_control_system()) AS system, pg_is_in_recovery() AS standby,
                   CASE WHEN pg_is_in_recovery() THEN (SELECT to_hex(timeline_id) FROM pg_control_checkpoint())
                        ELSE left(pg_walfile_name(pg_current_wal_lsn()), 8) END AS timeline,
                   current_setting('port') AS port, current_setting('cluster_name') AS cluster,
                   (SELECT oid FROM pg_database WHERE datname = current_database()) AS database,
                   (extract(epoch FROM pg_postmaster_start_time()) * 1000000)::int8 AS started, pg_backend_pid() AS pid
            """;

    static Server of(ResultSet row) throws SQLException {
        return new Server(
                new Identity(
                        row.getString("system"),
                        Integer.parseUnsignedInt(row.getString("timeline"), 16),
                        row.getString("port"),
                        row.getString("database"),
                        row.getString("cluster")),
                row.getBoolean("standby"),
                row.getLong("started"));
    }
}
