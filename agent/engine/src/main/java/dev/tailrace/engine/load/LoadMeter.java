package dev.tailrace.engine.load;

import dev.tailrace.api.pipelines.LoadProgress;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.schemas.SchemaReview;
import dev.tailrace.engine.ledger.Hold;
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
    private volatile long startedAt;

    public LoadMeter(TargetState state, Scheduler scheduler) {
        this.scheduler = scheduler;
        startedAt = scheduler.nanos();
        this.state = state;
    }

    TableMeter of(TableRecord table) {
        return tables.computeIfAbsent(table.layout().id(), id -> new TableMeter());
    }

    /** Counts from nothing, for tables that are copied while the others stream. */
    public void restart() {
        tables.clear();
        startedAt = scheduler.nanos();
    }

    /** Of the first load or, after that, of the tables that are apart. Null when there is neither. */
    public @Nullable LoadProgress progress() {
        List<TableRecord> records = state.isLoaded()
                ? state.outOfStep().stream().filter(TableRecord::isApart).toList()
                : state.tables();
        if (records.isEmpty()) {
            return null;
        }
        int copied = (int) records.stream().filter(table -> !table.awaitsCopy()).count();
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
        return state.tables().stream().map(this::progress).toList();
    }

    private TableProgress progress(TableRecord table) {
        int percent =
                table.awaitsCopy() ? of(table).read().percent() : table.state() == TableProgress.State.STALE ? 0 : 100;
        Hold hold = table.standing().hold();
        Hold.Review review = hold == null ? null : hold.review();
        return new TableProgress(
                table.source(),
                table.state(),
                percent,
                rows(table),
                table.fault(),
                review == null
                        ? null
                        : new SchemaReview(
                                review.id(),
                                review.summary(),
                                review.why(),
                                review.statements(),
                                table.position() != null));
    }

    private long rows(TableRecord table) {
        return table.awaitsCopy() ? of(table).read().rows() : table.rows();
    }
}
