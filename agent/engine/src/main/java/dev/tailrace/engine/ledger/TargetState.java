package dev.tailrace.engine.ledger;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.changes.Position;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What one target has committed. The load and then the applier write it, each after its commit; anyone may read it. */
public final class TargetState {
    private final Map<String, TableRecord> tables = new ConcurrentHashMap<>();
    private final List<String> order;
    private final AtomicInteger outOfStep = new AtomicInteger();
    private volatile Position position;

    public TargetState(Position position, List<TableRecord> records) {
        this.position = position;
        order = records.stream()
                .sorted(Comparator.comparing(table -> table.layout().name()))
                .map(table -> table.layout().id())
                .toList();
        records.forEach(this::put);
    }

    public Position position() {
        return position;
    }

    /** By the source's names. */
    public List<TableRecord> tables() {
        return order.stream().map(id -> requireNonNull(tables.get(id))).toList();
    }

    /** The table that the source's log names so. */
    public @Nullable TableRecord table(String id) {
        return tables.get(id);
    }

    public boolean isInStep() {
        return outOfStep.get() == 0;
    }

    public void put(TableRecord table) {
        TableRecord old = tables.put(table.layout().id(), table);
        outOfStep.addAndGet(outOfStep(table) - outOfStep(old));
    }

    public synchronized void advance(Position to) {
        position = to;
        notifyAll();
    }

    /** Waits until every table is in step at or past a position, and returns whether that is so. */
    public synchronized boolean await(Scheduler scheduler, Position mark, long millis) {
        return scheduler.waitUntil(this, () -> isInStep() && !position.isBefore(mark), millis);
    }

    private static int outOfStep(@Nullable TableRecord table) {
        return table == null || table.state() == TableProgress.State.IN_STEP ? 0 : 1;
    }
}
