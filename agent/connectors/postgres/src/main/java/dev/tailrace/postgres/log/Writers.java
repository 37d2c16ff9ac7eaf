package dev.tailrace.postgres.log;

import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Finds the transactions that are writing to tables, by their locks, which any login may see. A transaction keeps its locks until
 * its commit is visible, which may be long after the log has it. It is safe for use by many threads.
 */
public final class Writers {
    /** One that has no id has written nothing yet. An id, unlike a session, goes with a transaction when it is prepared. */
    private static final String HOLDERS = """
            WITH RECURSIVE member(oid) AS (
                SELECT unnest(?::int8[]::oid[])
              UNION
                SELECT c.oid FROM member m JOIN pg_inherits i ON i.inhparent = m.oid
                JOIN pg_class c ON c.oid = i.inhrelid AND c.relispartition),
            holder AS (
                SELECT min(pid) AS pid, bool_or(NOT granted) AS blocked,
                       array_agg(transactionid::text::int8) FILTER (WHERE locktype = 'transactionid' AND mode = 'ExclusiveLock') AS ids
                FROM pg_locks GROUP BY virtualtransaction
                HAVING bool_or(locktype = 'relation' AND granted AND relation IN (SELECT oid FROM member)
                               AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
                               AND mode = ANY (?::text[])))
            SELECT unnest(ids) FROM holder LEFT JOIN pg_stat_activity USING (pid)
            WHERE ? OR (blocked OR state LIKE 'idle in transaction%' OR wait_event IN ('ClientRead', 'PgSleep')) IS NOT TRUE
            """;

    private static final String ENDED = """
            SELECT NOT EXISTS (SELECT FROM pg_locks WHERE locktype = 'transactionid' AND mode = 'ExclusiveLock'
                               AND transactionid::text::int8 = ANY (?::int8[]))
            """;

    private static final String DOING = "looking for open transactions";
    private static final String ALTERING = "AccessExclusiveLock";
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final KeptSession<PostgresConnection> session;

    public Writers(Connections connections) {
        session = new KeptSession<>(connections);
    }

    /** As {@link Source#settling}. */
    public BooleanSupplier settling(List<TableLayout> tables, boolean openToo) {
        long[] ids = session.with(DOING, connection -> of(connection, tables, openToo));
        return () -> ids.length == 0 || session.with(DOING, connection -> haveEnded(connection, ids));
    }

    /** Their ids, as the log has them. */
    public static long[] of(PostgresConnection connection, List<TableLayout> tables, boolean openToo)
            throws SQLException {
        return holding(
                connection, tables, openToo, "RowExclusiveLock", "ShareRowExclusiveLock", "ExclusiveLock", ALTERING);
    }

    /** Those that may have altered a table and committed, though the catalog does not show it yet. */
    public static long[] altering(PostgresConnection connection, TableLayout table) throws SQLException {
        return holding(connection, List.of(table), false, ALTERING);
    }

    /** Waits for some transactions to end, and tells whether they did in time. */
    public static boolean await(PostgresConnection connection, long[] ids, Duration limit) throws SQLException {
        long start = System.nanoTime();
        while (!haveEnded(connection, ids)) {
            if (System.nanoTime() - start > limit.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        return true;
    }

    private static boolean haveEnded(PostgresConnection connection, long[] ids) throws SQLException {
        return Sql.one(connection, ENDED, row -> row.getBoolean(1), ids);
    }

    private static long[] holding(
            PostgresConnection connection, List<TableLayout> tables, boolean openToo, String... locks)
            throws SQLException {
        long[] oids =
                tables.stream().mapToLong(table -> Long.parseLong(table.id())).toArray();
        return Sql.list(connection, HOLDERS, row -> row.getLong(1), oids, locks, openToo).stream()
                .mapToLong(Long::longValue)
                .toArray();
    }
}
