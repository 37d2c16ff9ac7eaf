package dev.tailrace.postgres.log;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The session that has a slot. After a cut, or an agent that was killed or frozen, a server keeps the old one for a while. Ours
 * carry their slot and their epoch in their application_name, so that a successor can tell whom it may end.
 */
public record Holder(int pid, String application) {
    static final String EPOCH = " epoch ";

    private static final String NOT_PERMITTED = "42501";

    /** Each waits up to a second. A walsender that is blocked on a full socket ends only at a second signal. */
    private static final int ATTEMPTS = 10;

    private static final String QUERY = """
            SELECT active_pid, coalesce((SELECT application_name FROM pg_stat_activity WHERE pid = active_pid), '')
            FROM pg_replication_slots WHERE slot_name = ?::name AND active
            """;

    /** The application_name of a session that may take the slot. */
    public static String applicationName(String slot, long epoch) {
        return slot + EPOCH + epoch;
    }

    /**
     * Frees a slot of our own sessions of this epoch or an earlier one.
     *
     * @return whoever else has it
     * @throws FaultException when a later epoch has it, or ours does not end
     */
    public static Optional<Holder> displace(PostgresConnection connection, String slot, long epoch)
            throws SQLException {
        Pattern ours = Pattern.compile(Pattern.quote(slot + EPOCH) + "(\\d{1,18})");
        for (int attempt = 0; ; attempt++) {
            Optional<Holder> found =
                    Sql.list(connection, QUERY, row -> new Holder(row.getInt(1), row.getString(2)), slot).stream()
                            .findFirst();
            Matcher name = ours.matcher(found.map(Holder::application).orElse(""));
            if (!name.matches()) {
                return found;
            }
            Holder holder = found.orElseThrow();
            if (Long.parseLong(name.group(1)) > epoch) {
                throw PipelineFault.FENCED.exception("A later start of this pipeline, epoch " + name.group(1)
                        + ", has replication slot " + slot + ".");
            }
            if (attempt == ATTEMPTS || !holder.end(connection)) {
                throw ConnectionFault.SERVER_UNAVAILABLE.exception(
                        "The source has not yet ended process " + holder.pid()
                                + ", an earlier session of this pipeline, which has replication slot " + slot + ".");
            }
        }
    }

    /** False when it is another user's, as after a change of the connection's login. */
    private boolean end(PostgresConnection connection) throws SQLException {
        try {
            Sql.execute(connection, "SELECT pg_terminate_backend(" + pid + ", 1000)");
            return true;
        } catch (SQLException e) {
            if (NOT_PERMITTED.equals(e.getSQLState())) {
                return false;
            }
            throw e;
        }
    }
}
