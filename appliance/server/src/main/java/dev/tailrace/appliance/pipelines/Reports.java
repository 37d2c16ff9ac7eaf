package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Takes agents' reports and shows them. Progress stays in memory; a state, a fault and log entries go to the store. */
public final class Reports {
    private final Store store;
    private final Agents agents;
    private final AgentWatch watch;
    private final PipelineLogs logs;
    private final History history;
    private final InstantSource clock;
    private final Map<String, Latest> latest = new ConcurrentHashMap<>();

    private record Latest(long load, Instant at, @Nullable PipelineProgress progress) {}

    public Reports(
            Store store, Agents agents, AgentWatch watch, PipelineLogs logs, History history, InstantSource clock) {
        this.store = store;
        this.agents = agents;
        this.watch = watch;
        this.logs = logs;
        this.history = history;
        this.clock = clock;
    }

    /** Ignores what is said of another agent's pipeline, or of one that has been deleted. */
    public void take(String agent, List<PipelineReport> reports) {
        Instant now = clock.instant();
        Map<String, PipelineReport> byId = new HashMap<>();
        reports.forEach(report -> byId.put(report.id(), report));
        // Most reports bring progress alone, and need not wait for the turn to write.
        if (store.read(sql -> keepProgress(PipelineRows.ofAgent(sql, agent), byId, now))) {
            store.change(sql -> {
                for (StoredPipeline listed : PipelineRows.ofAgent(sql, agent)) {
                    PipelineReport report = byId.get(listed.id());
                    if (report != null) {
                        // Read again, because one pipeline's report may have changed another.
                        save(sql, PipelineRows.require(sql, listed.name()), report, now);
                    }
                }
            });
            watch.wake(agent);
        }
    }

    PipelineStatus status(Sql sql, StoredPipeline pipeline) {
        return status(pipeline, agents.presence(sql, pipeline.agent()));
    }

    List<PipelineSummary> summaries(Sql sql) {
        Map<String, AgentView.Presence> presence = new HashMap<>();
        return PipelineRows.all(sql).stream()
                .map(pipeline -> status(
                        pipeline, presence.computeIfAbsent(pipeline.agent(), agent -> agents.presence(sql, agent))))
                .map(PipelineSummary::of)
                .toList();
    }

    void forget(StoredPipeline pipeline) {
        latest.remove(pipeline.id());
        history.forget(pipeline);
    }

    /** Returns whether there is also something to store. */
    private boolean keepProgress(List<StoredPipeline> pipelines, Map<String, PipelineReport> reports, Instant now) {
        boolean news = false;
        for (StoredPipeline pipeline : pipelines) {
            PipelineReport report = reports.get(pipeline.id());
            if (report != null) {
                if (report.command() == pipeline.orders().command()) {
                    latest.put(pipeline.id(), new Latest(pipeline.orders().load(), now, report.progress()));
                    history.take(pipeline, report);
                }
                news |= !report.log().isEmpty() || !pipeline.hear(report, now).equals(pipeline);
            }
        }
        return news;
    }

    private void save(Sql sql, StoredPipeline pipeline, PipelineReport report, Instant now) {
        StoredPipeline heard = pipeline.hear(report, now);
        if (!heard.equals(pipeline)) {
            PipelineRows.update(sql, heard);
        }
        if (heard.answer() != pipeline.answer() && heard.hasBegun(report)) {
            TargetTables.ofLoad(sql, heard).dispossess(logs);
        }
        logs.takeFromAgent(sql, pipeline, report.log());
    }

    private PipelineStatus status(StoredPipeline pipeline, AgentView.Presence presence) {
        Optional<Latest> report = Optional.ofNullable(latest.get(pipeline.id()))
                .filter(last -> last.load() == pipeline.orders().load());
        return new PipelineStatus(
                pipeline.name(),
                pipeline.state(),
                pipeline.shownFault(),
                pipeline.firstFault(),
                pipeline.spec(),
                presence,
                report.map(Latest::at).orElse(pipeline.reportedAt()),
                report.map(Latest::progress)
                        .filter(progress -> pipeline.holdsLoad())
                        .orElse(null),
                history.recentRates(pipeline));
    }
}
