package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.Durations;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCatalogue;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.RuleFault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.rules.DryRunRequest;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Loads that write nothing. Each takes hold of its source's log as a real one does, so each has a time at which it is stopped. */
public final class DryRuns {
    public static final Duration INTERVAL = Duration.ofSeconds(5);

    private final Store store;
    private final Reports reports;
    private final PipelineLogs logs;
    private final Starts starts;
    private final AgentWatch watch;
    private final InstantSource clock;

    public DryRuns(
            Store store, Reports reports, PipelineLogs logs, Starts starts, AgentWatch watch, InstantSource clock) {
        this.store = store;
        this.reports = reports;
        this.logs = logs;
        this.starts = starts;
        this.watch = watch;
        this.clock = clock;
    }

    /** Orders the stop of those whose time has come. An agent that is away finds the order when it returns. */
    public void expire() {
        if (store.read(sql -> PipelineRows.dryRunsDue(sql, clock.instant())).isEmpty()) {
            return;
        }
        store.write(sql -> {
                    List<StoredPipeline> due = PipelineRows.dryRunsDue(sql, clock.instant());
                    for (StoredPipeline pipeline : due) {
                        PipelineRows.update(sql, pipeline.halt(Assignment.Goal.STOP));
                        logs.note(
                                sql,
                                pipeline,
                                LogEntry.Level.INFO,
                                "Stop ordered, because the dry run has reached its time limit.");
                    }
                    return due;
                })
                .forEach(pipeline -> watch.assignmentsChanged(pipeline.agent()));
    }

    CompletableFuture<StartResult> start(Call<DryRunRequest> call) {
        long limit = call.body().limitSeconds();
        if (limit < 1 || limit > DryRunRequest.MAX_LIMIT_SECONDS) {
            throw ApplianceFault.REQUEST_MALFORMED.exception(
                    "A dry run's time limit cannot be " + limit + " seconds.",
                    "Give from 1 to " + DryRunRequest.MAX_LIMIT_SECONDS + ".");
        }
        store.verify(sql -> unloaded(sql, call.name()));
        return starts.locate(call.name())
                .thenCompose(planned -> starts.plan(planned, null)
                        .thenCompose(
                                plan -> canRun(planned, plan).thenApply(canRun -> order(call, planned, plan, canRun))));
    }

    /** A plan does not say whose a problem is. Those that remain without any target are the source's or the agent's. */
    private CompletableFuture<Boolean> canRun(ResolvedPipeline pipeline, PipelinePlan plan) {
        List<Fault> blockers = new Addition(plan)
                .blockers().stream()
                        .filter(fault -> !fault.is(PipelineFault.TABLE_NOT_PREPARED))
                        .toList();
        if (blockers.isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        if (blockers.stream()
                .anyMatch(fault -> FaultCatalogue.find(fault.code()).orElse(null) instanceof RuleFault)) {
            return CompletableFuture.completedFuture(false);
        }
        return starts.plan(pipeline.narrowedTo(List.of()), null)
                .thenApply(alone -> alone.problems().stream().noneMatch(Check::blocks));
    }

    private StartResult order(Call<DryRunRequest> call, ResolvedPipeline planned, PipelinePlan found, boolean canRun) {
        StartResult result = store.write(sql -> {
            StoredPipeline pipeline = unloaded(sql, call.name());
            starts.requireUnchanged(sql, pipeline, planned);
            PipelinePlan plan = starts.complete(sql, found, pipeline, TargetTables.ofPlan(sql, pipeline, found));
            if (!canRun) {
                return new StartResult(StartResult.Outcome.REFUSED, plan, reports.status(sql, pipeline));
            }
            Duration limit = Duration.ofSeconds(call.body().limitSeconds());
            StoredPipeline started = pipeline.run(
                            pipeline.orders().dryRun(clock.instant().plus(limit)))
                    .with(Footing.FRESH);
            PipelineRows.update(sql, started);
            // With no target in its load, it is in no other pipeline's way.
            PipelineRows.setLoad(
                    sql, started, new PipelinePlan(plan.tables(), List.of(), List.of(), plan.source(), List.of()));
            logs.note(
                    sql,
                    started,
                    LogEntry.Level.INFO,
                    "Dry run started by " + call.caller().name() + ", for at most "
                            + Durations.ofSeconds(limit.toSeconds()) + ".");
            return new StartResult(StartResult.Outcome.STARTED, plan, reports.status(sql, started));
        });
        watch.assignmentsChanged(planned.spec().agent());
        return result;
    }

    private static StoredPipeline unloaded(Sql sql, String name) {
        StoredPipeline pipeline = PipelineRows.require(sql, name);
        pipeline.refuseInDryRun("begin another");
        Directions.refuseBothWays(sql, pipeline, "have a dry run");
        Directions.refuseIfReverse(pipeline, "have a dry run");
        Directions.of(sql, pipeline).ifPresent(Directions::requireFirstMayLoad);
        if (pipeline.holdsLoad()) {
            throw ApplianceFault.PIPELINE_HOLDS_LOAD.exception(
                    "Pipeline " + name + " holds a load, which a dry run would end.",
                    "Apply the pipeline under another name, and give that the dry run.");
        }
        return pipeline;
    }
}
