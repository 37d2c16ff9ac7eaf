package dev.tailrace.mysql.capture;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.mysql.catalog.LogStatus;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.events.ServerBinlog;
import dev.tailrace.mysql.positions.Bookmark;
import dev.tailrace.mysql.positions.DomainGtids;
import dev.tailrace.mysql.positions.Gtid;
import dev.tailrace.mysql.positions.GtidSet;
import dev.tailrace.mysql.positions.Gtids;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.positions.Provenance;
import dev.tailrace.mysql.positions.Witness;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Proves that the server at the source's address can go on where another has left off. */
public final class Handover {
    private static final String POINT_BACK = "Point the connection at the original server, or reload the pipeline.";
    private static final String ANOTHER_REPLICA =
            "Point the connection at a server that has them, or reload the pipeline.";

    private final MysqlConnection connection;
    private final ServerLog log;
    private final Gtids from;
    private final Gtids goal;
    private final @Nullable Witness witness;

    private Handover(MysqlConnection connection, ServerLog log, Course.Plan plan, Gtids from) {
        this.connection = connection;
        this.log = log;
        this.from = from;
        goal = plan.waypoints().isEmpty()
                ? from
                : plan.waypoints().get(plan.waypoints().size() - 1);
        witness = Provenance.of(plan.from(), log.id()).last();
    }

    /** Refuses a server that could not take over from another, whatever its log holds. */
    private static void requireGtids(ServerLog log) {
        if (!(log.binlog() instanceof ServerBinlog)) {
            throw PipelineFault.SOURCE_REPLACED.exception(
                    "The source's address leads to another server, and the mode directlog reads the files of only one.",
                    POINT_BACK + " The mode binlog follows a fail-over, where GTIDs are on.");
        }
        if (!log.ordersGtids()) {
            String settings = log.server().isMariaDb() ? "gtid_strict_mode" : "gtid_mode and binlog_order_commits";
            throw PipelineFault.SOURCE_REPLACED.exception(
                    "The source's address leads to another server, and a fail-over is followed only with " + settings
                            + " on.",
                    POINT_BACK);
        }
    }

    /** Reads the new server's log from where it begins to differ from the start, which can take as long as reading a file. */
    public static void prove(Connections connections, ServerLog log, Course.Plan plan, List<TableLayout> tables) {
        requireGtids(log);
        if (!(Bookmark.of(plan.from()) instanceof Gtids from)) {
            throw PipelineFault.SOURCE_REPLACED.exception(
                    "The source's address leads to another server. The pipeline's position, " + Bookmark.of(plan.from())
                            + ", is a file and an offset, which mean nothing there.",
                    POINT_BACK + " A load that begins with GTIDs on can follow a fail-over.");
        }
        connections.with("judging the server that has taken over", connection -> {
            new Handover(connection, log, plan, from).prove(tables);
            return true;
        });
    }

    private void prove(List<TableLayout> tables) throws SQLException {
        boolean mariaDb = log.server().isMariaDb();
        GtidSet unlogged = mariaDb ? new GtidSet() : GtidSet.parse(variable("gtid_purged"));
        if (mariaDb) {
            requireAllOnMariaDb();
        } else {
            requireAllOnMysql(unlogged);
        }
        Place end = ServerLog.end(connection);
        FileIndex index = new FileIndex(log.binlog());
        // One file further back than is needed, where that is the one which has the witness.
        String file = index.newest(
                index.files(connection, end),
                head -> from.containsAll(head.before()) && !head.before().containsAll(from));
        Gtids before = index.head(file).before();
        if (!from.containsAll(before)) {
            throw notLogged("its files begin after " + before);
        }
        if (before instanceof GtidSet set) {
            set.addAll(unlogged);
        }
        String self = variable(mariaDb ? "server_id" : "server_uuid");
        Predicate<String> isOwn = source -> Gtid.isOf(source, self);
        Overlap overlap = new Overlap(before, goal, witness, isOwn);
        if (!overlap.read(log, Place.startOf(file), end, tables)) {
            throw notLogged("its files lack part of " + goal);
        }
        // Servers that have nothing to do with each other often have the same server_id, and so the same GTIDs.
        if (mariaDb && !overlap.foundWitness() && goal.sources().stream().allMatch(isOwn)) {
            throw unrelated();
        }
    }

    private void requireAllOnMysql(GtidSet unlogged) throws SQLException {
        Gtids executed = ServerLog.executed(connection);
        if (Collections.disjoint(executed.sources(), goal.sources())) {
            throw unrelated();
        }
        if (!executed.containsAll(goal)) {
            throw lacking(executed.toString());
        }
        if (!from.containsAll(unlogged)) {
            throw notLogged("its gtid_purged is " + unlogged);
        }
    }

    /** A number alone does not tell two servers' transactions apart, so this asks for the latest of each server. */
    private void requireAllOnMariaDb() throws SQLException {
        String state = variable("gtid_binlog_state");
        List<Gtid> logged = DomainGtids.list(state);
        List<Gtid> known = new ArrayList<>(logged);
        known.addAll(DomainGtids.list(variable("gtid_slave_pos")));
        if (Collections.disjoint(known.stream().map(Gtid::source).toList(), goal.sources())) {
            throw unrelated();
        }
        if (!reachesGoal(known)) {
            throw lacking(variable("gtid_current_pos"));
        }
        if (!reachesGoal(logged)) {
            throw notLogged("its gtid_binlog_state is " + (state.isEmpty() ? "empty" : state));
        }
    }

    private boolean reachesGoal(List<Gtid> latest) {
        return DomainGtids.list(goal.toString()).stream()
                .allMatch(needed -> latest.stream()
                        .anyMatch(gtid -> gtid.source().equals(needed.source()) && gtid.number() >= needed.number()));
    }

    private FaultException lacking(String has) throws SQLException {
        String how = "The pipeline has read " + goal + ", and the server that is now at the source's address has only "
                + has.replace("\n", "");
        if (variable("read_only").matches("1|ON") && LogStatus.isReplicating(connection)) {
            return ConnectionFault.SERVER_UNAVAILABLE.exception(
                    how + ". It is still a replica.",
                    "Nothing: the pipeline goes on when it has caught up, and stops if it is promoted before.");
        }
        return PipelineFault.LOG_GAP.exception(
                how + ". The fail-over lost transactions that the targets may have.", ANOTHER_REPLICA);
    }

    private FaultException notLogged(String how) {
        return PipelineFault.LOG_GAP.exception(
                "The server that is now at the source's address has purged transactions that the pipeline needs, or never logged"
                        + " them, as with " + (log.server().isMariaDb() ? "log_slave_updates" : "log_replica_updates")
                        + " off. The pipeline is at " + from + ", and " + how + ".",
                ANOTHER_REPLICA);
    }

    static FaultException unrelated() {
        return PipelineFault.SOURCE_REPLACED.exception(
                "The source's address leads to another server, whose binlog does not share the history that the pipeline has read.",
                "Point the connection at the original server or at a replica of it, or reload the pipeline.");
    }

    private String variable(String name) throws SQLException {
        return Sql.one(connection, "SELECT @@global." + name, row -> row.getString(1));
    }
}
