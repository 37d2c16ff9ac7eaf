package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.api.reverse.Counterpart;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.agents.Pair;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes agents' reports and shows them. Progress stays in memory; states, faults, log entries, events and compares go to the store. */
public final class Reports {
    private final Store store;
    private final Agents agents;
    private final AgentWatch watch;
    private final PipelineLogs logs;
    private final History history;
    private final CompareRuns compares;
    private final CaptureReports captures;
    private final InstantSource clock;
    private final Map<String, Latest> latest = new ConcurrentHashMap<>();

    /** {@code resting} is what was last stored of its tables. */
    private record Latest(long load, Instant at, @Nullable PipelineProgress progress, List<TargetProgress> resting) {}

    public Reports(
            Store store,
            Agents agents,
            AgentWatch watch,
            PipelineLogs logs,
            History history,
            CompareRuns compares,
            CaptureReports captures,
            InstantSource clock) {
        this.store = store;
        this.agents = agents;
        this.watch = watch;
        this.logs = logs;
        this.history = history;
        this.compares = compares;
        this.captures = captures;
        this.clock = clock;
    }

    /** Ignores what is said of another agent's pipeline, or of one that has been deleted. */
    public void take(String agent, List<PipelineReport> reports) {
        Instant now = clock.instant();
        Map<String, PipelineReport> byId = new HashMap<>();
        reports.forEach(report -> byId.put(report.id(), report));
        List<Set<String>> pausedBefore = paused(reports);
        // Most reports bring progress alone, and need not wait for the turn to write.
        Map<String, List<BiConsumer<Sql, StoredPipeline>>> news = new HashMap<>();
        boolean any = store.read(sql -> {
            PipelineRows.ofAgent(sql, agent)
                    .forEach(pipeline ->
                            news.put(pipeline.id(), keepProgress(sql, pipeline, byId.get(pipeline.id()), now)));
            return news.values().stream().anyMatch(writes -> !writes.isEmpty());
        });
        if (any) {
            store.change(sql -> {
                for (StoredPipeline listed : PipelineRows.ofAgent(sql, agent)) {
                    // Read again, because one pipeline's report may have changed another.
                    news.getOrDefault(listed.id(), List.of())
                            .forEach(write -> write.accept(sql, PipelineRows.require(sql, listed.name())));
                }
            });
        }
        if (any || !paused(reports).equals(pausedBefore)) {
            watch.wake(agent);
            // A halt that was ordered before a takeover waits under the former primary's name.
            store.read(sql -> Pair.of(sql, agent)).ifPresent(pair -> watch.wake(pair.standby()));
        }
    }

    /** For each of these reports' pipelines, the targets that its agent has last said to be paused. */
    private List<Set<String>> paused(List<PipelineReport> reports) {
        return reports.stream()
                .map(report -> Stream.ofNullable(latest.get(report.id()))
                        .flatMap(last -> Stream.ofNullable(last.progress()))
                        .flatMap(progress -> progress.targets().stream())
                        .filter(TargetProgress::paused)
                        .map(TargetProgress::connection)
                        .collect(Collectors.toSet()))
                .toList();
    }

    PipelineStatus status(Sql sql, StoredPipeline pipeline) {
        PipelineProgress progress = progress(pipeline);
        if (pipeline.canResume() && !pipeline.isActive()) {
            List<TargetProgress> targets = progress != null && RestingTables.areIn(progress)
                    ? progress.targets()
                    : RestingTables.read(sql, pipeline);
            progress = targets.isEmpty()
                    ? progress
                    : amended(progress, RestingTables.remaining(sql, pipeline, targets), null, List.of());
        }
        return status(
                sql,
                Pair.standbys(sql),
                pipeline,
                Outsider.read(sql, pipeline),
                agents.presence(sql, pipeline.agent()),
                progress,
                compares.last(sql, pipeline).orElse(null));
    }

    public List<PipelineSummary> summaries(Sql sql) {
        Set<String> withOutsiders = Outsider.holders(sql);
        Set<String> standbys = Pair.standbys(sql);
        Map<String, AgentView.Presence> presence = new HashMap<>();
        return PipelineRows.all(sql).stream()
                .map(pipeline -> status(
                        sql,
                        standbys,
                        pipeline,
                        withOutsiders.contains(pipeline.id()) ? Outsider.read(sql, pipeline) : List.of(),
                        presence.computeIfAbsent(pipeline.agent(), agent -> agents.presence(sql, agent)),
                        progress(pipeline),
                        null))
                .map(PipelineSummary::of)
                .toList();
    }

    void forget(StoredPipeline pipeline) {
        latest.remove(pipeline.id());
        history.forget(pipeline);
        compares.forget(pipeline);
        captures.forget(pipeline);
    }

