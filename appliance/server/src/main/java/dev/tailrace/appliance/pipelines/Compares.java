package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.CompareRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.compares.CompareRequest;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.compares.DifferenceList;
import dev.tailrace.api.compares.DifferencesRequest;
import dev.tailrace.api.compares.RepairRequest;
import dev.tailrace.api.compares.RepairResult;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.RequestFault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands compares and repairs to a pipeline's agent. Keys pass through in jobs, and go into no store, log or fault. */
public final class Compares {
    private static final Duration REPAIR_LIMIT = Duration.ofMinutes(14);

    private final Store store;
    private final CompareRuns runs;
    private final Streams streams;
    private final PipelineLogs logs;
    private final Agents agents;
    private final Jobs jobs;

    public Compares(Store store, CompareRuns runs, Streams streams, PipelineLogs logs, Agents agents, Jobs jobs) {
        this.store = store;
        this.runs = runs;
        this.streams = streams;
        this.logs = logs;
        this.agents = agents;
        this.jobs = jobs;
    }

    public void bind(Router router) {
        router.bindWaiting(
                CompareRoutes.START,
                call -> start(call.name(), call.body(), call.caller().name()));
        router.bind(
                CompareRoutes.LIST, call -> store.read(sql -> runs.list(sql, PipelineRows.require(sql, call.name()))));
        router.bindWaiting(CompareRoutes.CANCEL, this::cancel);
        router.bindWaiting(CompareRoutes.DIFFERENCES, this::differences);
        router.bindWaiting(CompareRoutes.REPAIR, this::repair);
    }

    /** Ends as soon as the compare has begun, with the one that is running if there is one. */
    public CompletableFuture<CompareRun> start(String name, CompareRequest request, String user) {
        StoredPipeline pipeline = store.read(sql -> streaming(sql, name, "compare", null, request.tables()));
        return jobs.run(
                        pipeline.agent(),
                        new Job.Compare(pipeline.id(), request),
                        JobResult.Comparing.class,
                        Jobs.USUAL_LIMIT)
                .thenApply(begun -> store.write(sql -> {
                    StoredPipeline now = PipelineRows.require(sql, name);
                    runs.save(sql, now, begun.run());
                    logs.note(sql, now, LogEntry.Level.INFO, "Compare asked for by " + user + ".");
                    return begun.run();
                }));
    }

    /** A compare as it stands now. It is empty once later ones have pushed it out. */
    public Optional<CompareRun> find(String name, String id) {
        return store.read(sql -> runs.find(sql, PipelineRows.require(sql, name), id));
    }

    private CompletableFuture<Empty> cancel(Call<Empty> call) {
        StoredPipeline pipeline = store.read(sql -> PipelineRows.require(sql, call.name()));
        if (!pipeline.canResume()) {
            return CompletableFuture.completedFuture(new Empty());
        }
        return jobs.run(pipeline.agent(), new Job.CancelCompare(pipeline.id()), JobResult.Done.class, Jobs.USUAL_LIMIT)
                .thenApply(done -> new Empty());
    }

    private CompletableFuture<DifferenceList> differences(Call<DifferencesRequest> call) {
        DifferencesRequest asked = call.body();
        if (asked.offset() < 0 || asked.limit() < 0) {
            throw ApplianceFault.REQUEST_MALFORMED.exception("In the request, offset and limit must not be negative.");
        }
        StoredPipeline pipeline = store.read(sql -> PipelineRows.require(sql, call.name()));
        if (!pipeline.canResume()) {
            return CompletableFuture.completedFuture(new DifferenceList(List.of(), 0));
        }
        pipeline.requireTarget(asked.target());
        store.read(sql -> LoadTables.read(sql, pipeline))
                .require(pipeline, Stream.ofNullable(asked.table()).toList());
        var request = new DifferencesRequest(
                asked.target(), asked.table(), asked.offset(), Math.min(asked.limit(), DifferencesRequest.MAX_LIMIT));
        return jobs.run(
                        pipeline.agent(),
                        new Job.ListDifferences(pipeline.id(), request),
                        JobResult.Differences.class,
                        Jobs.USUAL_LIMIT)
                .thenApply(JobResult.Differences::list);
    }

    private CompletableFuture<RepairResult> repair(Call<RepairRequest> call) {
        RepairRequest request = call.body();
        List<String> keys = request.keys();
        if (keys != null && request.table() == null) {
            throw ApplianceFault.REQUEST_MALFORMED.exception("The request has keys, and no table that they are of.");
        }
        if (keys != null && keys.size() > CompareSettings.MAX_KEYS) {
            throw RequestFault.TOO_MANY_ENTRIES.exception(
                    "The request has " + keys.size() + " keys, and the limit is " + CompareSettings.MAX_KEYS + ".",
                    "Send them in parts, or resync the table.");
        }
        store.verify(sql -> Directions.refuseBothWays(sql, PipelineRows.require(sql, call.name()), "be repaired"));
        StoredPipeline pipeline = store.read(sql -> streaming(
                sql,
                call.name(),
                "repair",
                request.target(),
                Stream.ofNullable(request.table()).toList()));
        store.change(sql -> logs.note(
                sql,
                pipeline,
                LogEntry.Level.INFO,
                request + " asked for by " + call.caller().name() + "."));
        return jobs.run(
                        pipeline.agent(),
                        new Job.Repair(pipeline.id(), request),
                        JobResult.Repaired.class,
                        REPAIR_LIMIT)
                .thenApply(JobResult.Repaired::result);
    }

    /** Whether a pipeline that is meant to run streams is for its agent to say, since the last report may be a moment old. */
    private StoredPipeline streaming(
            Sql sql, String name, String verb, @Nullable String target, List<TableName> tables) {
        StoredPipeline pipeline = PipelineRows.require(sql, name);
        pipeline.refuseInDryRun(verb);
        pipeline.requireTarget(target);
        streams.requireDatabase(sql, pipeline, target, "compared or repaired");
        String cannot = "Pipeline " + name + " cannot " + verb + ", because ";
        if (!pipeline.isRunning()) {
            Fault fault = pipeline.shownFault();
            throw pipeline.state() == PipelineState.FAILED && fault != null
                    ? CompareFault.CANNOT_COMPARE.exception(
                            cannot + "it has failed. " + fault.message(), fault.remedy())
                    : CompareFault.CANNOT_COMPARE.exception(
                            cannot + why(pipeline) + ".",
                            "A " + verb + " follows the stream, so start the pipeline first.");
        }
        if (agents.presence(sql, pipeline.agent()) != AgentView.Presence.ONLINE) {
            throw CompareFault.CANNOT_COMPARE.exception(
                    cannot + "its agent " + pipeline.agent() + " is away.",
                    ApplianceFault.AGENT_OFFLINE.explanation().remedy());
        }
        List<String> compared = streams.compared(sql, pipeline);
        if (target == null ? compared.isEmpty() : !compared.contains(target)) {
            throw new FaultException(pipeline.pausedTarget(
                    target == null ? streams.databases(sql, pipeline).get(0) : target, "be compared or repaired"));
        }
        LoadTables.read(sql, pipeline).require(pipeline, tables);
        return pipeline;
    }

    private static String why(StoredPipeline pipeline) {
        return switch (pipeline.state()) {
            case CREATED -> "it has not been started";
            case PAUSED, STOPPED, ARCHIVED -> "it is " + pipeline.state().name().toLowerCase(Locale.ROOT);
            case FAILED -> "it has failed";
            case QUEUED, LOADING, STREAMING, RESTARTING, DEGRADED -> "it has been told to halt";
        };
    }
}
