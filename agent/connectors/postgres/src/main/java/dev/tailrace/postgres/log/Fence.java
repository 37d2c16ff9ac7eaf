package dev.tailrace.postgres.log;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.postgres.connection.Identity;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps an agent that has lost a pipeline from changing its hold, also while the successor has no stream open. The publication's
 * comment has the latest epoch. Whoever raises that ends the earlier epochs' sessions, and a new session looks there first.
 *
 * @param name of a load's slot and publication
 */
public record Fence(String name, long epoch) {
    private static final Pattern COMMENT = Pattern.compile("(?s)(.*) epoch (\\d{1,18})");

    /** A walsender that is blocked on a full socket ends only at a second signal. */
    private static final int SIGNALS = 3;

    private static final String READ = """
            SELECT coalesce(obj_description(oid, 'pg_publication'), ''), pg_has_role(pubowner, 'USAGE') AND NOT pg_is_in_recovery()
            FROM pg_publication WHERE pubname = ?::name
            """;

    /** Those of any load of the pipeline. Another login's are out of reach. */
    private static final String END_EARLIER = """
            SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity
            WHERE datname = current_database() AND usename = session_user AND substring(application_name FROM ?)::int8 < ?
            """;

    /**
     * What a publication's comment says.
     *
     * @param birthplace the identity of the database in which it was created. A copy of that database has the publication too
     */
    private record Plate(String birthplace, long epoch, boolean writable) {}

    public static Optional<Identity> birthplace(PostgresConnection connection, String name) throws SQLException {
        return read(connection, name).map(Plate::birthplace).flatMap(Identity::parse);
    }

    /** For a publication that has just been created. */
    public void erect(PostgresConnection connection) throws SQLException {
        write(connection, connection.server().identity().text());
    }

    /**
     * Returns whether the publication exists.
     *
     * @throws FaultException when a later epoch has claimed it
     */
    public boolean admit(PostgresConnection connection) throws SQLException {
        Optional<Plate> plate = read(connection, name);
        if (plate.isPresent() && plate.get().epoch > epoch) {
            throw PipelineFault.FENCED.exception("A later start of this pipeline, epoch " + plate.get().epoch
                    + ", has publication " + name + " on the source.");
        }
        return plate.isPresent();
    }

    /** Shuts out every earlier epoch. It does nothing where this or a later one has done that. */
    public void claim(PostgresConnection connection) throws SQLException {
        Optional<Plate> plate = read(connection, name).filter(found -> found.epoch < epoch && found.writable);
        if (plate.isPresent()) {
            // First for their locks, and then for any that came in before the comment.
            endEarlier(connection);
            write(connection, plate.get().birthplace);
            endEarlier(connection);
        }
    }

    /** One that is frozen would otherwise keep its locks, and go on with its work when it thaws. */
    public void endEarlier(PostgresConnection connection) throws SQLException {
        String sessions = "^" + name.substring(0, name.lastIndexOf('_')) + "_[0-9]+" + Holder.EPOCH + "([0-9]{1,18})$";
        int signals = 1;
        while (Sql.list(connection, END_EARLIER, row -> row.getBoolean(1), sessions, epoch)
                        .contains(false)
                && signals < SIGNALS) {
            signals++;
        }
    }

    private void write(PostgresConnection connection, String birthplace) throws SQLException {
        Sql.execute(
                connection, "COMMENT ON PUBLICATION " + name + " IS " + Sql.literal(birthplace + " epoch " + epoch));
    }

    private static Optional<Plate> read(PostgresConnection connection, String name) throws SQLException {
        return Sql.list(
                        connection,
                        READ,
                        row -> {
                            Matcher parts = COMMENT.matcher(row.getString(1));
                            return parts.matches()
                                    ? new Plate(parts.group(1), Long.parseLong(parts.group(2)), row.getBoolean(2))
                                    : new Plate(row.getString(1), 0, row.getBoolean(2));
                        },
                        name)
                .stream()
                .findFirst();
    }
}
