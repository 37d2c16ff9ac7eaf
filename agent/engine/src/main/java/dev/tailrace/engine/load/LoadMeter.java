package dev.tailrace.engine.load;

import dev.tailrace.api.pipelines.LoadProgress;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.threads.Scheduler;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** How far the load of one target has come. */
public final class LoadMeter {
    private final TargetState state;
    private final Map<String, TableMeter> tables = new ConcurrentHashMap<>();
    private final Scheduler scheduler;
    private final long startedAt;

    public LoadMeter(TargetState state, Scheduler scheduler) {
        this.scheduler = scheduler;
        startedAt = scheduler.nanos();
        this.state = state;
    }

    TableMeter of(TableRecord table) {
        return tables.computeIfAbsent(table.layout().id(), id -> new TableMeter());
    }

    /** Null once every table is in step. */
    public @Nullable LoadProgress progress() {
        if (state.isInStep()) {
            return null;
        }
        List<TableRecord> records = state.tables();
        int copied = (int) records.stream().filter(TableRecord::isCopied).count();
        TableMeter.Reading total = records.stream()
                .map(table -> of(table).read())
                .reduce(TableMeter.Reading.NONE, TableMeter.Reading::plus);
        double seconds = Math.max(1e-3, (scheduler.nanos() - startedAt) / 1e9);
        boolean done = copied == records.size();
        Long secondsLeft = done || total.doneNow() <= 0
                ? null
                : Math.round(Math.ceil(seconds * Math.max(0, total.weight() - total.done()) / total.doneNow()));
        long rows = records.stream().mapToLong(this::rows).sum();
        return new LoadProgress(
                done ? 100 : total.percent(),
                copied,
                records.size(),
                rows,
                Math.round(total.rowsNow() / seconds),
                secondsLeft);
    }

    public List<TableProgress> tables() {
        return state.tables().stream()
                .map(table -> new TableProgress(
                        table.layout().name(),
                        table.state(),
                        table.isCopied() ? 100 : of(table).read().percent(),
                        rows(table)))
                .toList();
    }

    private long rows(TableRecord table) {
        return table.isCopied() ? table.rows() : of(table).read().rows();
    }
}
