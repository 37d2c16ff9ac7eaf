package dev.tailrace.sqlserver.marking;

import dev.tailrace.spi.Tenure;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.database.DatabaseOptions;
import dev.tailrace.sqlserver.log.Lsn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The server keeps each transaction on a marked table in its online log until a reader says that it is done. Where no other reader does,
 * that falls to DirectLog. Letting go early loses nothing, since the log's backups still have it.
 */
public record TruncationPoint(Tenure tenure, String agent) {
    private static final int RELEASE_AT_PERCENT = 85;
    private static final int ANOTHER_READER = 18752;

    private static final String PENDING = "EXEC sys.sp_repltrans";
    private static final String DONE =
            "EXEC sys.sp_repldone @xactid = 0x%s, @xact_seqno = 0x%s, @numtrans = 0, @time = 0";
    private static final String ALL_DONE =
            "EXEC sys.sp_repldone @xactid = NULL, @xact_seqno = NULL, @numtrans = 0, @time = 0, @reset = 1";
    private static final String LEAVE = "EXEC sys.sp_replflush";
    private static final String PRESSURE = """
            SELECT u.used_log_space_in_percent FROM sys.dm_db_log_space_usage u CROSS JOIN sys.databases d
            WHERE d.name = DB_NAME() AND d.log_reuse_wait_desc = N'REPLICATION'""";

    private record Pending(Lsn begin, Lsn commit) {}

    /** Work of the database's one log reader. */
    private interface Reading {
        void run() throws SQLException;
    }

    /** Lets go of what committed before an LSN, or with none of everything, as far as the database's other pipelines have too. */
    public void advance(Session session, @Nullable Lsn needs) throws SQLException {
        asReader(session, () -> {
            List<LogHolds.Entry> holds = LogHolds.read(session);
            Optional<LogHolds.Entry> own = holds.stream()
                    .filter(entry -> entry.pipeline().equals(tenure.pipelineId()))
                    .findFirst();
            Lsn bound = Stream.concat(
                            Stream.ofNullable(needs),
                            holds.stream()
                                    .filter(entry -> !entry.pipeline().equals(tenure.pipelineId()))
                                    .map(LogHolds.Entry::needs))
                    .filter(Objects::nonNull)
                    .min(Comparator.naturalOrder())
                    .orElse(null);
            Lsn noted = own.map(LogHolds.Entry::needs).orElse(null);
            List<Pending> done = new ArrayList<>();
            AtomicBoolean worthNoting = new AtomicBoolean((noted == null) != (needs == null));
            Sql.each(session, PENDING, List.of(), row -> {
                Pending pending = new Pending(Lsn.of(row.getBytes(1)), Lsn.of(row.getBytes(2)));
                // Noting a position writes to the log, so it is done only when that can free a transaction.
                if (noted != null
                        && needs != null
                        && !pending.commit().isBefore(noted)
                        && pending.commit().isBefore(needs)) {
                    worthNoting.set(true);
                }
                if (bound == null || pending.commit().isBefore(bound)) {
                    done.clear();
                    done.add(pending);
                }
            });
            // After a takeover the row names an agent that would keep new pipelines out.
            if (own.isPresent() && (worthNoting.get() || !own.get().agent().equals(agent))) {
                LogHolds.need(session, tenure, agent, needs);
            }
            for (Pending last : done) {
                Sql.execute(
                        session,
                        DONE.formatted(
                                HexFormat.of().formatHex(last.begin().binary()),
                                HexFormat.of().formatHex(last.commit().binary())));
            }
        });
    }

    /** Lets go of everything when the log is nearly full for the marks' sake. */
    public void relieve(Session session) throws SQLException {
        if (Sql.list(session, PRESSURE, row -> row.getDouble(1)).stream()
                .anyMatch(percent -> percent >= RELEASE_AT_PERCENT)) {
            asReader(session, () -> Sql.execute(session, ALL_DONE));
        }
    }

    private static void asReader(Session session, Reading work) throws SQLException {
        DatabaseOptions database = DatabaseOptions.read(session);
        if (!database.tracked() || Marking.hasOtherReader(session, database)) {
            return;
        }
        try {
            work.run();
            Sql.execute(session, LEAVE);
        } catch (SQLException e) {
            // Another pipeline is at it this moment, and the next turn will do.
            if (e.getErrorCode() != ANOTHER_READER) {
                throw e;
            }
        }
    }
}
