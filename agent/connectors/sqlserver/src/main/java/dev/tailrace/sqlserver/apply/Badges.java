package dev.tailrace.sqlserver.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;

/**
 * How a pipeline's sessions find each other: each wears its pipeline and its epoch as its CONTEXT_INFO. One whose agent is frozen or
 * gone keeps its locks until it is ended. Only the ledger decides who may commit, so without the permission to end it, others just wait.
 */
final class Badges {
    private static final String WEARERS = """
            SELECT session_id, context_info FROM sys.dm_exec_sessions
            WHERE database_id = DB_ID() AND program_name = N'tailrace' AND session_id <> ? AND SUBSTRING(context_info, 1, 16) = ?""";

    private static final int PIPELINE_BYTES = 16;

    /** The user may not see sessions or end them, or this one has ended meanwhile. */
    private static final Set<Integer> OUT_OF_REACH = Set.of(297, 300, 6102, 6106);

    private final Connections connections;
    private final int own;

    Badges(Connections connections, Session session, Tenure tenure) throws SQLException {
        this.connections = connections;
        Sql.execute(
                session,
                "SET CONTEXT_INFO 0x" + HexFormat.of().formatHex(mark(tenure.pipelineId()))
                        + HexFormat.of().toHexDigits(tenure.epoch()));
        own = (int) Sql.number(session, "SELECT @@SPID");
    }

    int sessionId() {
        return own;
    }

    /** Ends a pipeline's other sessions, up to an epoch. KILL runs in no transaction, so it takes a session of its own. */
    void endOthers(String pipelineId, long epoch) throws SQLException {
        record Wearer(int id, long epoch) {}
        try (Session session = connections.open()) {
            for (Wearer wearer : Sql.list(
                    session,
                    WEARERS,
                    row -> new Wearer(row.getInt(1), Bytes.getLong(row.getBytes(2), PIPELINE_BYTES)),
                    own,
                    mark(pipelineId))) {
                if (wearer.epoch() <= epoch) {
                    end(session, wearer.id());
                }
            }
        } catch (SQLException e) {
            overlook(e);
        }
    }

    private static void end(Session session, int id) throws SQLException {
        try {
            Sql.execute(session, "KILL " + id);
        } catch (SQLException e) {
            overlook(e);
        }
    }

    private static void overlook(SQLException failure) throws SQLException {
        if (!OUT_OF_REACH.contains(failure.getErrorCode())) {
            throw failure;
        }
    }

    private static byte[] mark(String pipelineId) {
        return Arrays.copyOf(pipelineId.getBytes(UTF_8), PIPELINE_BYTES);
    }
}
