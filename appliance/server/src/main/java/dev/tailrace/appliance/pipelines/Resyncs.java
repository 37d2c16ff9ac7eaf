package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.schemas.Decision;
import dev.tailrace.api.schemas.ResyncRequest;
import dev.tailrace.api.schemas.SchemaReview;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.api.work.TableOrder.Action;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Orders about tables that a pipeline has: resyncs, and decisions on what they wait for. */
public final class Resyncs {
    private final Store store;
    private final Resolver resolver;
    private final Streams streams;
    private final Reports reports;
    private final PipelineLogs logs;
    private final AgentWatch watch;
    private final Jobs jobs;
    private final InstantSource clock;

    public Resyncs(
            Store store,
            Resolver resolver,
            Streams streams,
            Reports reports,
            PipelineLogs logs,
            AgentWatch watch,
            Jobs jobs,
            InstantSource clock) {
        this.store = store;
        this.resolver = resolver;
        this.streams = streams;
        this.reports = reports;
        this.logs = logs;
        this.watch = watch;
        this.jobs = jobs;
        this.clock = clock;
    }

    CompletableFuture<PipelineStatus> resync(Call<ResyncRequest> call) {
        if (call.body().tables().isEmpty()) {
            throw ApplianceFault.REQUEST_MALFORMED.exception(
                    "A resync names no table.", "Name one, or reload the pipeline to copy them all.");
        }
        return resync(
                call,
                new ResyncRequest(
                        call.body().tables().stream().distinct().toList(),
                        call.body().target()));
    }

    CompletableFuture<PipelineStatus> decide(Call<Decision> call) {
        Decision decision = call.body();
        var request = new ResyncRequest(List.of(decision.table()), decision.target());
        StoredPipeline pipeline = store.read(sql -> {
            StoredPipeline named = require(sql, call.name(), request);
            requireReview(sql, named, decision);
            return named;
        });
        return switch (decision.choice()) {
            case RESYNC -> resync(call, request);
            case RUN ->
                CompletableFuture.completedFuture(order(call, pipeline, Action.RUN, request, decision.review()));
            case SKIP ->
                CompletableFuture.completedFuture(order(call, pipeline, Action.SKIP, request, decision.review()));
        };
    }

    private CompletableFuture<PipelineStatus> resync(Call<?> call, ResyncRequest request) {
        StoredPipeline pipeline = store.read(sql -> require(sql, call.name(), request));
        Job check = store.read(sql -> {
            Directions.refuseBothWays(sql, pipeline, "have a table resynced");
            streams.requireResyncable(sql, pipeline, request.target());
            ResolvedPipeline joined = resolver.resolve(sql, pipeline)
                    .narrowedTo(pipeline.assigned().targetNames());
            return new Job.CheckResync(joined, LoadTables.read(sql, pipeline).tables(), request);
        });
        return jobs.run(pipeline.agent(), check, JobResult.Done.class, Jobs.USUAL_LIMIT)
                .thenApply(done -> order(call, pipeline, Action.RESYNC, request, null));
    }

    private PipelineStatus order(
            Call<?> call, StoredPipeline checked, Action action, ResyncRequest request, @Nullable String review) {
        PipelineStatus status = store.write(sql -> {
            StoredPipeline pipeline = require(sql, call.name(), request).retry();
            if (!pipeline.id().equals(checked.id())
                    || pipeline.orders().load() != checked.orders().load()) {
                throw TableChanges.overtaken(pipeline.name());
            }
            if (action == Action.RESYNC) {
                Directions.refuseBothWays(sql, pipeline, "have a table resynced");
            }
            PipelineRows.update(sql, pipeline);
            LoadTables.read(sql, pipeline)
                    .ordering(action, request.tables(), request.target(), review, clock.instant())
                    .save(sql, pipeline);
            String what = action == Action.RESYNC
                    ? "A resync of "
                    : (action == Action.RUN ? "Running" : "Skipping") + " the statements for ";
            logs.note(
                    sql,
                    pipeline,
                    LogEntry.Level.INFO,
                    what + TargetTables.list(request.tables())
                            + (request.target() == null ? "" : " on " + request.target()) + " ordered by "
                            + call.caller().name() + ".");
            return reports.status(sql, pipeline);
        });
        watch.assignmentsChanged(status.spec().agent());
        return status;
    }

    private static StoredPipeline require(Sql sql, String name, ResyncRequest request) {
        StoredPipeline pipeline = PipelineRows.require(sql, name);
        if (!pipeline.canResume()) {
            throw ApplianceFault.PIPELINE_NOT_RUNNING.exception(
                    "Pipeline " + name + " holds no load. Its next start copies every table.");
        }
        pipeline.refuseInDryRun("be told what to do with a table");
        pipeline.requireTarget(request.target());
        LoadTables.read(sql, pipeline).require(pipeline, request.tables());
        return pipeline;
    }

    private void requireReview(Sql sql, StoredPipeline pipeline, Decision decision) {
        Optional<SchemaReview> review = Stream.ofNullable(
                        reports.status(sql, pipeline).progress())
                .flatMap(progress -> progress.targets().stream())
                .filter(target -> target.connection().equals(decision.target()))
                .flatMap(target -> target.tables().stream())
                .filter(table -> table.table().equals(decision.table()))
                .flatMap(table -> Stream.ofNullable(table.review()))
                .findFirst();
        if (review.filter(reported -> reported.id().equals(decision.review())).isEmpty()) {
            throw SchemaFault.REVIEW_OUTDATED.exception(decision.table() + " on " + decision.target()
                    + (review.isEmpty()
                            ? " waits for no decision."
                            : " waits for a decision on another change by now."));
        }
    }
}
