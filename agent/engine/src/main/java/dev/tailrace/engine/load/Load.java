package dev.tailrace.engine.load;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.ledger.Standing;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetSession;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Copies the tables that one target lacks, with workers shared across tables and within each. The largest table begins first. */
public final class Load {
    /**
     * What a load works with.
     *
     * @param covers tells its tables, the copied ones too
     * @param copiedRanges from the ledger
     * @param turns gives each worker its own
     * @param moments is told of each snapshot's, before any table relies on it
     * @param log takes events worth telling the user
     * @param onFailure is told of the table that a worker had when it failed
     */
    public record Scope(
            Source source,
            Supplier<TargetSession> sessions,
            TargetState state,
            Predicate<TableRecord> covers,
            Map<TableName, Map<Integer, Long>> copiedRanges,
            Mend mend,
            LoadMeter meter,
            int workers,
            int maxRowBytes,
            Supplier<LargeRows.Turn> turns,
            Consumer<Moment> moments,
            Consumer<String> log,
            Consumer<TableRecord> onFailure) {
        List<TableRecord> tables() {
            return state.tables().stream().filter(covers).toList();
        }
    }

    private interface Task {
        void run(TableReader reader, TargetSession session, Allowance allowance);
    }

    private final Scope scope;
    private final Crew crew;
    private final Snapshots snapshots;

    /** A table's ranges go to the front, so that a new table begins only when every begun one has workers enough. */
    private final Deque<Task> tasks = new ArrayDeque<>();

    private int tablesLeft;
    private int workersStarted;
    private int workersIdle;

    public Load(Scope scope, Crew crew) {
        this.scope = scope;
        this.crew = crew;
        snapshots = new Snapshots(this::openSnapshot, crew.scheduler());
    }

    /** Returns whether every table is copied; if not, the crew is stopping. */
    public boolean run() {
        if (scope.tables().stream().noneMatch(TableRecord::awaitsCopy)) {
            return true;
        }
        try (snapshots) {
            List<TableRecord> tables = weigh();
            synchronized (this) {
                tablesLeft = tables.size();
                tables.forEach(table ->
                        tasks.add(of(table, (reader, session, allowance) -> begin(table, reader, session, allowance))));
                startWorkers();
                await(() -> tablesLeft == 0);
                return tablesLeft == 0;
            }
        }
    }

    private Snapshot openSnapshot() {
        List<TableLayout> tables = scope.tables().stream()
                .filter(TableRecord::awaitsCopy)
                .map(TableRecord::layout)
                .toList();
        Snapshot snapshot = scope.source().snapshot(tables, scope.workers());
        scope.moments().accept(snapshot.moment());
        return snapshot;
    }

    /** Tells the meter the size of every table, and returns those to copy, largest first. */
    private List<TableRecord> weigh() {
        List<TableRecord> tables = scope.tables();
        Snapshot snapshot = snapshots.acquire();
        List<Long> weights =
                snapshot.weigh(tables.stream().map(TableRecord::layout).toList());
        snapshots.release(snapshot);
        for (int index = 0; index < tables.size(); index++) {
            TableRecord table = tables.get(index);
            scope.meter().of(table).weigh(weights.get(index));
            if (!table.awaitsCopy()) {
                scope.meter().of(table).resume(Math.max(1, weights.get(index)), table.rows());
            }
        }
        return IntStream.range(0, tables.size())
                .boxed()
                .sorted(Comparator.comparing(weights::get).reversed())
                .map(tables::get)
                .filter(TableRecord::awaitsCopy)
                .toList();
    }

    /** Each worker costs a connection on both sides, so one is started only when there is a task for it. */
    private synchronized void startWorkers() {
        while (workersStarted < scope.workers() && workersIdle < tasks.size()) {
            workersIdle++;
            crew.start("load-" + ++workersStarted, this::work);
        }
        notifyAll();
    }

    private void work() {
        try (LargeRows.Turn turn = scope.turns().get();
                TableReader reader = scope.source().reader(scope.maxRowBytes());
                TargetSession session = scope.sessions().get()) {
            reader.takeTurns(turn);
            for (Task task = take(); task != null; task = take()) {
                task.run(reader, session, turn);
                synchronized (this) {
                    workersIdle++;
                }
            }
        }
    }

    private synchronized @Nullable Task take() {
        await(() -> !tasks.isEmpty() || tablesLeft == 0);
        workersIdle--;
        return crew.isStopping() ? null : tasks.poll();
    }

    private void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean() && !crew.isStopping()) {
            crew.scheduler().waitUntil(this, condition, 100);
        }
    }

    private void begin(TableRecord table, TableReader reader, TargetSession session, Allowance allowance) {
        TableCopy copy = TableCopy.begin(scope, table, snapshots.acquire(), reader, session, allowance);
        if (table.standing().recopy() == Standing.Recopy.REPLACING) {
            copy.replace(reader, session);
            finish(copy, session);
            return;
        }
        List<Integer> ranges = copy.remaining();
        if (ranges.isEmpty()) {
            finish(copy, session);
        }
        synchronized (this) {
            for (int index = ranges.size() - 1; index >= 0; index--) {
                int range = ranges.get(index);
                tasks.addFirst(of(table, (rangeReader, rangeSession, unused) -> {
                    if (copy.copy(range, rangeReader, rangeSession)) {
                        finish(copy, rangeSession);
                    }
                }));
            }
            startWorkers();
        }
    }

    private Task of(TableRecord table, Task task) {
        return (reader, session, allowance) -> {
            try {
                task.run(reader, session, allowance);
            } catch (FaultException e) {
                if (!crew.isStopping()) {
                    scope.onFailure().accept(table);
                }
                throw e;
            }
        };
    }

    private void finish(TableCopy copy, TargetSession session) {
        scope.state().put(copy.finish(session));
        snapshots.release(copy.snapshot());
        synchronized (this) {
            tablesLeft--;
            notifyAll();
        }
    }
}
