package dev.tailrace.sqlserver.hold;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Retention;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.cdc.ChangeTables;
import dev.tailrace.sqlserver.checks.Fitness;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.database.DatabaseOptions;
import dev.tailrace.sqlserver.database.Feed;
import dev.tailrace.sqlserver.database.LogStats;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.marking.LogHolds;
import dev.tailrace.sqlserver.marking.Marking;
import dev.tailrace.sqlserver.marking.TruncationPoint;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.tables.Account;
import dev.tailrace.sqlserver.tables.Explainer;
import dev.tailrace.sqlserver.tables.Table;
import dev.tailrace.sqlserver.tables.TableColumn;
import dev.tailrace.sqlserver.tables.Tables;
import dev.tailrace.sqlserver.values.Values;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Only DirectLog can hold the log. The other modes rely on the server's own retention, and watch. It is safe for use by many threads. */
public final class SqlServerHold implements LogHold {
    private static final String INSPECTING = "inspecting the source";
    private static final String DEFAULT = """
            SELECT %s FROM sys.system_internals_partition_columns WHERE partition_id = ? AND partition_column_id = ? AND has_default = 1""";

    private static final long RELEASE_EVERY_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** All that the outcome of an inspection depends on. */
    private record Occasion(String stamp, DatabaseOptions database, List<TableLayout> tables, String baseline) {}

    private final Connections connections;
    private final CaptureMode mode;
    private final Feed feed;
    private final Tenure tenure;
    private final String agent;
    private final TruncationPoint truncationPoint;
    private final KeptSession<Session> watching;

    private @Nullable Occasion uneventful;
    private @Nullable Lsn needed;
    private long releasedAt = System.nanoTime() - RELEASE_EVERY_NANOS;

    public SqlServerHold(Connections connections, SourceSettings settings, Feed feed, Tenure tenure) {
        this.connections = connections;
        this.feed = feed;
        this.tenure = tenure;
        mode = CaptureMode.of(settings.mode());
        agent = settings.agent();
        truncationPoint = new TruncationPoint(tenure, agent);
        watching = new KeptSession<>(connections);
    }

    @Override
    public Taken take(List<TableName> names) {
        return defining(session -> {
            if (mode == CaptureMode.DIRECTLOG) {
                LogHolds.otherAgent(session, tenure.pipelineId(), agent).ifPresent(fault -> {
                    throw new FaultException(fault);
                });
            }
            List<Table> tables =
                    Tables.require(session, names.stream().distinct().toList());
            try {
                Baseline baseline = takeUp(session, tables, tables, Map.of());
                return new Taken(feed.mark(session, tables), baseline.text());
            } catch (SQLException | FaultException e) {
                releaseAfter(e);
                throw e;
            }
        });
    }

    @Override
    public String cover(List<TableLayout> tables, List<TableLayout> fresh, @Nullable String baseline) {
        return defining(session -> {
            Map<String, Table> all = Tables.of(session, tables);
            List<Table> taken = Tables.require(
                    session, fresh.stream().map(TableLayout::name).toList());
            Optional<Baseline> before = Baseline.parse(baseline);
            Baseline now = takeUp(
                    session, all.values(), taken, before.map(Baseline::tables).orElse(Map.of()));
            return new Baseline(before.orElse(now).history(), now.tables()).text();
        });
    }

    @Override
    public synchronized Inspection inspect(List<TableLayout> tables, @Nullable String baseline) {
        return watching.with(INSPECTING, session -> {
            DatabaseOptions database = DatabaseOptions.read(session);
            Occasion occasion = new Occasion(Tables.stamp(session), database, tables, String.valueOf(baseline));
            if (occasion.equals(uneventful)) {
                return new Inspection(occasion.baseline(), List.of(), List.of(), List.of());
            }
            Map<String, Table> today = Tables.of(session, tables);
            if (mode == CaptureMode.CDC && Marking.isAutomatic(connections)) {
                captureNewColumns(session, database, today.values());
            }
            Inspection found = new Inspector(session, mode, new Fitness(session, mode, false, database, today.values()))
                    .inspect(database, tables, today, Baseline.parse(baseline));
            uneventful = found.faults().isEmpty() && found.baseline().equals(baseline) ? occasion : null;
            return found;
        });
    }

    @Override
    public Evolution explain(Shape was, TableLayout now, String lineage) {
        return watching.with("tracing a change of " + now.name(), session -> {
            Table today = Tables.of(session, List.of(now)).get(now.id());
            if (today == null || !now.id().equals(was.layout().id())) {
                return new Evolution.Detached(TableFault.TABLE_REPLACED.fault("Table " + now.name() + " was dropped."));
            }
            return Explainer.explain(
                    was,
                    now,
                    today,
                    Tables.definition(session, today, now).prerequisites(),
                    column -> fill(session, today, column));
        });
    }

    @Override
    public Evolution explain(Shape was, String account) {
        return Account.valueOf(account).explain(was.layout().name());
    }

    /** The change tables end where the capture job has got to. A stream says so when that job stands still. */
    @Override
    public synchronized Retention retention(Position from) {
        needed = Lsn.of(from);
        return watching.with("measuring the log", session -> {
            if (mode == CaptureMode.DIRECTLOG) {
                truncationPoint.relieve(session);
            }
            LogStats log = LogStats.read(session);
            Lsn end = mode == CaptureMode.CDC ? ChangeTables.end(session) : log.end();
            return new Retention(
                    end.position(), Lsn.of(from).isBefore(end) ? log.bytesAfter(Lsn.of(from)) : 0, false, null, null);
        });
    }

