package dev.tailrace.postgres.log;

import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.changes.Position;
import java.sql.SQLException;
import java.util.Locale;

/** Positions in PostgreSQL's log. */
public final class Lsn {
    /** The server counts microseconds from 2000, which is this many after 1970. */
    public static final long EPOCH_MICROS = 946_684_800_000_000L;

    private Lsn() {}

    public static String format(Position position) {
        return String.format(Locale.ROOT, "%X/%X", position.number() >>> Integer.SIZE, position.number() & 0xffffffffL);
    }

    /**
     * The insert position, since an asynchronous commit is visible before it is written. A walsender goes only as far as what is
     * flushed, so when there is more, a transaction that writes nothing is committed: that has the server flush it soon.
     */
    public static long endOfLog(PostgresConnection connection) throws SQLException {
        String sql = """
                SELECT (inserted - '0/0')::int8, CASE WHEN pg_current_wal_flush_lsn() < inserted THEN pg_current_xact_id() END
                FROM pg_current_wal_insert_lsn() AS inserted
                """;
        return Sql.one(connection, sql, row -> row.getLong(1));
    }
}
