package dev.tailrace.sqlserver.apply;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.sqlserver.connection.Faults;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import java.sql.SQLException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One transaction after another on a session. Each begins with its first statement. The server undoes a transaction at most errors
 * and would then commit each statement by itself, so after a failure nothing is sent but the rollback.
 */
final class Transaction {
    private static final int LOCK_TIMED_OUT = 1222;

    @FunctionalInterface
    interface Work {
        void run(Session session) throws SQLException;
    }

    private final Session session;
    private final Faults faults;
    private final Lookout lookout;
    private boolean open;
    private @Nullable FaultException failure;

    Transaction(Session session, Faults faults, Lookout lookout) {
        this.session = session;
        this.faults = faults;
        this.lookout = lookout;
    }

    <T> T ask(String doing, SqlFunction<Session, T> work) {
        return attempt(doing, work, faults::of);
    }

    void run(String doing, Work work) {
        ask(doing, inside -> {
            work.run(inside);
            return true;
        });
    }

    /** For DDL, whose errors may be repeated in the server's words. */
    void define(String doing, String statement) {
        attempt(
                doing,
                inside -> {
                    Sql.execute(inside, statement);
                    return true;
                },
                faults::ofDefinition);
    }

    void commit() {
        run("committing", inside -> Sql.execute(inside, "COMMIT TRANSACTION"));
        open = false;
    }

    void rollback() {
        try {
            Sql.execute(session, "IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION");
        } catch (SQLException e) {
            failure = faults.of(e, "rolling back");
            throw failure;
        }
        open = false;
        failure = null;
    }

    String message(String doing, String what) {
        return faults.message(doing, what);
    }

    private <T> T attempt(
            String doing, SqlFunction<Session, T> work, BiFunction<SQLException, String, FaultException> wording) {
        if (failure != null) {
            throw failure;
        }
        lookout.begin();
        try {
            if (!open) {
                Sql.execute(session, "BEGIN TRANSACTION");
                open = true;
            }
            return work.apply(session);
        } catch (SQLException e) {
            failure = lookout.blocker()
                    .filter(any -> e.getErrorCode() == LOCK_TIMED_OUT)
                    .map(
                            blocker -> ConnectionFault.SERVER_BUSY.exception(
                                    message(doing, "it gave up waiting for a lock of " + blocker),
                                    "End that session's transaction. Readers take no such locks once READ_COMMITTED_SNAPSHOT is on."))
                    .orElseGet(() -> wording.apply(e, doing));
            throw failure;
        } catch (FaultException e) {
            failure = e;
            throw e;
        } finally {
            lookout.end();
        }
    }
}