    @Override
    public synchronized void standBy() {
        if (mode == CaptureMode.DIRECTLOG && System.nanoTime() - releasedAt >= RELEASE_EVERY_NANOS) {
            releasedAt = System.nanoTime();
            watching.with("releasing the log", session -> {
                truncationPoint.advance(session, null);
                return session;
            });
        }
    }

    /** Change tables stay, since others may have come to read them. */
    @Override
    public void release() {
        watching.close();
        if (mode == CaptureMode.DIRECTLOG) {
            defining(session -> {
                Optional<LogHolds.Entry> own = own(session).filter(entry -> entry.load() <= tenure.load());
                if (own.isPresent()) {
                    unmark(session, own.get().tables());
                    truncationPoint.advance(session, null);
                    LogHolds.remove(session, tenure);
                }
                return session;
            });
        }
    }

    private void releaseAfter(Exception failure) {
        try {
            release();
        } catch (FaultException e) {
            // The next take or release removes what is left; the first fault is the one to report.
            failure.addSuppressed(e);
        }
    }

    /** Marks the fresh tables, and gives a baseline that has them as they are now and the others as they were. */
    private Baseline takeUp(
            Session session, Collection<Table> all, List<Table> fresh, Map<Integer, Baseline.Entry> known)
            throws SQLException {
        Fitness fitness =
                new Fitness(session, mode, Marking.isAutomatic(connections), DatabaseOptions.read(session), fresh);
        fresh.forEach(fitness::require);
        if (mode == CaptureMode.DIRECTLOG) {
            Set<Integer> left =
                    new HashSet<>(own(session).map(LogHolds.Entry::tables).orElse(Set.of()));
            all.forEach(table -> left.remove(table.id()));
            unmark(session, left);
            LogHolds.put(session, tenure, agent, all);
        }
        fitness.marking().mark(session, fresh);

        DatabaseOptions database = DatabaseOptions.read(session);
        List<Table> marked =
                Tables.require(session, fresh.stream().map(Table::name).toList());
        Marking marking = new Marking(session, mode, database, marked);
        Map<Integer, Baseline.Entry> entries = new HashMap<>(known);
        entries.keySet().retainAll(all.stream().map(Table::id).collect(Collectors.toSet()));
        marked.forEach(table -> entries.put(table.id(), Baseline.Entry.of(table, marking)));
        return new Baseline(database.history(), entries);
    }

    /** Leaves those that another pipeline reads. */
    private void unmark(Session session, Set<Integer> ids) throws SQLException {
        Set<Integer> unused = new HashSet<>(ids);
        LogHolds.read(session).stream()
                .filter(entry -> !entry.pipeline().equals(tenure.pipelineId()))
                .forEach(entry -> unused.removeAll(entry.tables()));
        List<Table> tables = unused.isEmpty()
                ? List.of()
                : Tables.all(session).stream()
                        .filter(table -> unused.contains(table.id()))
                        .toList();
        Marking marking = new Marking(session, mode, DatabaseOptions.read(session), tables);
        for (Table table : tables) {
            marking.unmark(session, table);
        }
    }

    private Optional<LogHolds.Entry> own(Session session) throws SQLException {
        return LogHolds.read(session).stream()
                .filter(entry -> entry.pipeline().equals(tenure.pipelineId()))
                .findFirst();
    }

    /** A table that has lost its last instance has lost changes too, so that is left for a resync. */
    private void captureNewColumns(Session session, DatabaseOptions database, Collection<Table> tables)
            throws SQLException {
        Marking marking = new Marking(session, mode, database, tables);
        marking.mark(
                session,
                tables.stream()
                        .filter(table -> !marking.instances(table).isEmpty() && marking.isFreeToMark(table, needed))
                        .toList());
    }

    /** Change tables lack what was written to a column before they captured it. The log has all, but for a default that the catalog keeps. */
    private Optional<TableChange.Added> fill(Session session, Table table, TableColumn column) throws SQLException {
        ColumnType type = column.type();
        if (mode == CaptureMode.CDC || table.partitions().isEmpty() || type.id() == ColumnType.ROWVERSION) {
            return Optional.empty();
        }
        Bytes value = new Bytes(0);
        if (!type.isLarge() && type.logical() != LogicalType.NATIVE) {
            String query =
                    DEFAULT.formatted(Values.selecting("CAST(default_value AS " + type.declaration() + ")", type));
            Sql.each(
                    session,
                    query,
                    List.of(table.partitions().get(0), column.id()),
                    row -> Values.read(row, 1, type, value));
        }
        if (value.size() > 0 && Bytes.getInt(value.array(), 0) != Row.NULL) {
            return Optional.of(new TableChange.Added(
                    column.name(), HexFormat.of().formatHex(value.array(), Integer.BYTES, value.size())));
        }
        boolean startsNull = column.is(TableColumn.Trait.NULLABLE) && !column.is(TableColumn.Trait.DEFAULTED);
        return startsNull ? Optional.of(new TableChange.Added(column.name(), null)) : Optional.empty();
    }

    private <T> T defining(SqlFunction<Session, T> work) {
        try {
            return connections.briefly(work);
        } catch (SQLException e) {
            throw connections.faults().ofDefinition(e, "changing the pipeline's hold");
        }
    }
}
