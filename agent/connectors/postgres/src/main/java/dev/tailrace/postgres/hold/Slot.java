package dev.tailrace.postgres.hold;

import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.log.Holder;
import dev.tailrace.postgres.log.Lsn;
import dev.tailrace.postgres.log.Proof;
import dev.tailrace.postgres.log.SlotState;
import dev.tailrace.postgres.log.Witness;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import java.sql.SQLException;

/** A pipeline's logical replication slots. */
final class Slot {
    private static final String OBJECT_IN_USE = "55006";
    private static final String NO_SUCH_OBJECT = "42704";
    private static final int DROP_ATTEMPTS = 10;
    private static final long POLL_MILLIS = 20;

    private static final String MOVE = """
            SELECT pg_replication_slot_advance(slot_name, wanted) FROM pg_replication_slots, CAST(?::text AS pg_lsn) AS wanted
            WHERE slot_name = ?::name AND confirmed_flush_lsn <= wanted
            """;

    /** The first messages of two transactions, which are one more than a proof expects. The options are a stream's, so the transactions are too. */
    private static final String BEGINS = """
            SELECT data FROM pg_logical_slot_peek_binary_changes(?::name, ?::text::pg_lsn, NULL,
                'proto_version', '1', 'binary', 'true', 'messages', 'true', 'publication_names', ?::text)
            WHERE get_byte(data, 0) = ascii('B') LIMIT 2
            """;

    private Slot() {}

    /** Creates one, and gives its position once every commit before that is visible. */
    static long create(PostgresConnection connection, String name) throws SQLException, InterruptedException {
        // The server waits for open transactions by their locks, which holds up nobody else.
        Sql.execute(connection, "SET lock_timeout = 0");
        long position = Sql.one(
                connection,
                "SELECT (lsn - '0/0')::text FROM pg_create_logical_replication_slot(?::name, 'pgoutput'"
                        + (connection.majorVersion() >= 17 ? ", failover => true)" : ")"),
                row -> Long.parseUnsignedLong(row.getString(1)),
                name);
        awaitRunningTransactions(connection);
        return position;
    }

    /**
     * A commit that waits for a synchronous standby is in the log, and so may be before the slot, while no snapshot sees it.
     * A snapshot does not list the newest running transactions, so a new id marks the end of those to wait for.
     */
    static void awaitRunningTransactions(PostgresConnection connection) throws SQLException, InterruptedException {
        String marker = Sql.one(connection, "SELECT pg_current_xact_id()::text", row -> row.getString(1));
        while (!Sql.one(
                connection,
                "SELECT pg_snapshot_xmin(pg_current_snapshot()) > ?::text::xid8",
                row -> row.getBoolean(1),
                marker)) {
            Thread.sleep(POLL_MILLIS);
        }
    }

    /**
     * Moves an idle slot forward. One pass leaves restart_lsn at the first place to restart from that it meets. A second,
     * over what is by then confirmed, takes it to the last.
     *
     * @return false when it left the slot alone, or somebody took it meanwhile
     */
    static boolean advance(PostgresConnection connection, SlotState slot, Position position) throws SQLException {
        Witness witness = Witness.of(position).orElseGet(() -> Witness.at(connection.server(), position.number()));
        try {
            if (!witness.isFrom(connection.server())) {
                prove(connection, slot.name(), position, new Proof(position, witness, slot.confirmed()));
            }
            move(connection, slot.name(), position);
            return move(connection, slot.name(), position);
        } catch (SQLException e) {
            if (OBJECT_IN_USE.equals(e.getSQLState())) {
                return false;
            }
            throw e;
        }
    }

    /** The server stores all that it is asked to peek at, so the slot first skips to where the proof starts, which leaves that whole. */
    private static void prove(PostgresConnection connection, String name, Position position, Proof proof)
            throws SQLException {
        if (proof.isDone()) {
            return;
        }
        move(connection, name, Position.of(proof.start()));
        for (byte[] begin : Sql.list(connection, BEGINS, row -> row.getBytes(1), name, Lsn.format(position), name)) {
            proof.meet(Bytes.getLong(begin, 1), Bytes.getLong(begin, 1 + Long.BYTES) + Lsn.EPOCH_MICROS);
        }
        proof.reach(position.number());
    }

    private static boolean move(PostgresConnection connection, String name, Position position) throws SQLException {
        return !Sql.list(connection, MOVE, row -> true, Lsn.format(position), name)
                .isEmpty();
    }

    /** Ends whoever still reads from it or creates it, unless that is a later epoch. A reader that is quick to come back may need that again. */
    static void drop(PostgresConnection connection, String name, long epoch) throws SQLException {
        for (int attempt = 1; ; attempt++) {
            Holder.displace(connection, name, epoch);
            Sql.execute(
                    connection,
                    "SELECT pg_terminate_backend(active_pid, 1000) FROM pg_replication_slots WHERE active AND slot_name = "
                            + Sql.literal(name));
            try {
                Sql.execute(connection, "SELECT pg_drop_replication_slot(" + Sql.literal(name) + ")");
                return;
            } catch (SQLException e) {
                if (NO_SUCH_OBJECT.equals(e.getSQLState())) {
                    return;
                }
                if (!OBJECT_IN_USE.equals(e.getSQLState()) || attempt == DROP_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }
}
