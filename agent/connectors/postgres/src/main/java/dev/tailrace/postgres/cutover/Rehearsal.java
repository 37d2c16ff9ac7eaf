package dev.tailrace.postgres.cutover;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.connection.Faults;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tries a part on an empty, temporary copy of its table, and undoes that. It shows whether the target has all that the part uses,
 * and how the target prints it: an expression that is printed and read again may print otherwise, as {@code varchar IN (...)} does.
 *
 * @param signature the part's on the target, unless the target refused it
 * @param refusal in the server's words, which no row can have got into
 */
record Rehearsal(@Nullable String signature, @Nullable String refusal) {
    static final TableName STAGE = new TableName("pg_temp", "tailrace_rehearsal");

    /** The statements make one part on {@link #STAGE}. */
    static Rehearsal of(PostgresConnection connection, Faults faults, TableName table, List<String> statements)
            throws SQLException {
        Sql.execute(connection, "BEGIN; SET LOCAL lock_timeout = '10s'");
        try {
            Sql.execute(connection, "CREATE TABLE " + Sql.quote(STAGE) + " (LIKE " + Sql.quote(table) + ")");
            long[] stage = {
                Sql.one(connection, "SELECT ?::regclass::oid::int8", row -> row.getLong(1), Sql.quote(STAGE))
            };
            try {
                for (String statement : statements) {
                    Sql.execute(connection, statement);
                }
            } catch (SQLException e) {
                Fault fault = faults.ofDefinition(e, "trying it").fault();
                if (fault.recovery() == Recovery.TRANSIENT) {
                    throw e;
                }
                return new Rehearsal(null, fault.message());
            }
            return new Rehearsal(Parts.ofTables(connection, stage).get(0).signature(), null);
        } finally {
            Sql.execute(connection, "ROLLBACK");
        }
    }
}
