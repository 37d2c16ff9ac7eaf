package dev.tailrace.mysql.capture;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.mysql.catalog.TableWatch;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.positions.DomainGtids;
import dev.tailrace.mysql.positions.GtidSet;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.schemas.Account;
import dev.tailrace.mysql.schemas.Explainer;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Retention;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL keeps its log by time, and no reader can hold it. So a pipeline makes nothing on its source, and can only watch. */
public final class WatchedLog implements LogHold {
    private final KeptSession<MysqlConnection> session;
    private final Supplier<ServerLog> log;
    private final Supplier<Position> end;
    private final Explainer explainer;
    private @Nullable Backlog backlog;

    public WatchedLog(
            KeptSession<MysqlConnection> session,
            Supplier<ServerLog> log,
            Supplier<Position> end,
            Explainer explainer) {
        this.explainer = explainer;
        this.session = session;
        this.log = log;
        this.end = end;
    }

    /**
     * What changes about a log only in certain ways.
     *
     * @param server whose log it is
     * @param newest the number of its newest file
     * @param oldest that of its oldest, when {@code purged} last changed
     * @param purged how many of MySQL's GTIDs are in no file
     * @param domains how many MariaDB has
     */
    private record Outline(long server, long newest, long oldest, long purged, long domains) {
        static Outline parse(String text) {
            long[] numbers =
                    Stream.of(text.split(" ", -1)).mapToLong(Long::parseLong).toArray();
            return new Outline(numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]);
        }

        String text() {
            return server + " " + newest + " " + oldest + " " + purged + " " + domains;
        }
    }

    @Override
    public Taken take(List<TableName> tables) {
        String outline = outline();
        return new Taken(end.get(), outline);
    }

    @Override
    public Inspection inspect(List<TableLayout> tables, @Nullable String baseline) {
        return session.with("inspecting the binlog", connection -> {
            List<Fault> faults = TableWatch.inspect(connection, tables);
            if (!faults.isEmpty()) {
                return new Inspection("", faults, List.of(), List.of());
            }
            // Another server's files say nothing of this one's. Whether it may take over is for a stream to prove.
            Outline was = Optional.ofNullable(baseline)
                    .map(Outline::parse)
                    .filter(known -> known.server() == log.get().id())
                    .orElse(null);
            Outline now = outline(connection, was);
            Optional<Fault> gap =
                    Optional.ofNullable(was).flatMap(before -> gap(before, now)).map(PipelineFault.LOG_GAP::fault);
            Set<TableName> swapped = Set.copyOf(explainer.takeSwapped());
            List<TableName> altered = tables.stream()
                    .map(TableLayout::name)
                    .filter(name -> baseline == null || swapped.contains(name))
                    .toList();
            return new Inspection(now.text(), gap.stream().toList(), List.of(), altered);
        });
    }

    /** The binlog has every table, so there is nothing to take up. */
    @Override
    public String cover(List<TableLayout> tables, List<TableLayout> fresh, @Nullable String baseline) {
        return baseline == null ? outline() : baseline;
    }

    @Override
    public Evolution explain(Shape was, TableLayout now, String lineage) {
        return explainer.explain(was, now);
    }

    @Override
    public Evolution explain(Shape was, String account) {
        return explainer.explain(was, Account.parse(account));
    }

    @Override
    public synchronized Retention retention(Position needed) {
        Backlog known = backlog();
        return session.with("measuring the binlog", connection -> known.after(needed, connection));
    }

    @Override
    public synchronized boolean reachesBackTo(Position position) {
        Backlog known = backlog();
        return session.with("measuring the binlog", connection -> known.reachesBackTo(position, connection));
    }

    @Override
    public void release() {}

    private Backlog backlog() {
        if (backlog == null) {
            backlog = new Backlog(log.get());
        }
        return backlog;
    }

    /** GTIDs are ordered by counting them, so none may come or go except through the log. */
    private Optional<String> gap(Outline was, Outline now) {
        if (now.newest() < was.newest()) {
            return Optional.of("The source's binlog was reset: its newest file is number " + now.newest()
                    + ", and was number " + was.newest() + ".");
        }
        if (now.purged() > was.purged()
                && now.oldest() == was.oldest()
                && log.get().offersGtids()) {
            return Optional.of(
                    "The source has transactions that are in no binlog file: gtid_purged was set, as restoring a dump does.");
        }
        return now.domains() < was.domains() && log.get().offersGtids()
                ? Optional.of("A GTID domain was deleted from the source's binlog.")
                : Optional.empty();
    }

    private String outline() {
        return session.with("inspecting the binlog", connection -> outline(connection, null))
                .text();
    }

    private Outline outline(MysqlConnection connection, @Nullable Outline was) throws SQLException {
        long server = log.get().id();
        long newest = Place.number(ServerLog.end(connection).file());
        if (connection.server().isMariaDb()) {
            return new Outline(server, newest, 0, 0, ((DomainGtids) ServerLog.executed(connection)).domains());
        }
        long purged = purged(connection);
        if (was != null && was.purged() == purged) {
            return new Outline(server, newest, was.oldest(), purged, 0);
        }
        // Listing opens every file, so it is done only now. A purge between the two questions must not pass for an
        // addition later.
        long oldest = Place.number(Sql.one(connection, "SHOW BINARY LOGS", row -> row.getString(1)));
        return purged(connection) == purged ? new Outline(server, newest, oldest, purged, 0) : outline(connection, was);
    }

    private static long purged(MysqlConnection connection) throws SQLException {
        return GtidSet.parse(Sql.one(connection, "SELECT @@global.gtid_purged", row -> row.getString(1)))
                .ordinal();
    }
}
