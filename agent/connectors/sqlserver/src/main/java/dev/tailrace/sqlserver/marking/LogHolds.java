package dev.tailrace.sqlserver.marking;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.spi.Tenure;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.tables.Table;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table in which a database's DirectLog pipelines say what they have marked, and how much of the log they need. They share both. */
public final class LogHolds {
    private static final int FORMAT = 1;
    private static final String EXISTS =
            "SELECT ISNULL(SCHEMA_ID(N'tailrace'), 0), ISNULL(OBJECT_ID(N'tailrace.log_holds'), 0)";
    private static final String CREATE = """
            CREATE TABLE tailrace.log_holds (format int NOT NULL, pipeline nvarchar(16) PRIMARY KEY, [load] bigint NOT NULL,
                agent nvarchar(400) NOT NULL, needs varbinary(10) NULL, tables nvarchar(max) NOT NULL)""";

    private static final String READ = "SELECT format, pipeline, [load], agent, needs, tables FROM tailrace.log_holds";

    /**
     * One pipeline's row.
     *
     * @param needs all that committed before it has reached the targets; absent while the pipeline does without the online log
     */
    public record Entry(
            String pipeline,
            long load,
            String agent,
            @Nullable Lsn needs,
            Set<Integer> tables) {}

    private LogHolds() {}

    public static List<Entry> read(Session session) throws SQLException {
        if (!Sql.one(session, EXISTS, row -> row.getBoolean(2))) {
            return List.of();
        }
        return Sql.list(session, READ, row -> {
            if (row.getInt(1) > FORMAT) {
                throw PipelineFault.FORMAT_TOO_NEW.exception("The source's tailrace.log_holds has format "
                        + row.getInt(1) + ", and this agent reads format " + FORMAT + ".");
            }
            byte[] needs = row.getBytes(5);
            Set<Integer> tables = Pattern.compile(" ")
                    .splitAsStream(row.getString(6))
                    .filter(id -> !id.isEmpty())
                    .map(Integer::valueOf)
                    .collect(Collectors.toSet());
            return new Entry(
                    row.getString(2), row.getLong(3), row.getString(4), needs == null ? null : Lsn.of(needs), tables);
        });
    }

    /** The fault of a pipeline that would be read by another agent than the database's others are. */
    public static Optional<Fault> otherAgent(Session session, @Nullable String pipeline, String agent)
            throws SQLException {
        return read(session).stream()
                .filter(entry -> !agent.isEmpty()
                        && !entry.pipeline().equals(pipeline)
                        && !entry.agent().equals(agent))
                .findFirst()
                .map(entry -> ConnectionFault.NO_FREE_SLOT.fault(
                        "Agent " + entry.agent()
                                + " reads this database in mode directlog, for the pipeline with the id "
                                + entry.pipeline() + ".",
                        "A database has one log reader at a time, so give all its DirectLog pipelines to one agent."));
    }

    public static void put(Session session, Tenure tenure, String agent, Collection<Table> tables) throws SQLException {
        List<Boolean> present = Sql.one(session, EXISTS, row -> List.of(row.getBoolean(1), row.getBoolean(2)));
        if (!present.get(0)) {
            Sql.execute(session, "CREATE SCHEMA tailrace");
        }
        if (!present.get(1)) {
            Sql.execute(session, CREATE);
        }
        String ids = tables.stream().map(table -> Integer.toString(table.id())).collect(joining(" "));
        if (Sql.update(
                        session,
                        "UPDATE tailrace.log_holds SET [load] = ?, agent = ?, tables = ? WHERE pipeline = ?",
                        tenure.load(),
                        agent,
                        ids,
                        tenure.pipelineId())
                == 0) {
            Sql.update(
                    session,
                    "INSERT INTO tailrace.log_holds VALUES (?, ?, ?, ?, ?, ?)",
                    FORMAT,
                    tenure.pipelineId(),
                    tenure.load(),
                    agent,
                    Lsn.ZERO.binary(),
                    ids);
        }
    }

    static void need(Session session, Tenure tenure, String agent, @Nullable Lsn needs) throws SQLException {
        String value = needs == null ? "NULL" : "0x" + HexFormat.of().formatHex(needs.binary());
        Sql.update(
                session,
                "UPDATE tailrace.log_holds SET agent = ?, needs = " + value + " WHERE pipeline = ? AND [load] <= ?",
                agent,
                tenure.pipelineId(),
                tenure.load());
    }

    public static void remove(Session session, Tenure tenure) throws SQLException {
        Sql.update(
                session,
                "DELETE FROM tailrace.log_holds WHERE pipeline = ? AND [load] <= ?",
                tenure.pipelineId(),
                tenure.load());
    }
}