    /** Returns what there is to store as well. */
    private List<BiConsumer<Sql, StoredPipeline>> keepProgress(
            Sql reading, StoredPipeline pipeline, @Nullable PipelineReport report, Instant now) {
        List<BiConsumer<Sql, StoredPipeline>> writes = new ArrayList<>();
        for (CompareRun run : compares.hear(reading, pipeline, report)) {
            writes.add((sql, current) -> compares.save(sql, current, run));
        }
        if (report == null) {
            return writes;
        }
        if (report.command() == pipeline.orders().command()) {
            long load = pipeline.orders().load();
            List<TargetProgress> stored = latest(pipeline).map(Latest::resting).orElse(List.of());
            PipelineProgress known = RestingTables.areIn(report.progress()) ? report.progress() : progress(pipeline);
            boolean rests = report.state() == PipelineState.PAUSED || report.state() == PipelineState.FAILED;
            List<TargetProgress> resting =
                    rests && known != null && RestingTables.areIn(known) ? RestingTables.of(known) : stored;
            if (!resting.equals(stored)) {
                writes.add((sql, current) -> {
                    if (current.orders().load() == load) {
                        RestingTables.save(sql, current, resting);
                    }
                });
            }
            latest.put(pipeline.id(), new Latest(load, now, report.progress(), resting));
            history.take(pipeline, report);
        }
        if (!report.log().isEmpty()
                || !report.events().isEmpty()
                || !pipeline.hear(report, now).equals(pipeline)) {
            writes.add((sql, current) -> save(sql, current, report, now));
        }
        return writes;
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
        SchemaEvents.take(sql, pipeline, report.events());
    }

    private Optional<Latest> latest(StoredPipeline pipeline) {
        return Optional.ofNullable(latest.get(pipeline.id()))
                .filter(last -> last.load() == pipeline.orders().load());
    }

    private @Nullable PipelineProgress progress(StoredPipeline pipeline) {
        return latest(pipeline)
                .map(Latest::progress)
                .filter(progress -> pipeline.holdsLoad())
                .orElse(null);
    }

    private PipelineStatus status(
            Sql sql,
            Set<String> standbys,
            StoredPipeline pipeline,
            List<Outsider> outsiders,
            AgentView.Presence presence,
            @Nullable PipelineProgress progress,
            @Nullable CompareRun lastCompare) {
        Lineup lineup = pipeline.canResume() ? pipeline.orders().lineup() : Lineup.EVEN;
        RelayStatus relay = captures.status(sql, pipeline).orElse(null);
        Optional<RelayProgress> capture = Optional.ofNullable(relay)
                .filter(end -> pipeline.holdsLoad() && end.presence() == AgentView.Presence.ONLINE)
                .map(RelayStatus::progress);
        List<Fault> warnings = Stream.of(
                        capture.map(RelayProgress::warnings).orElse(List.of()),
                        Handovers.warnings(pipeline, standbys),
                        lineup.warnings(pipeline.name()),
                        Outsider.warnings(outsiders))
                .flatMap(List::stream)
                .toList();
        SourceLog log = capture.map(RelayProgress::log).orElse(null);
        return new PipelineStatus(
                pipeline.name(),
                pipeline.state(),
                pipeline.shownFault(),
                pipeline.firstFault(),
                pipeline.spec(),
                presence,
                latest(pipeline).map(Latest::at).orElse(pipeline.reportedAt()),
                warnings.isEmpty() && log == null
                        ? progress
                        : amended(progress, progress == null ? List.of() : progress.targets(), log, warnings),
                history.recentRates(pipeline),
                lastCompare,
                lineup.paused(),
                pipeline.holdsLoad() ? pipeline.orders().dryRunUntil() : null,
                relay,
                Directions.of(sql, pipeline)
                        .map(both -> counterpart(both, both.other(pipeline)))
                        .orElse(null));
    }

    private Counterpart counterpart(Directions both, StoredPipeline other) {
        PipelineProgress progress = both.run() ? progress(other) : null;
        return new Counterpart(
                other.name(),
                other.state(),
                both.settings(),
                both.run(),
                progress == null ? null : progress.conflicts());
    }

    /** The agent's word, with what only the appliance knows and what a capture agent says of the source's log. */
    private static PipelineProgress amended(
            @Nullable PipelineProgress progress,
            List<TargetProgress> targets,
            @Nullable SourceLog captureLog,
            List<Fault> moreWarnings) {
        if (progress == null) {
            return new PipelineProgress(null, null, 0, 0, captureLog, targets, 0, moreWarnings);
        }
        Set<Fault> warnings = new LinkedHashSet<>(progress.warnings());
        warnings.addAll(moreWarnings);
        return new PipelineProgress(
                progress.capturedPosition(),
                progress.lastChangeAt(),
                progress.spoolBytes(),
                progress.spoolLimitBytes(),
                CaptureReports.merged(progress.log(), captureLog),
                targets,
                progress.sourceQueriesPerSecond(),
                List.copyOf(warnings),
                progress.backlogBytes(),
                progress.conflicts());
    }
}
