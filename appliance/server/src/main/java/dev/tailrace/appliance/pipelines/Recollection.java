package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.work.Assignment.Goal;
import dev.tailrace.api.work.WorkRequest;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Takes up the commands that an agent was given after the backup that this appliance was restored from. Sent the older ones, it would
 * resume what was paused, or give up a load that is running.
 */
public final class Recollection {
    private final Store store;
    private final PipelineLogs logs;
    private final InstantSource clock;

    public Recollection(Store store, PipelineLogs logs, InstantSource clock) {
        this.store = store;
        this.logs = logs;
        this.clock = clock;
    }

    /** Returns whether it had forgotten any. */
    public boolean hear(String agent, List<WorkRequest.Held> held) {
        if (held.isEmpty() || store.read(sql -> forgotten(sql, agent, held)).isEmpty()) {
            return false;
        }
        store.change(sql -> {
            forgotten(sql, agent, held).forEach((pipeline, later) -> takeUp(sql, pipeline, later));
            PipelineRows.ofAgent(sql, agent).forEach(pipeline -> pauseIfEchoing(sql, pipeline));
        });
        return true;
    }

    /** Two on different agents never ran at once, and the other agent has yet to say that its own was stopped. */
    private void pauseIfEchoing(Sql sql, StoredPipeline pipeline) {
        Directions.of(sql, pipeline)
                .filter(both ->
                        both.lackPolicy() && both.other(pipeline).agent().equals(pipeline.agent()))
                .filter(both -> pipeline.orders().goal() == Goal.RUN)
                .ifPresent(both -> {
                    PipelineRows.update(sql, pipeline.force(Goal.PAUSE));
                    logs.note(sql, pipeline, LogEntry.Level.WARNING, "Paused. " + both.forgottenPolicy());
                });
    }

    private static Map<StoredPipeline, WorkRequest.Held> forgotten(Sql sql, String agent, List<WorkRequest.Held> held) {
        Map<StoredPipeline, WorkRequest.Held> forgotten = new LinkedHashMap<>();
        for (StoredPipeline pipeline : PipelineRows.ofAgent(sql, agent)) {
            held.stream()
                    .filter(told -> told.id().equals(pipeline.id())
                            && told.command() > pipeline.orders().command())
                    .findFirst()
                    .ifPresent(told -> forgotten.put(pipeline, told));
        }
        return forgotten;
    }

    private void takeUp(Sql sql, StoredPipeline pipeline, WorkRequest.Held later) {
        List<String> waiting = later.load() == pipeline.orders().load()
                ? pipeline.orders().lineup().waiting()
                : List.of();
        Lineup lineup = new Lineup(
                later.targets(),
                waiting.stream()
                        .filter(target -> later.targets().stream()
                                .noneMatch(order -> order.connection().equals(target)))
                        .toList());
        // A dry run's limit has been forgotten with it, so it ends now.
        Instant dryRunUntil = later.dryRun() ? clock.instant() : null;
        StoredPipeline next = pipeline.run(new Orders(
                        later.goal(), later.command(), later.epoch(), later.load(), false, lineup, dryRunUntil))
                .with(Footing.FRESH);
        PipelineRows.update(
                sql, later.goal() == Goal.RUN ? next : next.declare(StoredPipeline.stateAfter(later.goal())));
        if (later.load() != pipeline.orders().load()) {
            // Where that load came from and what it writes is left to the ledgers, which know both.
            sql.update("""
                    MERGE INTO pipeline_loads (pipeline_id, tables_json, source, written_json, orders_json, outsiders_json, resting_json)
                    KEY (pipeline_id) VALUES (?, ?, NULL, '[]', ?, '[]', '[]')""", pipeline.id(), Sql.json(later.tables()), Sql.json(later.orders()));
        } else if (!lineup.waiting().equals(waiting)) {
            // Nor is it known what a target writes that has joined since.
            LoadTables.read(sql, pipeline).writing(List.of()).save(sql, pipeline);
        }
        logs.note(
                sql,
                pipeline,
                LogEntry.Level.WARNING,
                "The agent was last told to " + later.goal().name().toLowerCase(Locale.ROOT)
                        + " it, later than this appliance remembers, and that stands. The settings are those that the appliance has.");
    }
}
